package dev.turnout.prefill.internal.encoder;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.routing.ConfigException;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.Texts;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** A model behind OpenAI's {@code POST /embeddings}, which Ollama, vLLM and llama.cpp also serve. */
final class EndpointEncoder implements Encoder {
    /** We do not have the endpoint's tokenizer, and most refuse a text that is too long. */
    private static final int CHARS_PER_TOKEN = 3;

    private static final int CONNECT_MILLIS = 5_000;
    private static final int SILENCE_MILLIS = 120_000;

    private final EncodingSpec.Endpoint recipe;
    private final URI url;
    private final @Nullable String authorization;

    EndpointEncoder(EncodingSpec.Endpoint recipe, String baseUrl, @Nullable String authorization) {
        this.recipe = recipe;
        this.authorization = authorization;
        String base = baseUrl.strip().replaceAll("(/embeddings)?/*$", "");
        if (!base.matches("(?i)https?://([\\w.-]+|\\[[0-9a-f:]+])(:\\d{1,5})?(/[\\w./~:@+-]*)?")) {
            throw new ConfigException("the encoder's URL must be like https://api.openai.com/v1, with no key or query");
        }
        this.url = URI.create(base + "/embeddings");
    }

    @Override
    public EncodingSpec recipe() {
        return recipe;
    }

    /** Local servers answer to any model name, so the name alone does not tell two apart. */
    @Override
    public String key(int layer) {
        return recipe.key(layer) + "\n" + url;
    }

    @Override
    public List<Activations> encode(List<String> prompts) throws IOException {
        List<String> input = prompts.stream()
                .map(prompt -> new String(
                        Texts.start(prompt, (long) recipe.maxLength() * CHARS_PER_TOKEN)
                                .getBytes(UTF_8),
                        UTF_8))
                .toList();
        try {
            JsonNode data = post(Json.MAPPER.writeValueAsBytes(Map.of("model", recipe.name(), "input", input)));
            Map<Integer, float[]> vectors = new TreeMap<>();
            for (JsonNode item : data) {
                vectors.put(item.path("index").asInt(vectors.size()), vector(item.path("embedding")));
            }
            List<Activations> all = new ArrayList<>();
            for (int i = 0; i < prompts.size(); i++) {
                float[] vector = vectors.get(i);
                if (vector == null || vector.length == 0) {
                    throw new IOException("the embeddings endpoint did not give a vector for every prompt");
                }
                all.add(Activations.checked(List.of(vector)));
            }
            return all;
        } catch (JacksonException e) {
            throw new IOException("the embeddings endpoint's answer is not a list of embeddings", e);
        }
    }

    private static float[] vector(JsonNode numbers) {
        float[] vector = new float[numbers.isArray() ? numbers.size() : 0];
        for (int i = 0; i < vector.length; i++) {
            vector[i] = (float) numbers.path(i).doubleValue();
        }
        return vector;
    }

    private JsonNode post(byte[] body) throws IOException {
        HttpURLConnection connection = (HttpURLConnection) url.toURL().openConnection();
        connection.setInstanceFollowRedirects(false);
        connection.setConnectTimeout(CONNECT_MILLIS);
        connection.setReadTimeout(SILENCE_MILLIS);
        connection.setRequestProperty("Content-Type", "application/json");
        connection.setRequestProperty("Accept", "application/json");
        if (authorization != null) {
            connection.setRequestProperty("Authorization", authorization);
        }
        connection.setDoOutput(true);
        try (OutputStream out = connection.getOutputStream()) {
            out.write(body);
        }
        int status = connection.getResponseCode();
        if (status != HttpURLConnection.HTTP_OK) {
            connection.disconnect();
            // Its own words stay out: they may quote the key or the prompt.
            throw new IOException("the embeddings endpoint answered " + status + remedy(status));
        }
        try (InputStream in = connection.getInputStream()) {
            return Json.MAPPER.readTree(in.readNBytes(Json.MAX_BYTES)).path("data");
        }
    }

    private static String remedy(int status) {
        return switch (status) {
            case 400, 413, 422 -> " (is the maximum length or the batch too large for it?)";
            case 401, 403 -> " (check its key)";
            case 404 -> " (check its URL and the model's name)";
            default -> "";
        };
    }
}
