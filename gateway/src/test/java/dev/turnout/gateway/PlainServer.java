package dev.turnout.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpServer;
import dev.turnout.wire.internal.Json;
import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import tools.jackson.databind.JsonNode;

/** A server on loopback for the APIs that the fake provider does not speak. It answers by path, and keeps what it is sent. */
public final class PlainServer implements AutoCloseable {
    public record Seen(String address, Headers headers, String body) {
        public JsonNode json() {
            return Json.MAPPER.readTree(body);
        }
    }

    private record Answer(String type, Buffer body) {}

    public final BlockingQueue<Seen> seen = new LinkedBlockingQueue<>();
    private final Map<String, Answer> answers = new ConcurrentHashMap<>();
    private final HttpServer server;

    public PlainServer() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/", exchange -> {
            try (exchange) {
                seen.add(new Seen(
                        exchange.getRequestURI().toString(),
                        exchange.getRequestHeaders(),
                        new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
                Answer answer = answers.entrySet().stream()
                        .filter(entry -> exchange.getRequestURI().getPath().endsWith(entry.getKey()))
                        .map(Map.Entry::getValue)
                        .findFirst()
                        .orElse(null);
                exchange.getResponseHeaders().add("content-type", answer == null ? "text/plain" : answer.type());
                exchange.sendResponseHeaders(answer == null ? 404 : 200, 0);
                exchange.getResponseBody()
                        .write(answer == null ? new byte[0] : answer.body().getBytes());
            }
        });
        server.start();
    }

    /** Single quotes stand for double ones. */
    public PlainServer answer(String pathEnd, String json) {
        return answer(pathEnd, "application/json", json.replace('\'', '"').getBytes(UTF_8));
    }

    public PlainServer answer(String pathEnd, String type, byte[] body) {
        answers.put(pathEnd, new Answer(type, Buffer.buffer(body)));
        return this;
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
