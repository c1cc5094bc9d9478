package dev.turnout.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A request as it arrived, with readings that are the same whichever API carried it. */
public final class ReceivedRequest {
    /** What a tool returned. Only Messages can mark a result as an {@code error}. */
    public record ToolResult(String callId, String text, boolean error) {}

    final Endpoint endpoint;
    private final String path;
    private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final byte[] bytes;
    private final JsonNode json;
    private final CompletableFuture<Boolean> clientLeft = new CompletableFuture<>();
    private volatile long sent;

    ReceivedRequest(
            Endpoint endpoint, String path, Iterable<Map.Entry<String, String>> headers, byte[] bytes, JsonNode json) {
        this.endpoint = endpoint;
        this.path = path;
        this.bytes = bytes;
        this.json = json;
        headers.forEach(h -> this.headers.merge(h.getKey(), h.getValue(), (a, b) -> a + ", " + b));
    }

    public Api api() {
        return endpoint.api;
    }

    /** The path with its query. */
    public String path() {
        return path;
    }

    /** Names match in any letter case; the values of a repeated header are joined with commas. */
    public Map<String, String> headers() {
        return Collections.unmodifiableMap(headers);
    }

    public @Nullable String header(String name) {
        return headers.get(name);
    }

    public byte[] bytes() {
        return bytes.clone();
    }

    public String body() {
        return new String(bytes, UTF_8);
    }

    public JsonNode json() {
        return json;
    }

    public String model() {
        return Json.string(json, "model");
    }

    public boolean streamed() {
        return json.path("stream").booleanValue(false);
    }

    /** System and developer texts, wherever they stand. */
    public List<String> instructions() {
        return reading().instructions;
    }

    /** User and assistant texts, in order. */
    public List<String> texts() {
        return reading().texts;
    }

    public List<String> userTexts() {
        return reading().userTexts;
    }

    /** The readable reasoning that the history sends back. */
    public List<String> reasoning() {
        return reading().reasoning;
    }

    /** The tools on offer. One inside a Responses namespace is named {@code namespace.name}. */
    public List<String> toolNames() {
        return reading().toolNames;
    }

    public List<FakeCall> toolCalls() {
        return reading().calls;
    }

    public List<ToolResult> toolResults() {
        return reading().results;
    }

    /** How much of the reply's body has been handed to the socket so far. */
    public long bytesSent() {
        return sent;
    }

    /** Blocks until the client hangs up, and fails if the reply ends first. */
    public void awaitDisconnect() {
        if (!WaitLimit.await(clientLeft, "the client to leave " + this)) {
            throw new AssertionError("The client stayed to the end of " + this);
        }
    }

    @Override
    public String toString() {
        return "POST " + path + " for " + model();
    }

    long estimatedTokens() {
        return Math.ceilDiv(bytes.length, 4);
    }

    int size() {
        return bytes.length;
    }

    void sent(long total) {
        sent = total;
    }

    void ended(boolean byClient) {
        clientLeft.complete(byClient);
    }

    private RequestContent reading() {
        return new RequestContent(api(), json);
    }
}
