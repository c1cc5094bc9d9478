package dev.turnout.testkit;

import static dev.turnout.testkit.Json.list;
import static dev.turnout.testkit.Json.string;
import static dev.turnout.testkit.Json.type;
import static dev.turnout.testkit.RuleViolation.unless;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** What Anthropic's Messages refuses in a request's headers, settings and tools. */
final class MessagesRules {
    private static final Pattern TOOL_NAME = Pattern.compile("^[a-zA-Z0-9_-]{1,128}$");
    private static final Set<String> EFFORTS = Set.of("low", "medium", "high", "xhigh", "max");
    private static final int MIN_BUDGET = 1024;
    private static final int MAX_MARKERS = 4;

    private MessagesRules() {}

    static void check(ReceivedRequest request) {
        if (request.header("x-api-key") == null && request.header("authorization") == null) {
            throw new RuleViolation(401, "x-api-key header is required", null);
        }
        unless(request.header("anthropic-version") != null, "anthropic-version: header is required");
        JsonNode body = request.json();
        onlyKnown(body, "", request.endpoint.name(), request.header("anthropic-beta") == null ? "" : "beta");
        unless(body.hasNonNull("model"), "model: Field required");
        unless(
                !request.endpoint.generates() || body.path("max_tokens").isIntegralNumber(),
                "max_tokens: Field required");
        unless(body.path("temperature").doubleValue(0) <= 1, "temperature: range: 0..1");
        unless(
                EFFORTS.contains(body.at("/output_config/effort").stringValue("high")),
                "output_config.effort: Input should be 'low', 'medium', 'high', 'xhigh' or 'max'");
        onlyKnown(body.path("metadata"), "metadata.", "metadata");
        tools(list(body.path("tools")));
        toolChoice(request, body.path("tool_choice"));
        thinking(body);
        cacheMarkers(body);
        new MessageListRules(request).check();
    }

    static void onlyKnown(JsonNode object, String prefix, String... kinds) {
        Fields.unknown(object, kinds)
                .ifPresent(name -> unless(false, prefix + name + ": Extra inputs are not permitted"));
    }

    private static void tools(List<JsonNode> tools) {
        Set<String> names = new HashSet<>();
        for (int i = 0; i < tools.size(); i++) {
            JsonNode tool = tools.get(i);
            String type = tool.path("type").stringValue("custom");
            if (!type.equals("custom")) {
                // Anthropic's own tools carry a date in their type.
                unless(
                        type.matches("\\w+_\\d{8}|mcp_toolset|tool_search_tool_\\w+"),
                        "tools." + i + ": Input tag '" + type + "' found using 'type' does not match any of the"
                                + " expected tags");
                continue;
            }
            String prefix = "tools." + i + ".custom.";
            onlyKnown(tool, prefix, "tool");
            unless(
                    TOOL_NAME.matcher(string(tool, "name")).matches(),
                    prefix + "name: String should match pattern '" + TOOL_NAME + "'");
            unless(names.add(string(tool, "name")), "tools: Tool names must be unique.");
            JsonNode schema = tool.path("input_schema");
            unless(schema.isObject(), prefix + "input_schema: Field required");
            unless(type(schema).equals("object"), prefix + "input_schema.type: Input should be 'object'");
            unless(
                    !schema.has("oneOf") && !schema.has("allOf") && !schema.has("anyOf"),
                    prefix + "input_schema: input_schema does not support oneOf, allOf, or anyOf at the top level");
        }
    }

    private static void toolChoice(ReceivedRequest request, JsonNode choice) {
        if (choice.isMissingNode()) {
            return;
        }
        String kind = "tool_choice." + type(choice);
        unless(Fields.lists(kind), "tool_choice: Input should be an object of type 'auto', 'any', 'tool' or 'none'");
        onlyKnown(choice, kind + ".", kind);
        String name = string(choice, "name");
        unless(
                !type(choice).equals("tool") || request.toolNames().contains(name),
                "Tool '" + name + "' not found in provided tools");
        unless(
                !type(choice).equals("any") || !request.toolNames().isEmpty(),
                "tool_choice.any may only be specified while providing tools");
    }

    private static void thinking(JsonNode body) {
        String type = type(body.path("thinking"));
        if (type.equals("enabled") || type.equals("adaptive")) {
            unless(
                    body.path("temperature").doubleValue(1) == 1,
                    "`temperature` may only be set to 1 when thinking is enabled.");
            unless(!body.hasNonNull("top_k"), "`top_k` must be unset when thinking is enabled.");
        } else {
            unless(
                    list(body.at("/context_management/edits")).stream()
                            .noneMatch(e -> type(e).startsWith("clear_thinking")),
                    "`clear_thinking_20251015` strategy requires `thinking` to be enabled or adaptive");
        }
        if (type.equals("enabled")) {
            long budget = body.at("/thinking/budget_tokens").longValue(0);
            unless(
                    budget >= MIN_BUDGET,
                    "thinking.enabled.budget_tokens: Input should be greater than or equal to " + MIN_BUDGET);
            unless(
                    body.path("max_tokens").longValue(Long.MAX_VALUE) > budget,
                    "`max_tokens` must be greater than `thinking.budget_tokens`.");
            unless(
                    !Set.of("any", "tool").contains(type(body.path("tool_choice"))),
                    "Thinking may not be enabled when tool_choice forces tool use.");
        }
    }

    private static void cacheMarkers(JsonNode body) {
        List<JsonNode> markers = new ArrayList<>();
        for (String section : List.of("tools", "system", "messages")) {
            collectMarkers(body.path(section), markers);
        }
        unless(
                markers.size() <= MAX_MARKERS,
                "A maximum of 4 blocks with cache_control may be provided. Found " + markers.size() + ".");
        boolean afterShort = false;
        for (JsonNode marker : markers) {
            boolean isLong = string(marker, "ttl").equals("1h");
            unless(
                    !(isLong && afterShort),
                    "a ttl='1h' cache_control block must not come after a ttl='5m' cache_control block.");
            afterShort |= !isLong;
        }
    }

    private static void collectMarkers(JsonNode blocks, List<JsonNode> markers) {
        for (JsonNode block : list(blocks)) {
            collectMarkers(block.path("content"), markers);
            if (block.hasNonNull("cache_control")) {
                markers.add(block.path("cache_control"));
            }
        }
    }
}
