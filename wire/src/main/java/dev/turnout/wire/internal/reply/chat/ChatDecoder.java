package dev.turnout.wire.internal.reply.chat;

import dev.turnout.wire.StopReason;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.reply.event.Decoding;
import dev.turnout.wire.internal.reply.event.Dialect;
import dev.turnout.wire.internal.reply.event.Nodes;
import dev.turnout.wire.internal.reply.event.OverLimit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads Chat chunks. The reply is the first choice; further choices are only forwarded. */
final class ChatDecoder implements Dialect.Decoder {
    private static final int MAX_CHOICES = 128;
    private static final Set<String> STANDARD_FINISHES =
            Set.of("stop", "length", "tool_calls", "content_filter", "function_call");
    private static final Map<String, StopReason> ABNORMAL_FINISHES = Map.of(
            "length", StopReason.LENGTH,
            "max_tokens", StopReason.LENGTH,
            "model_length", StopReason.LENGTH,
            "model_context_window_exceeded", StopReason.LENGTH,
            "content_filter", StopReason.REFUSAL,
            "refusal", StopReason.REFUSAL,
            "sensitive", StopReason.REFUSAL,
            "safety", StopReason.REFUSAL,
            "recitation", StopReason.REFUSAL,
            "prohibited_content", StopReason.REFUSAL);
    private static final Set<String> FAILED_FINISHES =
            Set.of("error", "abort", "network_error", "insufficient_system_resource", "malformed_function_call");

    private final Decoding out;
    private final boolean wantsUsage;
    private final ChatContent content;
    private final Map<Integer, ObjectNode> finishes = new TreeMap<>();
    private @Nullable ObjectNode usageChunk;
    private @Nullable StopReason stated;
    private String id = "";
    private boolean sawChoice;

    ChatDecoder(Decoding out, boolean wantsUsage) {
        this.out = out;
        this.wantsUsage = wantsUsage;
        this.content = new ChatContent(out);
    }

    @Override
    public void read(ObjectNode chunk) {
        List<ObjectNode> choices = Nodes.objects(chunk, "choices");
        JsonNode usage = meter(chunk, choices);
        JsonNode failure = failure(chunk, choices);
        if (failure != null) {
            out.fail(failure);
            return;
        }
        // Azure opens with a chunk of filter results that has no id and no choices, which clients index into.
        if (choices.isEmpty() && !usage.isObject()) {
            return;
        }
        stamp(chunk);
        chunk.putArray("choices").addAll(choices);
        choices.forEach(this::readChoice);
        if (Nodes.present(chunk.path("citations"))) {
            out.lost("citations");
        }
        // Clients add up the usage of every chunk, and the Java SDK accepts none before the finish.
        if (usage.isObject()) {
            usageChunk = Nodes.copy(chunk);
            usageChunk.set("usage", usage);
            usageChunk.putArray("choices");
            chunk.remove("usage");
        }
        forward(chunk, choices);
    }

    private JsonNode meter(ObjectNode chunk, List<ObjectNode> choices) {
        JsonNode usage = chunk.path("usage");
        if (!usage.isObject()) {
            // Where Groq and Moonshot put it.
            usage = chunk.has("x_groq") || choices.isEmpty()
                    ? chunk.path("x_groq").path("usage")
                    : choices.getFirst().path("usage");
        }
        out.meter().readOpenAi(usage, "prompt", "completion");
        out.meter().readTier(Nodes.text(chunk, "service_tier"));
        return usage;
    }

    private static @Nullable JsonNode failure(ObjectNode chunk, List<ObjectNode> choices) {
        if (Nodes.present(chunk.path("error")) || Nodes.text(chunk, "object").equals("error")) {
            return chunk;
        }
        for (ObjectNode choice : choices) {
            if (Nodes.present(choice.path("error"))) {
                return choice;
            }
            String finish = finishOf(choice);
            if (FAILED_FINISHES.contains(finish)) {
                return Json.object().put("code", finish).put("message", "The provider stopped the reply: " + finish);
            }
        }
        return null;
    }

    private void stamp(ObjectNode chunk) {
        if (id.isEmpty()) {
            id = Nodes.text(chunk, "id");
            id = id.isEmpty() ? out.identity().id(ChatDialect.ID_PREFIX) : id;
        }
        chunk.put("id", id)
                .put("object", "chat.completion.chunk")
                .put("model", out.identity().model());
        Nodes.fill(chunk, "created", out.identity().created());
    }

    private void readChoice(ObjectNode choice) {
        int index = Math.max(0, Nodes.index(choice, "index"));
        if (index >= MAX_CHOICES) {
            throw new OverLimit("the reply has more than " + MAX_CHOICES + " choices");
        }
        choice.put("index", index);
        ObjectNode delta = Nodes.child(choice, "delta");
        String finish = finishOf(choice);
        if (finish.isEmpty()) {
            choice.putNull("finish_reason");
        }
        if (index > 0) {
            out.lost("further choices");
            return;
        }
        // Some servers repeat the role, and the Java SDK then joins the copies.
        if (sawChoice) {
            delta.remove("role");
        } else {
            delta.put("role", "assistant");
        }
        sawChoice = true;
        content.read(delta);
        if (Nodes.present(choice.path("logprobs"))) {
            out.lost("logprobs");
        }
        if (!finish.isEmpty() && (stated == null || stated == StopReason.END_TURN)) {
            stated = ABNORMAL_FINISHES.getOrDefault(finish, StopReason.END_TURN);
            if (!STANDARD_FINISHES.contains(finish)) {
                choice.put("finish_reason", ChatDialect.finishReason(out.settle(stated)));
            }
        } else {
            choice.putNull("finish_reason");
        }
    }

    /** Sends content at once but holds finish reasons back, since an error may still follow them. */
    private void forward(ObjectNode chunk, List<ObjectNode> choices) {
        boolean saysMore = false;
        for (ObjectNode choice : choices) {
            boolean finished = choice.hasNonNull("finish_reason");
            boolean hasContent = choice.path("delta").valueStream().anyMatch(Nodes::present)
                    || Nodes.present(choice.path("logprobs"));
            if (finished) {
                ObjectNode last = Nodes.copy(choice);
                if (hasContent) {
                    last.putNull("logprobs").putObject("delta");
                }
                ObjectNode held = Nodes.copy(chunk);
                held.putArray("choices").add(last);
                finishes.put(Nodes.index(choice, "index"), held);
                choice.putNull("finish_reason");
            }
            saysMore |= hasContent || !finished;
        }
        if (saysMore) {
            out.forward(chunk);
        }
    }

    @Override
    public void exhausted(boolean announced) {
        if (!announced && stated == null) {
            return;
        }
        if (!sawChoice) {
            throw new WireException("the reply has no choices");
        }
        content.finish(delta -> out.forward(ChatDialect.chunk(out.identity(), id, delta)));
        StopReason reason = content.refused() ? StopReason.REFUSAL : stated == null ? StopReason.END_TURN : stated;
        finishes.putIfAbsent(0, ChatDialect.finishChunk(out.identity(), id, out.settle(reason)));
        out.stop(reason);
    }

    @Override
    public String responseId() {
        return id;
    }

    @Override
    public List<ObjectNode> closing() {
        List<ObjectNode> closing = new ArrayList<>(finishes.values());
        if (wantsUsage && usageChunk != null) {
            closing.add(usageChunk);
        }
        return closing;
    }

    private static String finishOf(ObjectNode choice) {
        return Nodes.text(choice, "finish_reason").toLowerCase(Locale.ROOT);
    }
}
