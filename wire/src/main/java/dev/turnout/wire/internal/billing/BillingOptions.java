package dev.turnout.wire.internal.billing;

import dev.turnout.wire.Format;
import dev.turnout.wire.internal.request.json.Node;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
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

    /** The fields with which OpenAI, xAI, OpenRouter and Alibaba turn on search in Chat. */
    private static final List<String> CHAT_SEARCH =
            List.of("web_search_options", "search_parameters", "plugins", "enable_search");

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
    public static BillingOptions of(Format format, Node body) {
        List<Node> tools = elements(body.get("tools"));
        return new BillingOptions(
                tier(body),
                body.textOrNull("inference_geo"),
                fallbacks(body),
                tools.stream()
                        .filter(tool -> tool.type().startsWith("advisor_"))
                        .map(tool -> new OtherModel(tool.text("model"), maxTokens(tool), ServiceTiers.NORMAL))
                        .toList(),
                items(format, body, tools),
                unmetered(format, body, tools),
                ToolLimit.in(format, body));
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
        for (Node entry : elements(body.get("fallbacks"))) {
            models.add(new OtherModel(entry.text("model"), maxTokens(entry), ServiceTiers.of(entry.text("speed"))));
        }
        for (Node name : elements(body.get("models"))) {
            if (name.isString()) {
                models.add(new OtherModel(name.text(), null, null));
            }
        }
        return models;
    }

    static Set<BilledItem> billedTools(List<Node> tools) {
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

    private static Set<BilledItem> items(Format format, Node body, List<Node> tools) {
        Set<BilledItem> items = billedTools(tools);
        if (format == Format.OPENAI_CHAT
                && elements(body.get("messages")).stream()
                        .flatMap(message -> elements(message.get("content")).stream())
                        .anyMatch(part -> part.type().equals("input_audio"))) {
            items.add(BilledItem.AUDIO_INPUT);
        }
        return items;
    }

    private static List<String> unmetered(Format format, Node body, List<Node> tools) {
        List<String> features = new ArrayList<>();
        if (format == Format.OPENAI_CHAT) {
            CHAT_SEARCH.stream().filter(field -> isOn(body.get(field))).forEach(features::add);
            if (tools.stream()
                    .anyMatch(tool -> !Set.of("", "function", "custom").contains(tool.type()))) {
                features.add("provider_tool");
            }
        }
        if (body.get("background_options").text("completion_window").endsWith("h")) {
            features.add("completion_window");
        }
        return features;
    }

    private static boolean isOn(Node field) {
        return field.isTrue() || field.isObject() || !elements(field).isEmpty();
    }

    private static @Nullable Integer maxTokens(Node entry) {
        Node limit = entry.get("max_tokens");
        return limit.isNumber() ? Integer.valueOf((int) limit.number()) : null;
    }

    private static List<Node> elements(Node list) {
        return list.isArray() ? list.elements() : List.of();
    }
}
