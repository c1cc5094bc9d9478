package dev.turnout.delegation.internal.tools;

import dev.turnout.delegation.internal.settings.Placements;
import dev.turnout.routing.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** Hands each child its {@link Toolbox}, and owns what all of them share: the connections to MCP servers. */
public final class ToolboxFactory implements AutoCloseable {
    private final ToolEnvironment toolEnvironment;
    private final McpServers servers;

    /**
     * Reads {@code mcp_servers}. No server starts until a child wants its tools.
     *
     * @param launcher the root table of the launcher's {@code config.yaml}
     * @param variables what <code>${NAME}</code> may name there: the launcher's {@code .env} over the environment
     * @param directory where the servers run
     */
    public ToolboxFactory(
            ToolEnvironment toolEnvironment, Settings launcher, Map<String, String> variables, Path directory) {
        this.toolEnvironment = toolEnvironment;
        this.servers =
                new McpServers(McpEntry.readAll(launcher, variables, toolEnvironment), toolEnvironment, directory);
    }

    /**
     * Reads a profile's {@code terminal} and {@code approvals}. Do it once per profile, not per child. A policy that
     * cannot be read is a warning now and an error for every command.
     *
     * @param variables the profile's {@code .env}; for the launcher's own profile, laid over the environment
     * @param folder the profile's folder, which holds {@code skills/}
     */
    public ToolPolicy policy(Settings profile, Map<String, String> variables, Path folder) {
        return new ToolPolicy(
                TerminalPolicy.read(profile, variables, folder, toolEnvironment),
                new Skills(folder.resolve("skills"), toolEnvironment.warnings()),
                Toolsets.without(
                        Placements.names(Placements.section(profile, "agent").get("disabled_toolsets"))));
    }

    /** The tools of one agent. Starts no process of its own before the first command. */
    public Toolbox open(ToolPolicy policy, ToolAccess access) {
        PathPolicy pathPolicy = pathPolicy(access);
        Terminal terminal =
                new Terminal(policy.terminal(), pathPolicy, access.copy(), toolEnvironment, access.autoApprove());
        List<AgentTool> instruments =
                new ArrayList<>(new FileTools(pathPolicy, toolEnvironment, access.writes()).instruments());
        instruments.add(new FileSearch(pathPolicy, toolEnvironment.secrets()).instrument());
        instruments.add(terminal.instrument());
        instruments.addAll(policy.skills().instruments());
        Toolsets toolsets = access.toolsets().narrowedTo(policy.toolsets());
        instruments.removeIf(
                instrument -> !toolsets.allows(instrument.definition().name()));
        if (access.mcp()) {
            instruments.addAll(servers.instruments(toolsets));
        }
        return new Toolbox(instruments, terminal, toolEnvironment.secrets(), access.writes());
    }

    /** Why no command can run in a directory under a policy, with the remedy. */
    public Optional<String> objection(ToolPolicy policy, Path directory) throws IOException {
        return Terminal.objection(policy.terminal(), directory, toolEnvironment);
    }

    /** Why a command may not run under a policy's {@code approvals}. */
    public Optional<String> refusal(ToolPolicy policy, String command, Path directory, boolean autoApprove) {
        try (Terminal terminal = new Terminal(
                policy.terminal(), toolEnvironment.pathPolicy(directory), null, toolEnvironment, autoApprove)) {
            terminal.approve(command, directory);
            return Optional.empty();
        } catch (ToolFailure refused) {
            return Optional.of(String.valueOf(refused.getMessage()));
        }
    }

    /**
     * Runs one command where an agent with this access would, without asking whether it may. Whatever it started is
     * killed when it ends.
     */
    public CommandResult run(ToolPolicy policy, ToolAccess access, String command, int seconds)
            throws InterruptedException {
        PathPolicy pathPolicy = pathPolicy(access);
        try (Terminal terminal = new Terminal(policy.terminal(), pathPolicy, access.copy(), toolEnvironment, false)) {
            return terminal.execute(command, pathPolicy.root(), seconds);
        } catch (ToolFailure unfinished) {
            return new CommandResult(OptionalInt.empty(), String.valueOf(unfinished.getMessage()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private PathPolicy pathPolicy(ToolAccess access) {
        PathPolicy pathPolicy = toolEnvironment.pathPolicy(access.directory());
        try {
            return access.copy() == null ? pathPolicy : pathPolicy.around(access.copy());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Runs a command of the user's on code that a model wrote, and so where the model's own commands run. Whatever it
     * started is killed when it ends.
     *
     * @param readable what it may read besides the directory
     */
    public CommandResult runConfined(
            ToolPolicy policy,
            String command,
            Path directory,
            Map<String, String> variables,
            List<Path> readable,
            int seconds)
            throws InterruptedException {
        return policy.terminal() instanceof TerminalPolicy.Rules && !policy.sandboxed()
                ? runForUser(command, directory, variables, seconds)
                : run(policy.with(variables, readable), ToolAccess.inScratchFolder(directory, false), command, seconds);
    }

    /**
     * Runs a command that the user wrote, and so under no policy: in their environment less its keys, and with these
     * variables. Whatever it started is killed when it ends.
     */
    public CommandResult runForUser(String command, Path directory, Map<String, String> variables, int seconds)
            throws InterruptedException {
        Map<String, String> environment = CommandEnvironment.allButKeys(toolEnvironment);
        environment.putAll(variables);
        try (Shell shell = Shell.local(environment, directory, toolEnvironment)) {
            return shell.execute(command, directory, seconds);
        } catch (ToolFailure unfinished) {
            return new CommandResult(OptionalInt.empty(), String.valueOf(unfinished.getMessage()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Disconnects from the MCP servers, and ends those that were started here. */
    @Override
    public void close() {
        servers.close();
        toolEnvironment.scratch().close();
    }
}
