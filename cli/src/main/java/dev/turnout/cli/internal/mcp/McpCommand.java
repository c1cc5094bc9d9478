package dev.turnout.cli.internal.mcp;

import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.cli.internal.common.StopSignal;
import dev.turnout.cli.internal.common.TerminalText;
import dev.turnout.cli.internal.delegate.AgentOptions;
import dev.turnout.delegation.internal.host.AgentRuntime;
import dev.turnout.delegation.internal.mcp.HttpServer;
import dev.turnout.delegation.internal.mcp.McpService;
import dev.turnout.delegation.internal.mcp.StdioServer;
import dev.turnout.routing.ConfigException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Offers {@code delegate_task} to other agents. */
@Command(
        name = "mcp",
        description = "Offer delegate_task to Claude Code, Codex or any other MCP client.",
        footer = "%nOver HTTP, clients need the token in TURNOUT_MCP_TOKEN. Without one, a new token is printed.",
        sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli fills the annotated fields.
public final class McpCommand implements Runnable {
    private static final String TOKEN = "TURNOUT_MCP_TOKEN";
    private static final int TOKEN_BYTES = 24;

    /** Held here because a logger that nobody holds loses its level. */
    private static final Logger SDK = Logger.getLogger("io.modelcontextprotocol");

    private final ProcessEnvironment processEnvironment;
    private final InputStream in;
    private final Supplier<OutputStream> out;

    @Spec
    private CommandSpec spec;

    @Option(names = "--port", description = "Serve HTTP on this port, in place of stdio; 0 picks a free one.")
    private @Nullable Integer port;

    @Option(names = "--host", description = "The address to listen on. Default: 127.0.0.1.")
    private @Nullable String address;

    @Mixin
    private AgentOptions agents;

    public McpCommand(ProcessEnvironment processEnvironment) {
        this(processEnvironment, System.in, McpCommand::takeStandardOutput);
    }

    public McpCommand(ProcessEnvironment processEnvironment, InputStream in, Supplier<OutputStream> out) {
        this.processEnvironment = processEnvironment;
        this.in = in;
        this.out = out;
    }

    @Override
    public void run() {
        if (port == null && address != null) {
            throw new ConfigException("--host goes with --port; give both");
        }
        if (port != null && (port < 0 || port > 65535)) {
            throw new ConfigException("--port must be between 0 and 65535");
        }
        SDK.setLevel(Level.WARNING);
        OutputStream protocol = port == null ? out.get() : OutputStream.nullOutputStream();
        try (StopSignal signal = new StopSignal();
                AgentRuntime host = AgentRuntime.open(agents.setup(processEnvironment, true, this::warn))) {
            host.routing().blocked().ifPresent(this::warn);
            String version =
                    Objects.requireNonNullElse(McpCommand.class.getPackage().getImplementationVersion(), "unpackaged");
            if (port == null) {
                serveStdio(new McpService(host, version), protocol, signal);
            } else {
                serveHttp(new McpService(host, version), port, signal);
            }
        }
    }

    private void serveStdio(McpService service, OutputStream protocol, StopSignal signal) {
        try (StdioServer server = StdioServer.start(service, in, protocol)) {
            say("Serving MCP on standard input. Children work in "
                    + service.host().setup().directory() + ".");
            signal.awaitUnless(server::ended);
        }
    }

    private void serveHttp(McpService service, int wanted, StopSignal signal) {
        String given = service.host()
                .setup()
                .home()
                .launcher()
                .variables()
                .getOrDefault(TOKEN, "")
                .strip();
        if (!given.matches("|[!-~]{16,}")) {
            throw new ConfigException(
                    TOKEN + " must be 16 or more ASCII characters without spaces; `openssl rand -hex 24` makes one");
        }
        String token = given.isEmpty() ? newToken() : given;
        String name = Objects.requireNonNullElse(address, "127.0.0.1");
        try (HttpServer server = HttpServer.start(service, name, wanted, token)) {
            InetSocketAddress bound = new InetSocketAddress(name, server.port());
            if (bound.isUnresolved() || !bound.getAddress().isLoopbackAddress()) {
                warn(
                        "the token crosses the network unencrypted, and its holder can run agents here; use a TLS proxy or a tunnel");
            }
            say("Children work in " + service.host().setup().directory() + ".");
            say(given.isEmpty() ? "Token, until this process ends: " + token : "Token: that in " + TOKEN + ".");
            say("Serving MCP at http://" + (name.contains(":") ? "[" + name + "]" : name) + ":" + server.port()
                    + HttpServer.PATH);
            signal.awaitUnless(() -> false);
        }
    }

    private static String newToken() {
        byte[] random = new byte[TOKEN_BYTES];
        new SecureRandom().nextBytes(random);
        return "tnm_" + HexFormat.of().formatHex(random);
    }

    /** A line that a plugin printed would break the protocol. */
    private static OutputStream takeStandardOutput() {
        PrintStream protocol = System.out;
        System.setOut(System.err);
        return protocol;
    }

    private void warn(String concern) {
        say("warning: " + concern);
    }

    private void say(String line) {
        PrintWriter err = spec.commandLine().getErr();
        err.println(TerminalText.inert(line));
        err.flush();
    }
}
