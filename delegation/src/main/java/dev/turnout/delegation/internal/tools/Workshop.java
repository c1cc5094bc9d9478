package dev.turnout.delegation.internal.tools;

import dev.turnout.routing.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** Hands each child its {@link Toolbox}, and owns what all of them share: the connections to MCP servers. */
public final class Workshop implements AutoCloseable {
    private final Premises premises;
    private final McpServers servers;

    /**
     * Reads {@code mcp_servers}. No server starts until a child wants its tools.
     *
     * @param launcher the root table of the launcher's {@code config.yaml}
     * @param variables what <code>${NAME}</code> may name there: the launcher's {@code .env} over the environment
     * @param directory where the servers run
     */
    public Workshop(Premises premises, Settings launcher, Map<String, String> variables, Path directory) {
        this.premises = premises;
        this.servers = new McpServers(McpEntry.readAll(launcher, variables, premises), premises, directory);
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
                TerminalPolicy.read(profile, variables, folder, premises),
                new Skills(folder.resolve("skills"), premises.warnings()));
    }

    /**
     * The tools of one child. Starts no process of its own before the first command.
     *
     * @param directory the child's working directory: {@link ToolPolicy#directory}, or a worktree of it
     * @param autoApprove {@code delegation.subagent_auto_approve}
     * @param mcp {@code delegation.inherit_mcp_toolsets}
     */
    public Toolbox open(ToolPolicy policy, Path directory, boolean autoApprove, boolean mcp) {
        Fence fence = new Fence(directory, premises.offLimits());
        Terminal terminal = new Terminal(policy.terminal(), fence, premises, autoApprove);
        List<Instrument> instruments = new ArrayList<>(new FileTools(fence).instruments());
        instruments.add(new FileSearch(fence).instrument());
        instruments.add(terminal.instrument());
        instruments.addAll(policy.skills().instruments());
        if (mcp) {
            instruments.addAll(servers.instruments());
        }
        return new Toolbox(instruments, terminal);
    }

    /**
     * Runs a command that the user wrote, and so under no policy: in their environment less its keys, and with these
     * variables. Whatever it started is killed when it ends.
     */
    public Exit runForUser(String command, Path directory, Map<String, String> variables, int seconds)
            throws InterruptedException {
        Map<String, String> environment = CommandEnvironment.allButKeys(premises);
        environment.putAll(variables);
        try (Shell shell = Shell.local(environment, premises)) {
            return shell.execute(command, directory, seconds);
        } catch (ToolFailure unfinished) {
            return new Exit(OptionalInt.empty(), String.valueOf(unfinished.getMessage()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Disconnects from the MCP servers, and ends those that were started here. */
    @Override
    public void close() {
        servers.close();
    }
}
