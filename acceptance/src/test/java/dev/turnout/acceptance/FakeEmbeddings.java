package dev.turnout.acceptance;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** An embeddings endpoint whose vectors tell the hard errands from the easy ones. */
final class FakeEmbeddings implements AutoCloseable {
    enum Fault {
        NONE,
        REFUSES,
        GARBLES,
        WIDENS,
        STALLS
    }

    final List<String> prompts = new CopyOnWriteArrayList<>();
    volatile String authorization;
    volatile Fault fault = Fault.NONE;
    private final HttpServer server;

    FakeEmbeddings() throws IOException {
        server = HttpServer.create(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/v1/embeddings", this::answer);
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/v1";
    }

    private void answer(HttpExchange exchange) throws IOException {
        authorization = exchange.getRequestHeaders().getFirst("Authorization");
        JsonNode input =
                Json.MAPPER.readTree(exchange.getRequestBody().readAllBytes()).get("input");
        ObjectNode answer = Json.object().put("echo", authorization + input);
        // Backwards, since the index is what counts.
        for (int i = input.size() - 1; i >= 0; i--) {
            String prompt = input.get(i).stringValue();
            prompts.add(prompt);
            int hard = prompt.matches("(?s)(Prove|Debug|Derive).*") ? 1 : 0;
            var vector = answer.withArray("data").addObject().put("index", i).putArray("embedding");
            for (int n = fault == Fault.WIDENS ? 5 : 4; n > 0; n--) {
                vector.add(hard * n);
            }
        }
        byte[] body = Json.MAPPER.writeValueAsBytes(answer);
        if (fault != Fault.STALLS) {
            try (exchange) {
                exchange.sendResponseHeaders(fault == Fault.REFUSES ? 401 : 200, 0);
                exchange.getResponseBody().write(body, 0, fault == Fault.GARBLES ? 9 : body.length);
            }
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
