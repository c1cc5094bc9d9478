package dev.turnout.wire.internal.billing;

import dev.turnout.wire.internal.json.Node;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a request asks for that can change its price.
 *
 * @param tier one of {@link ServiceTiers}, or null if the request leaves it to the provider
 * @param region where it must run, or null if the request leaves that to the provider
 * @param fallbacks the models that the provider may try after the first
 * @param advisors the models that the first may consult
 * @param items the provider's tools that it declares, and audio if it holds any
 * @param unmetered the paid features that it asks for and whose use no reply counts
 */
public record BillingOptions(
        @Nullable String tier,
        @Nullable String region,
        List<OtherModel> fallbacks,
        List<OtherModel> advisors,
        Set<BilledItem> items,
        List<String> unmetered,
        List<ToolLimit> toolLimits) {
    public static final BillingOptions NONE =
            new BillingOptions(null, null, List.of(), List.of(), Set.of(), List.of(), List.of());

    /** By the start of a tool's type, which may go on with a version. */
    private static final Map<String, BilledItem> TOOLS = Map.of(
            "web_search", BilledItem.WEB_SEARCH,
            "file_search", BilledItem.FILE_SEARCH,
            "x_search", BilledItem.SOCIAL_SEARCH,
            "code_execution", BilledItem.CODE_EXECUTION,
            "code_interpreter", BilledItem.CODE_EXECUTION,
            "image_generation", BilledItem.IMAGE_GENERATION);

    /**
     * Another model that may run within the same request.
     *
     * @param model null if the provider chooses it
     * @param tier null for the request's own
     */
    public record OtherModel(
            @Nullable String model,
            @Nullable Integer maxTokens,
            @Nullable String tier) {}

    /** Reads a body as it is sent. */
    public static BillingOptions of(Node body, List<ToolLimit> toolLimits) {
        List<Node> tools = body.get("tools").elements();
        return new BillingOptions(
                tier(body),
                body.textOrNull("inference_geo"),
                fallbacks(body),
                tools.stream()
                        .filter(tool -> tool.type().startsWith("advisor_"))
                        .map(tool -> new OtherModel(tool.text("model"), maxTokens(tool), ServiceTiers.NORMAL))
                        .toList(),
                billedTools(tools),
                body.get("background_options").text("completion_window").endsWith("h")
                        ? List.of("completion_window")
                        : List.of(),
                toolLimits);
    }

    /** These options with audio in the prompt, if there is any, and further unmetered features. */
    public BillingOptions with(boolean audio, List<String> features) {
        Set<BilledItem> all = new TreeSet<>(items);
        all.addAll(audio ? Set.of(BilledItem.AUDIO_INPUT) : Set.of());
        return new BillingOptions(
                tier,
                region,
                fallbacks,
                advisors,
                all,
                Stream.concat(features.stream(), unmetered.stream()).toList(),
                toolLimits);
    }

    private static @Nullable String tier(Node body) {
        String speed = ServiceTiers.of(body.text("speed"));
        return speed == null ? ServiceTiers.of(body.text("service_tier")) : speed;
    }

    private static List<OtherModel> fallbacks(Node body) {
        if (body.get("fallbacks").isString()) {
            return List.of(new OtherModel(null, null, null));
        }
        List<OtherModel> models = new ArrayList<>();
        for (Node entry : body.get("fallbacks").elements()) {
            models.add(new OtherModel(entry.text("model"), maxTokens(entry), ServiceTiers.of(entry.text("speed"))));
        }
        for (Node name : body.get("models").elements()) {
            if (name.isString()) {
                models.add(new OtherModel(name.text(), null, null));
            }
        }
        return models;
    }

    public static Set<BilledItem> billedTools(List<Node> tools) {
        Set<BilledItem> items = EnumSet.noneOf(BilledItem.class);
        for (Node tool : tools) {
            String type = tool.type();
            TOOLS.forEach((start, item) -> {
                if (type.startsWith(start)) {
                    items.add(item);
                }
            });
            if (type.equals("shell") && tool.get("environment").type().startsWith("container")) {
                items.add(BilledItem.CODE_EXECUTION);
            }
        }
        return items;
    }

    private static @Nullable Integer maxTokens(Node entry) {
        Node limit = entry.get("max_tokens");
        return limit.isNumber() ? Integer.valueOf((int) limit.number()) : null;
    }
}
