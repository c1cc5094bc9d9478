package dev.turnout.gateway;

import dev.turnout.routing.Receipt;
import dev.turnout.wire.Format;
import dev.turnout.wire.Formats;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A plain HTTP client for a gateway. Headers are given as names and values in turn. */
public final class TestClient implements AutoCloseable {
    /** A whole response. */
    public record Response(int status, HttpHeaders headers, String body) {
        public String header(String name) {
            return headers.firstValue(name).orElse(null);
        }

        /** The body, or a stream's last JSON event. */
        public JsonNode json() {
            return body.startsWith("{") ? Json.MAPPER.readTree(body) : events().getLast();
        }

        public List<JsonNode> events() {
            return body.lines()
                    .filter(line -> line.startsWith("data: {"))
                    .map(line -> Json.MAPPER.readTree(line.substring("data: ".length())))
                    .toList();
        }

        public Receipt receipt() {
            return Receipt.fromJson(json().required("route").toString());
        }

        public JsonNode error() {
            return json().required("error");
        }
    }

    private final URI origin;
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public TestClient(URI origin) {
        this.origin = origin;
    }

    public static String path(Format format) {
        return switch (Formats.kind(format)) {
            case OPENAI_CHAT -> "/v1/chat/completions";
            case OPENAI_RESPONSES -> "/v1/responses";
            case ANTHROPIC_MESSAGES -> "/v1/messages";
        };
    }

    /** A request whose messages alternate between user and assistant. */
    public static ObjectNode body(Format format, String model, boolean stream, String... texts) {
        ObjectNode body = Json.object().put("model", model).put("stream", stream);
        var messages = body.putArray(format.equals(Format.OPENAI_RESPONSES) ? "input" : "messages");
        for (int i = 0; i < texts.length; i++) {
            messages.addObject().put("role", i % 2 == 0 ? "user" : "assistant").put("content", texts[i]);
        }
        return format.equals(Format.ANTHROPIC_MESSAGES) ? body.put("max_tokens", 1000) : body;
    }

    /** Says hello to a model. */
    public Response ask(Format format, String model, boolean stream, String... headers) {
        return post(path(format), body(format, model, stream, "hello"), headers);
    }

    public Response post(String path, Object body, String... headers) {
        return send("POST", path, body.toString(), headers);
    }

    public Response get(String path, String... headers) {
        return send("GET", path, "", headers);
    }

    public Response send(String method, String path, String body, String... headers) {
        return send(
                method,
                path,
                body.isEmpty() ? HttpRequest.BodyPublishers.noBody() : HttpRequest.BodyPublishers.ofString(body),
                headers);
    }

    public Response send(String method, String path, HttpRequest.BodyPublisher body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(origin + path))
                .method(method, body)
                .header("content-type", "application/json");
        for (int i = 0; i < headers.length; i += 2) {
            request.setHeader(headers[i], headers[i + 1]);
        }
        try {
            HttpResponse<String> response = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
            return new Response(response.statusCode(), response.headers(), response.body());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        http.shutdownNow();
    }
}
