package dev.turnout.cli.internal.demo;

import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** An agent like any other: it speaks Chat over HTTP, asks for a route as its model, and names no session. */
final class DemoAgent {
    private static final String TOOLS = """
            [{"type": "function", "function": {"name": "shell", "description": "Runs a command.", "parameters":
              {"type": "object", "properties": {"command": {"type": "string"}}, "required": ["command"]}}}]""";

    private final HttpClient http;
    private final URI endpoint;
    private final ObjectNode request = Json.object();
    private final ArrayNode messages = request.putArray("messages");

    DemoAgent(HttpClient http, URI gateway, String route, String task) {
        this.http = http;
        this.endpoint = gateway.resolve("/v1/chat/completions");
        request.put("model", route).set("tools", Json.MAPPER.readTree(TOOLS));
        messages.addObject().put("role", "user").put("content", task);
    }

    /** Sends the conversation so far, and returns the whole response. */
    JsonNode takeTurn() throws IOException, InterruptedException {
        HttpResponse<String> response = http.send(
                HttpRequest.newBuilder(endpoint)
                        .header("content-type", "application/json")
                        .POST(HttpRequest.BodyPublishers.ofString(request.toString()))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        if (response.statusCode() != 200) {
            throw new IOException("the gateway answered " + response.statusCode() + ": " + response.body());
        }
        JsonNode body = Json.MAPPER.readTree(response.body());
        messages.add(body.at("/choices/0/message"));
        return body;
    }

    /** Answers the last reply's tool call. */
    void observe(String output) {
        String id = messages.get(messages.size() - 1).at("/tool_calls/0/id").asString();
        messages.addObject().put("role", "tool").put("tool_call_id", id).put("content", output);
    }
}
