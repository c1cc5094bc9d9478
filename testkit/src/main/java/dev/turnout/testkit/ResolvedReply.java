package dev.turnout.testkit;

import dev.turnout.testkit.FakeReply.Stop;
import java.util.List;
import java.util.Objects;
import tools.jackson.databind.node.ObjectNode;

/** A reply to one request, with its defaults filled in. {@code serial} keeps its ids apart from all others. */
record ResolvedReply(ReceivedRequest request, FakeReply reply, long serial) {
    /** Fixed, so that the same script gives the same bytes. */
    static final long CREATED = 1_790_000_000L;

    String model() {
        return Objects.requireNonNullElse(reply.model, request.model());
    }

    String text() {
        return String.join("", reply.deltas).repeat(reply.repeats);
    }

    Stop stop() {
        return Objects.requireNonNullElse(reply.stop, reply.calls.isEmpty() ? Stop.END : Stop.TOOL_USE);
    }

    String callId(String prefix, int index) {
        return Objects.requireNonNullElse(reply.calls.get(index).id(), prefix + serial + "x" + index);
    }

    FakeUsage usage() {
        if (reply.usage != null) {
            return reply.usage;
        }
        long characters = reply.deltas.stream().mapToLong(String::length).sum() * reply.repeats
                + reply.calls.stream().mapToLong(c -> c.arguments().length()).sum();
        long reasoning = reply.reasoning == null ? 0 : Math.ceilDiv(reply.reasoning.length(), 4);
        return new FakeUsage(request.estimatedTokens(), 0, 0, 0, Math.ceilDiv(characters, 4) + reasoning, reasoning);
    }

    /** Adds the usage, and with it the cost, unless the reply reports none. */
    ObjectNode withUsage(ObjectNode parent, ObjectNode usage) {
        if (reply.cost != null) {
            usage.put("cost", reply.cost);
        }
        return reply.reportsUsage ? parent.set("usage", usage) : parent;
    }

    /** OpenAI's two APIs count alike, under different names. */
    ObjectNode withOpenAiUsage(ObjectNode parent, String input, String output) {
        FakeUsage usage = usage();
        ObjectNode cache = Json.object("cached_tokens", usage.cacheRead());
        cache.put("cache_write_tokens", usage.cacheWrite() + usage.cacheWrite1h());
        ObjectNode counts = Json.object(input, usage.prompt(), output, usage.output());
        counts.put("total_tokens", usage.prompt() + usage.output());
        counts.set(input + "_details", cache);
        counts.set(output + "_details", Json.object("reasoning_tokens", usage.reasoning()));
        return withUsage(parent, counts);
    }

    static List<String> halves(String text) {
        int middle = text.offsetByCodePoints(0, text.codePointCount(0, text.length()) / 2);
        return List.of(text.substring(0, middle), text.substring(middle));
    }
}
