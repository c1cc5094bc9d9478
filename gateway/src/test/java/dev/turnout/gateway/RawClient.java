package dev.turnout.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.wire.Format;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;

/** One connection to a gateway, for what an HTTP library will not do: odd headers, slow reading, leaving early. */
public final class RawClient implements AutoCloseable {
    private final Socket socket = new Socket();

    public RawClient(URI origin) throws IOException {
        socket.setReceiveBufferSize(16 * 1024);
        socket.connect(new InetSocketAddress(origin.getHost(), origin.getPort()));
        socket.setSoTimeout(30_000);
    }

    public RawClient write(String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(UTF_8));
        return this;
    }

    public RawClient post(Format format, String model, boolean stream) throws IOException {
        String body = TestClient.body(format, model, stream, "hello").toString();
        return write("POST " + TestClient.path(format) + " HTTP/1.1\r\nHost: localhost\r\nContent-Length: "
                + body.length() + "\r\n\r\n" + body);
    }

    /** Reads up to and including this text. */
    public String readUntil(String text) throws IOException {
        StringBuilder seen = new StringBuilder();
        while (seen.indexOf(text, seen.length() - text.length()) < 0) {
            int next = socket.getInputStream().read();
            assertThat(next).as("closed before %s, after: %s", text, seen).isNotNegative();
            seen.append((char) next);
        }
        return seen.toString();
    }

    /** Reads until the gateway closes the connection. */
    public String readToEnd() throws IOException {
        return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
