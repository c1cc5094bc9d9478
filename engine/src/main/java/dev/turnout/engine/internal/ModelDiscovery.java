package dev.turnout.engine.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.engine.internal.call.ProviderClient;
import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.engine.internal.config.Provider;
import dev.turnout.engine.internal.config.RoutesConfig;
import dev.turnout.engine.internal.config.UsageLevel;
import dev.turnout.routing.Price;
import dev.turnout.wire.internal.protocol.Protocol;
import java.math.BigDecimal;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Asks providers which models they have, and how large their contexts are. */
public final class ModelDiscovery {
    private static final System.Logger LOG = System.getLogger(ModelDiscovery.class.getName());

    /** OpenRouter writes -1 for a price that varies. */
    private static final Pattern PER_TOKEN = Pattern.compile("\\d{1,6}(\\.\\d{1,30})?([eE]-\\d{1,2})?");

    /** A row of a provider's list. What it leaves out is null. */
    public record Model(
            String id,
            @Nullable Price price,
            @Nullable UsageLevel level,
            @Nullable Integer contextWindow) {}

    private ModelDiscovery() {}

    /** None if the provider does not say within a few seconds. */
    public static List<Model> modelsAt(Provider provider, ProviderClient client) {
        return client.get(provider, provider.endpoint(Protocol.Operation.LIST_MODELS, ""), Duration.ofSeconds(4))
                .path("data")
                .valueStream()
                .filter(row -> row.path("id").isString())
                .map(ModelDiscovery::model)
                .toList();
    }

    /** Asks llama.cpp servers, in the background, how large a context they were started with. */
    static void learnContextWindows(RoutesConfig config, ProviderClient client) {
        config.targets().values().stream()
                .filter(target -> target.client().discoverContext())
                .forEach(target -> Thread.startVirtualThread(() -> learn(target, client)));
    }

    private static void learn(ModelTarget target, ProviderClient client) {
        URI address = target.client().beside("/props?model=" + URLEncoder.encode(target.model(), UTF_8));
        int window = client.get(target.client(), address, Duration.ofSeconds(10))
                .at("/default_generation_settings/n_ctx")
                .asInt(0);
        if (window > 0) {
            target.discovered(window);
        } else {
            LOG.log(
                    System.Logger.Level.WARNING,
                    "target " + target.name() + ": " + target.vendor()
                            + " gave no context size at /props; set the target's context_window");
        }
    }

    private static Model model(JsonNode row) {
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
        return new Model(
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
