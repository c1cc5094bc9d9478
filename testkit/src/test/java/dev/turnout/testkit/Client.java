package dev.turnout.testkit;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The JDK's HTTP client, pointed at one provider. */
record Client(FakeProvider provider, HttpClient http) implements AutoCloseable {
    Client(FakeProvider provider) {
        this(
                provider,
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build());
    }

    /** Reads JSON that is written with single quotes. */
    static ObjectNode json(String text) {
        return (ObjectNode) Json.MAPPER.readTree(text.replace('\'', '"'));
    }

    static ObjectNode hello(Api api, boolean stream) {
        ObjectNode body = json(
                switch (api) {
                    case CHAT -> "{'model':'m','messages':[{'role':'user','content':'Hi'}]}";
                    case RESPONSES -> "{'model':'m','input':'Hi'}";
                    case MESSAGES -> "{'model':'m','max_tokens':2000,'messages':[{'role':'user','content':'Hi'}]}";
                });
        if (stream && api == Api.CHAT) {
            body.putObject("stream_options").put("include_usage", true);
        }
        return stream ? body.put("stream", true) : body;
    }

    static List<JsonNode> events(String stream) {
        return stream.lines()
                .filter(line -> line.startsWith("data: {"))
                .map(line -> Json.MAPPER.readTree(line.substring(6)))
                .toList();
    }

    HttpRequest.Builder bare(String path, JsonNode body) {
        return HttpRequest.newBuilder(URI.create(provider.baseUrl() + path))
                .POST(HttpRequest.BodyPublishers.ofString(body.toString()));
    }

    HttpRequest request(String path, JsonNode body) {
        return bare(path, body)
                .headers("authorization", "Bearer k", "anthropic-version", "2023-06-01")
                .build();
    }

    HttpResponse<String> post(String path, JsonNode body) throws IOException, InterruptedException {
        return http.send(request(path, body), BodyHandlers.ofString());
    }

    HttpResponse<String> ask(Api api, boolean stream) throws IOException, InterruptedException {
        return post(api.path(), hello(api, stream));
    }

    InputStream open(Api api) throws IOException, InterruptedException {
        return http.send(request(api.path(), hello(api, true)), BodyHandlers.ofInputStream())
                .body();
    }

    @Override
    public void close() {
        http.shutdownNow();
        provider.close();
    }
}
