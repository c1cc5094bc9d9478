package dev.turnout.cli.internal.delegate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.cli.internal.common.TerminalText;
import dev.turnout.delegation.internal.host.AgentRuntime;
import dev.turnout.delegation.internal.tree.CallResult;
import dev.turnout.delegation.internal.tree.DelegationSession;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.store.StoreException;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.Texts;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;

/** One call of {@code delegate_task}, from a file. */
@Command(
        name = "delegate",
        description = "Run a batch of sub-tasks, each on the model that it needs, and print their results.",
        footer =
                "%nFILE holds the arguments of delegate_task, such as {\"tasks\": [{\"goal\": \"Count the tests\"}]}."
                        + " The exit status is 1 if the whole call failed, and 3 if a task failed its check. Any other failure of a task is in its result.")
@SuppressWarnings("NullAway.Init") // picocli fills the annotated fields.
public final class DelegateCommand implements Callable<Integer> {
    private static final int MOST_BYTES = 64 << 20;

    private final ProcessEnvironment processEnvironment;

    @Spec
    private CommandSpec spec;

    @Parameters(paramLabel = "FILE", description = "The tasks, as JSON. - reads standard input.")
    private String file;

    @Option(names = "--json", description = "Print the tool's result as it is.")
    private boolean json;

    @Mixin
    private AgentOptions agents;

    private boolean printed;

    public DelegateCommand(ProcessEnvironment processEnvironment) {
        this.processEnvironment = processEnvironment;
    }

    @Override
    public Integer call() {
        ProgressView progress = new ProgressView(
                spec.commandLine().getErr(), ProgressView.onTerminal(processEnvironment.environment()));
        try {
            return run(arguments(), progress);
        } catch (ConfigException | StoreException e) {
            progress.flush();
            if (printed) {
                throw e;
            }
            return print(CallResult.failure(String.valueOf(e.getMessage())), progress);
        }
    }

    private int run(String arguments, ProgressView progress) {
        InterruptOnSignal ctrlC = new InterruptOnSignal();
        try (ctrlC;
                AgentRuntime host = AgentRuntime.open(
                        agents.setup(processEnvironment, false, warning -> progress.say("warning: " + warning)));
                DelegationSession root = new DelegationSession(host, "delegate")) {
            return print(progress.watch(host, root, arguments), progress);
        }
    }

    private int print(CallResult result, ProgressView progress) {
        printed = true;
        JsonNode answer = Json.MAPPER.readTree(result.json());
        PrintWriter out = spec.commandLine().getOut();
        if (json || !(result.error() || answer.has("results"))) {
            ResultPrinter.printJson(answer, out);
        } else if (result.error()) {
            answer.path("error")
                    .asString()
                    .lines()
                    .map(TerminalText::inert)
                    .forEach(spec.commandLine().getErr()::println);
        } else {
            ResultPrinter.print(answer, progress.children(), out);
        }
        out.flush();
        boolean checkFailed = answer.path("results").valueStream().anyMatch(ResultPrinter::failedCheck);
        return result.error() ? 1 : checkFailed ? ResultPrinter.CHECK_FAILED : 0;
    }

    private String arguments() {
        try (InputStream in = file.equals("-") ? System.in : Files.newInputStream(Path.of(file))) {
            byte[] bytes = in.readNBytes(MOST_BYTES + 1);
            if (bytes.length > MOST_BYTES) {
                throw new ConfigException(
                        file + " is larger than 64 MiB; name files in the tasks rather than quoting them");
            }
            return Texts.withoutByteOrderMark(
                    UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
        } catch (NoSuchFileException e) {
            throw new ConfigException(
                    "there is no file " + file + "; name one that holds {\"tasks\": [{\"goal\": \"...\"}]}", e);
        } catch (CharacterCodingException e) {
            throw new ConfigException(file + " is not UTF-8; save it as that", e);
        } catch (IOException | InvalidPathException e) {
            throw new ConfigException("cannot read " + file + ": " + e.getMessage(), e);
        }
    }
}
