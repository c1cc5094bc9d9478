package dev.turnout.cli.internal.init;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.routing.ConfigException;
import dev.turnout.wire.Format;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Asks Ollama, llama.cpp, vLLM or LM Studio what it serves. */
final class LocalServer {
    /** All four speak this. */
    static final Format FORMAT = new Format("openai_chat");

    /** The usual addresses of those four. */
    private static final List<String> USUAL = List.of(
            "http://127.0.0.1:11434", "http://127.0.0.1:8080", "http://127.0.0.1:8000", "http://127.0.0.1:1234");

    private static final Duration TIMEOUT = Duration.ofSeconds(5);
    private static final Duration LOADING_TIMEOUT = Duration.ofMinutes(3);
    private static final Pattern BILLIONS = Pattern.compile("(?i)(?<![a-z\\d.])(\\d+(?:\\.\\d+)?)b(?![a-z])");

    /**
     * A model that can chat.
     *
     * @param size orders the models of one server
     * @param window the context that it runs with, or 0 if the server does not say
     * @param tools false if the server says that it cannot call any
     */
    record Model(String id, double size, int window, boolean tools) {}

    private final String origin;
    private final List<Model> models;
    private boolean ollama;

    private LocalServer(String address) {
        this.origin = address.strip().replaceFirst("^(?!\\w+://)", "http://").replaceFirst("(/v1)?/*$", "");
        this.models = list();
    }

    /** The server at an address or, if that is empty, the first that answers at a usual one. */
    static LocalServer find(String address) {
        List<String> addresses = address.isBlank() ? USUAL : List.of(address);
        return addresses.stream()
                .map(LocalServer::new)
                .filter(server -> !server.models.isEmpty())
                .findFirst()
                .orElseThrow(
                        () -> new ConfigException(
                                "no server lists a model at " + String.join(", ", addresses)
                                        + "; start Ollama, llama.cpp, vLLM or LM Studio with a model, and give its address as in --local http://127.0.0.1:8080"));
    }

    String baseUrl() {
        return origin + "/v1";
    }

    /** Those that can call tools, the smallest first. */
    List<Model> withTools() {
        List<Model> usable = models.stream()
                .filter(Model::tools)
                .sorted(Comparator.comparingDouble(Model::size))
                .toList();
        if (usable.isEmpty()) {
            throw new ConfigException("no model at " + origin + " can call tools, which agents need: "
                    + models.stream().map(Model::id).collect(Collectors.joining(", "))
                    + ". Add one that can; llama.cpp needs --jinja and a chat template with tools");
        }
        return usable;
    }

    /** Ollama settles on a context only when it loads a model, and that is often far below the model's own. */
    int window(Model model) {
        if (!ollama) {
            return model.window();
        }
        send("/api/generate", Json.object().put("model", model.id()), LOADING_TIMEOUT);
        return get("/api/ps")
                .path("models")
                .valueStream()
                .filter(row -> row.path("name").asString("").equals(model.id()))
                .mapToInt(row -> row.path("context_length").asInt(0))
                .max()
                .orElse(0);
    }

    private List<Model> list() {
        List<JsonNode> listed = get("/v1/models").path("data").valueStream().toList();
        if (listed.isEmpty()) {
            return List.of();
        }
        // llama.cpp answers at some of Ollama's paths too, so it is ruled out first.
        if (listed.getFirst().path("owned_by").asString("").equals("llamacpp")) {
            return listed.stream().map(this::ofLlamaCpp).toList();
        }
        JsonNode studio = get("/api/v0/models").path("data");
        if (!studio.isEmpty()) {
            return studio.valueStream()
                    .filter(row -> !row.path("type").asString("").startsWith("embedding"))
                    .map(row -> named(
                            row,
                            row.path("loaded_context_length").asInt(0),
                            holds(row.path("capabilities"), "tool_use")))
                    .toList();
        }
        JsonNode tags = get("/api/tags").path("models");
        ollama = !tags.isEmpty();
        return ollama
                ? tags.valueStream()
                        .filter(row -> !row.has("remote_host"))
                        .map(this::ofOllama)
                        .toList()
                : listed.stream()
                        .map(row -> named(row, row.path("max_model_len").asInt(0), true))
                        .toList();
    }

    private Model ofLlamaCpp(JsonNode row) {
        JsonNode properties =
                get("/props?model=" + URLEncoder.encode(row.path("id").asString(""), UTF_8));
        return named(
                row,
                properties.at("/default_generation_settings/n_ctx").asInt(0),
                properties.at("/chat_template_caps/supports_tools").asBoolean(true));
    }

    private Model ofOllama(JsonNode row) {
        String id = row.path("name").asString("");
        JsonNode details = send("/api/show", Json.object().put("model", id), TIMEOUT);
        return new Model(id, row.path("size").asDouble(0), 0, holds(details.path("capabilities"), "tools"));
    }

    private static Model named(JsonNode row, int window, boolean tools) {
        String id = row.path("id").asString("");
        Matcher size = BILLIONS.matcher(id);
        return new Model(id, size.find() ? Double.parseDouble(size.group(1)) : 0, window, tools);
    }

    private static boolean holds(JsonNode list, String word) {
        return list.valueStream().anyMatch(item -> item.asString("").equals(word));
    }

    private JsonNode get(String path) {
        return send(path, null, TIMEOUT);
    }

    /** A missing node unless JSON came back. */
    private JsonNode send(String path, @Nullable JsonNode body, Duration timeout) {
        try (HttpClient http =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
            HttpRequest.Builder request =
                    HttpRequest.newBuilder(URI.create(origin + path)).timeout(timeout);
            if (body != null) {
                request.header("content-type", "application/json")
                        .POST(HttpRequest.BodyPublishers.ofString(body.toString()));
            }
            return Objects.requireNonNullElse(
                    Json.parse(http.send(request.build(), HttpResponse.BodyHandlers.ofByteArray())
                            .body()),
                    MissingNode.getInstance());
        } catch (IllegalArgumentException e) {
            throw new ConfigException("--local takes an address such as http://127.0.0.1:11434");
        } catch (IOException e) {
            return MissingNode.getInstance();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return MissingNode.getInstance();
        }
    }
}
