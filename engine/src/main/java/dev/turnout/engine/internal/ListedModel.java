package dev.turnout.engine.internal;

import dev.turnout.engine.internal.call.CallScope;
import dev.turnout.engine.internal.call.Headers;
import dev.turnout.engine.internal.config.Provider;
import dev.turnout.engine.internal.config.UsageLevel;
import dev.turnout.engine.internal.http.Fetch;
import dev.turnout.engine.internal.http.Outgoing;
import dev.turnout.engine.internal.http.Transport;
import dev.turnout.routing.Price;
import dev.turnout.wire.internal.Json;
import io.vertx.core.Vertx;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** A row of a provider's {@code GET /models}. What it leaves out is null. */
public record ListedModel(
        String id,
        @Nullable Price price,
        @Nullable UsageLevel level,
        @Nullable Integer contextWindow) {
    private static final Duration PATIENCE = Duration.ofSeconds(4);

    /** OpenRouter writes -1 for a price that varies. */
    private static final Pattern PER_TOKEN = Pattern.compile("\\d{1,6}(\\.\\d{1,30})?([eE]-\\d{1,2})?");

    static List<ListedModel> at(Provider provider, Transport transport, Vertx vertx) {
        Map<String, String> headers = Headers.upstream(
                provider,
                provider.keys().stream().findFirst().orElse(null),
                new CallScope.Client(provider.format(), false, false, Map.of()));
        URI address = URI.create(provider.endpoint("")
                .toString()
                .replaceFirst("/(chat/completions|responses|messages)(?=$|\\?)", "/models"));
        Outgoing request =
                new Outgoing("GET", address, provider.connection(), headers, new byte[0], PATIENCE, PATIENCE);
        Fetch.Result result = new Fetch(transport, vertx.getOrCreateContext(), request).await();
        try {
            return result instanceof Fetch.Response response && response.status() == 200
                    ? Json.MAPPER
                            .readTree(response.body().getBytes())
                            .path("data")
                            .valueStream()
                            .filter(row -> row.path("id").isString())
                            .map(ListedModel::of)
                            .toList()
                    : List.of();
        } catch (JacksonException notAList) {
            return List.of();
        }
    }

    private static ListedModel of(JsonNode row) {
        String id = row.path("id").stringValue();
        BigDecimal input = perMillion(row.at("/pricing/prompt"));
        BigDecimal output = perMillion(row.at("/pricing/completion"));
        boolean noCharge = input != null && output != null && input.add(output).signum() == 0;
        String word = noCharge || id.endsWith(":free")
                ? "free"
                : row.path("top_tier").booleanValue(false)
                        ? "top_tier"
                        : row.path("usage_level").asString("");
        int window = row.path("context_length").intValue(0);
        return new ListedModel(
                id,
                input == null || output == null ? null : Price.of(input, output),
                Arrays.stream(UsageLevel.values())
                        .filter(level -> level.word().equals(word))
                        .findAny()
                        .orElse(null),
                window > 0 ? window : null);
    }

    private static @Nullable BigDecimal perMillion(JsonNode perToken) {
        String text = perToken.asString("");
        return PER_TOKEN.matcher(text).matches() ? new BigDecimal(text).movePointRight(6) : null;
    }
}
