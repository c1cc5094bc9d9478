package dev.turnout.cli.internal.delegate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.cli.internal.common.Surroundings;
import dev.turnout.cli.internal.common.Text;
import dev.turnout.delegation.internal.host.Host;
import dev.turnout.delegation.internal.tree.CallResult;
import dev.turnout.delegation.internal.tree.Root;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.store.StoreException;
import dev.turnout.wire.internal.Json;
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

    private final Surroundings surroundings;

    @Spec
    private CommandSpec spec;

    @Parameters(paramLabel = "FILE", description = "The tasks, as JSON. - reads standard input.")
    private String file;

    @Option(names = "--json", description = "Print the tool's result as it is.")
    private boolean json;

    @Mixin
    private AgentOptions agents;

    private boolean printed;

    public DelegateCommand(Surroundings surroundings) {
        this.surroundings = surroundings;
    }

    @Override
    public Integer call() {
        Progress progress = new Progress(spec.commandLine().getErr(), Progress.onTerminal(surroundings.environment()));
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

    private int run(String arguments, Progress progress) {
        Interruption ctrlC = new Interruption();
        try (ctrlC;
                Host host =
                        Host.open(agents.setup(surroundings, false, warning -> progress.say("warning: " + warning)));
                Root root = new Root(host, "delegate")) {
            return print(progress.watch(host, root, arguments), progress);
        }
    }

    private int print(CallResult result, Progress progress) {
        printed = true;
        JsonNode answer = Json.MAPPER.readTree(result.json());
        PrintWriter out = spec.commandLine().getOut();
        if (json || !(result.error() || answer.has("results"))) {
            Outcome.printJson(answer, out);
        } else if (result.error()) {
            answer.path("error")
                    .asString()
                    .lines()
                    .map(Text::inert)
                    .forEach(spec.commandLine().getErr()::println);
        } else {
            Outcome.print(answer, progress.children(), out);
        }
        out.flush();
        boolean checkFailed = answer.path("results").valueStream().anyMatch(Outcome::failedCheck);
        return result.error() ? 1 : checkFailed ? Outcome.CHECK_FAILED : 0;
    }

    private String arguments() {
        try (InputStream in = file.equals("-") ? System.in : Files.newInputStream(Path.of(file))) {
            byte[] bytes = in.readNBytes(MOST_BYTES + 1);
            if (bytes.length > MOST_BYTES) {
                throw new ConfigException(
                        file + " is larger than 64 MiB; name files in the tasks rather than quoting them");
            }
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString().replaceFirst("^\uFEFF", "");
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
