package dev.turnout.wire.internal.billing;

import dev.turnout.wire.Format;
import dev.turnout.wire.internal.request.json.Node;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * How often a provider may run one of its own tools, where its API takes such a limit: {@code max_uses} on a tool of
 * Messages, and {@code max_tool_calls} for all the tools of Responses.
 *
 * @param items what one use may be billed as
 * @param advisor whether each use runs another model
 * @param uses the request's own limit, or else the one that it is given when its cost needs a bound
 */
public record ToolLimit(Set<BilledItem> items, boolean advisor, int uses) {
    private static final int DEFAULT_USES = 30;
    private static final int DEFAULT_ADVISOR_USES = 3;
    private static final int MOST_USES = 1000;

    private record Place(Node holder, String field, ToolLimit limit) {
        static Place of(Node holder, String field, Set<BilledItem> items, boolean advisor) {
            Node own = holder.get(field);
            int uses = own.isNumber()
                    ? (int) Math.clamp(own.number(), 0, MOST_USES)
                    : advisor ? DEFAULT_ADVISOR_USES : DEFAULT_USES;
            return new Place(holder, field, new ToolLimit(items, advisor, uses));
        }
    }

    static List<ToolLimit> in(Format format, Node body) {
        return places(format, body).stream().map(Place::limit).toList();
    }

    /** Writes each limit into the body, at no more than {@code most}. */
    public static void cap(Format format, Node body, int most, List<String> omitted, Consumer<String> changes) {
        for (Place place : places(format, body)) {
            int uses = Math.min(place.limit.uses, most);
            if (place.holder.get(place.field).number() != uses && !omitted.contains(place.field)) {
                place.holder.put(place.field, uses);
                changes.accept("set " + place.field + " to " + uses
                        + ": the spending limit needs a bound on the provider's tools");
            }
        }
    }

    private static List<Place> places(Format format, Node body) {
        List<Node> tools = body.get("tools").elements();
        return switch (format) {
            case OPENAI_CHAT -> List.of();
            case OPENAI_RESPONSES -> {
                Set<BilledItem> items = BillingOptions.billedTools(tools);
                yield items.isEmpty() ? List.of() : List.of(Place.of(body, "max_tool_calls", items, false));
            }
            case ANTHROPIC_MESSAGES ->
                tools.stream()
                        .filter(tool -> Stream.of("web_search_", "web_fetch_", "advisor_")
                                .anyMatch(tool.type()::startsWith))
                        .map(tool -> Place.of(
                                tool,
                                "max_uses",
                                BillingOptions.billedTools(List.of(tool)),
                                tool.type().startsWith("advisor_")))
                        .toList();
        };
    }
}
