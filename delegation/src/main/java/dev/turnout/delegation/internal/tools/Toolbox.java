package dev.turnout.delegation.internal.tools;

import dev.turnout.delegation.internal.settings.KnownSecrets;
import dev.turnout.engine.internal.Uninterrupted;
import dev.turnout.wire.Part;
import dev.turnout.wire.Tool;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** One child's tools. One thread runs them; any thread may close them. */
public final class Toolbox implements AutoCloseable {
    private static final Set<String> ONLY_READING = Set.of("read_file", "search_files", "skills_list", "skill_view");

    private final List<AgentTool> instruments;
    private final Terminal terminal;
    private final KnownSecrets secrets;
    private final ToolAccess.Writes writes;

    Toolbox(List<AgentTool> instruments, Terminal terminal, KnownSecrets secrets, ToolAccess.Writes writes) {
        this.instruments = instruments;
        this.terminal = terminal;
        this.secrets = secrets;
        this.writes = writes;
    }

    public List<Tool> definitions() {
        return instruments.stream().map(AgentTool::definition).toList();
    }

    /**
     * Runs a call. Whatever goes wrong, an unknown tool included, is an error result that the model can act on.
     *
     * @throws InterruptedException if the thread is interrupted; a running command has been killed by then
     */
    public Part.ToolResult run(Part.ToolCall call) throws InterruptedException {
        try {
            AgentTool instrument = named(call.name());
            if (!ONLY_READING.contains(call.name())) {
                Uninterrupted.run(() -> writes.before(call.name()));
            }
            return result(call, instrument.action().run(ToolArguments.of(call)), false);
        } catch (ToolFailure | InvalidPathException e) {
            return failed(call, String.valueOf(e.getMessage()));
        } catch (UncheckedIOException e) {
            return failed(call, describe(Objects.requireNonNull(e.getCause())));
        } catch (IOException e) {
            return failed(call, describe(e));
        }
    }

    /** Kills every process that the child started. Its next command starts a new shell. */
    public void stopProcesses() {
        terminal.stop();
    }

    /** Kills every process that the child started, and returns when they are gone. */
    @Override
    public void close() {
        terminal.close();
    }

    private AgentTool named(String name) {
        for (AgentTool instrument : instruments) {
            if (instrument.definition().name().equals(name)) {
                return instrument;
            }
        }
        String names = definitions().stream().map(Tool::name).collect(Collectors.joining(", "));
        throw new ToolFailure(
                "there is no tool `" + name + "`; " + (names.isEmpty() ? "you have none" : "use one of " + names));
    }

    /** Every result passes here, so that none holds a secret or is too long. */
    private Part.ToolResult result(Part.ToolCall call, List<Part> content, boolean error) {
        List<Part> shown = content.stream()
                .map(part -> part instanceof Part.Text(String text)
                        ? new Part.Text(BoundedOutput.of(text, secrets.all()))
                        : part)
                .toList();
        return new Part.ToolResult(call.id(), shown, error);
    }

    private Part.ToolResult failed(Part.ToolCall call, String problem) throws InterruptedException {
        // An interrupt shows as a closed channel when it falls during a read or a write.
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        return result(call, List.of(new Part.Text("Error: " + terminal.asSeen(problem))), true);
    }

    private static String describe(IOException failure) {
        return switch (failure) {
            case NoSuchFileException absent -> "no such file: " + absent.getFile();
            case AccessDeniedException denied -> "permission denied: " + denied.getFile();
            default -> failure.toString();
        };
    }
}
