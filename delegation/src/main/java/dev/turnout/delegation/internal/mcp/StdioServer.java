package dev.turnout.delegation.internal.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.wire.internal.Json;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;

/** Serves one client, a message a line, until its input ends. */
public final class StdioServer implements AutoCloseable {
    private final McpSession peer;
    private final PrintStream out;
    private volatile boolean ended;

    private StdioServer(McpService service, OutputStream out) {
        this.peer = new McpSession(service);
        this.out = new PrintStream(out, false, UTF_8);
    }

    public static StdioServer start(McpService service, InputStream in, OutputStream out) {
        StdioServer server = new StdioServer(service, out);
        Thread.ofPlatform().daemon().name("turnout-mcp-input").start(() -> server.read(new BufferedInputStream(in)));
        return server;
    }

    /** Whether the client has gone. */
    public boolean ended() {
        return ended;
    }

    /** Stops the children. */
    @Override
    public void close() {
        peer.close();
    }

    private void read(InputStream in) {
        try {
            ByteArrayOutputStream line = new ByteArrayOutputStream();
            for (int next = in.read(); next >= 0; next = in.read()) {
                if (next == '\n') {
                    take(line);
                    line = new ByteArrayOutputStream();
                } else if (line.size() <= Json.MAX_BYTES) {
                    line.write(next);
                }
            }
            take(line);
        } catch (IOException gone) {
            // The same as the end of the input.
        } finally {
            ended = true;
        }
    }

    private void take(ByteArrayOutputStream line) {
        if (line.size() > Json.MAX_BYTES) {
            send(Rpc.TOO_LARGE);
            return;
        }
        String text = line.toString(UTF_8);
        if (!text.isBlank()) {
            Rpc.read(text)
                    .ifPresentOrElse(
                            message -> {
                                var unused = peer.receive(message, this::send);
                            },
                            () -> send(Rpc.NOT_A_MESSAGE));
        }
    }

    private void send(String message) {
        out.print(message + "\n");
        if (out.checkError()) {
            ended = true;
        }
    }
}
