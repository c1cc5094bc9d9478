package dev.turnout.wire.internal.protocol.chat;

import dev.turnout.wire.StopReason;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.json.JsonFields;
import dev.turnout.wire.internal.protocol.openai.OpenAiUsage;
import dev.turnout.wire.internal.reply.codec.ReplyCodec;
import dev.turnout.wire.internal.reply.codec.ReplySink;
import dev.turnout.wire.internal.reply.codec.TooLargeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads Chat chunks. The reply is the first choice; further choices are only forwarded. */
final class ChatReplyDecoder implements ReplyCodec.Decoder {
    private static final int MAX_CHOICES = 128;
    static final JsonPointer TEXT = JsonPointer.compile("/choices/0/delta/content");

    private final ReplySink out;
    private final boolean wantsUsage;
    private final ChatContent content;
    private final Map<Integer, ObjectNode> finishes = new TreeMap<>();
    private @Nullable ObjectNode usageChunk;
    private StopReason stated = StopReason.END_TURN;
    private boolean finished;
    private String id = "";
    private boolean sawChoice;

    ChatReplyDecoder(ReplySink out, boolean wantsUsage) {
        this.out = out;
        this.wantsUsage = wantsUsage;
        this.content = new ChatContent(out);
    }

    @Override
    public void read(ObjectNode chunk) {
        List<ObjectNode> choices = JsonFields.objects(chunk, "choices");
        JsonNode usage = meter(chunk, choices);
        JsonNode failure = failure(chunk, choices);
        if (failure != null) {
            out.fail(failure);
            return;
        }
        // Azure opens with a chunk of filter results that has neither choices nor an id.
        if (choices.isEmpty() && !usage.isObject() && !sawChoice) {
            return;
        }
        stamp(chunk);
        chunk.putArray("choices").addAll(choices);
        choices.forEach(choice -> readChoice(choice, choices.size()));
        if (JsonFields.present(chunk.path("citations"))) {
            out.lost("citations");
        }
        // Some servers report running usage in every chunk. Clients expect it once, after the finish.
        if (usage.isObject()) {
            usageChunk = JsonFields.copy(chunk);
            usageChunk.set("usage", usage);
            usageChunk.putArray("choices");
            chunk.remove("usage");
        }
        // Only a client that asked for usage expects chunks without choices.
        if (!choices.isEmpty()) {
            forward(chunk, choices);
        } else if (wantsUsage && !usage.isObject()) {
            out.forward(chunk);
        }
    }

    @Override
    public JsonPointer textOfDelta() {
        return TEXT;
    }

    @Override
    public boolean holdsOnlyText(ObjectNode chunk) {
        return chunk.at(TEXT.head()).size() == 1
                && chunk.path("choices").size() == 1
                && Stream.of("usage", "finish_reason", "x_groq")
                        .flatMap(field -> chunk.findValues(field).stream())
                        .noneMatch(JsonFields::present);
    }

    private JsonNode meter(ObjectNode chunk, List<ObjectNode> choices) {
        JsonNode usage = chunk.path("usage");
        if (!usage.isObject()) {
            // Where Groq and Moonshot put it.
            usage = chunk.has("x_groq") || choices.isEmpty()
                    ? chunk.path("x_groq").path("usage")
                    : choices.getFirst().path("usage");
        }
        OpenAiUsage.read(out.meter(), usage, "prompt", "completion");
        out.meter().readTier(JsonFields.text(chunk, "service_tier"));
        out.meter().readModel(JsonFields.text(chunk, "model"));
        return usage;
    }

    private static @Nullable JsonNode failure(ObjectNode chunk, List<ObjectNode> choices) {
        if (JsonFields.present(chunk.path("error"))
                || JsonFields.text(chunk, "object").equals("error")) {
            return chunk;
        }
        for (ObjectNode choice : choices) {
            if (JsonFields.present(choice.path("error"))) {
                return choice;
            }
            String finish = FinishReasons.of(choice);
            if (FinishReasons.isFailure(finish)) {
                return Json.object().put("code", finish).put("message", "The provider stopped the reply: " + finish);
            }
        }
        return null;
    }

    private void stamp(ObjectNode chunk) {
        if (id.isEmpty()) {
            id = JsonFields.text(chunk, "id");
            id = id.isEmpty() ? out.identity().id(ChatProtocol.ID_PREFIX) : id;
        }
        chunk.put("id", id)
                .put("object", "chat.completion.chunk")
                .put("model", out.identity().model());
        JsonFields.fill(chunk, "created", out.identity().created());
    }

    private void readChoice(ObjectNode choice, int listed) {
        int index = Math.max(0, JsonFields.index(choice, "index"));
        if (Math.max(index + 1L, listed) > MAX_CHOICES) {
            throw new TooLargeException("the reply has more than " + MAX_CHOICES + " choices");
        }
        choice.put("index", index);
        ObjectNode delta = JsonFields.child(choice, "delta");
        String finish = FinishReasons.of(choice);
        if (finish.isEmpty()) {
            choice.putNull("finish_reason");
        }
        if (index > 0) {
            out.lost("further choices");
            return;
        }
        // Some servers omit the role and some repeat it. Clients need it once, and may join the copies.
        if (sawChoice) {
            delta.remove("role");
        } else {
            delta.put("role", "assistant");
        }
        sawChoice = true;
        content.read(delta);
        if (JsonFields.present(choice.path("logprobs"))) {
            out.lost("logprobs");
        }
        readFinish(choice, finish);
    }

    private void readFinish(ObjectNode choice, String finish) {
        // Some servers finish after each call and then go on, so only a finish that comes last shows a whole reply.
        finished = !finish.isEmpty() || (finished && !hasContent(choice));
        if (finish.isEmpty() || stated != StopReason.END_TURN) {
            choice.putNull("finish_reason");
            return;
        }
        StopReason meaning = FinishReasons.meaning(finish);
        stated = meaning != null ? meaning : out.unknownStop(finish);
        choice.put(
                "finish_reason", FinishReasons.isStandard(finish) ? finish : FinishReasons.spell(out.settle(stated)));
    }

    private static boolean hasContent(ObjectNode choice) {
        return choice.path("delta").valueStream().anyMatch(JsonFields::present)
                || JsonFields.present(choice.path("logprobs"));
    }

    /** Sends content at once but holds finish reasons back, since an error may still follow them. */
    private void forward(ObjectNode chunk, List<ObjectNode> choices) {
        boolean saysMore = false;
        for (ObjectNode choice : choices) {
            boolean finishing = choice.hasNonNull("finish_reason");
            boolean hasContent = hasContent(choice);
            if (finishing) {
                ObjectNode last = JsonFields.copy(choice);
                if (hasContent) {
                    last.putNull("logprobs").putObject("delta");
                }
                ObjectNode held = JsonFields.copy(chunk);
                held.putArray("choices").add(last);
                finishes.put(JsonFields.index(choice, "index"), held);
                choice.putNull("finish_reason");
            }
            saysMore |= hasContent || !finishing;
        }
        if (saysMore) {
            out.forward(chunk);
        }
    }

    @Override
    public void exhausted(boolean announced) {
        if (!announced && !finished) {
            return;
        }
        if (!sawChoice) {
            throw new WireException("the reply has no choices");
        }
        content.finish(delta -> out.forward(ChatProtocol.chunk(out.identity(), id, delta)));
        StopReason reason = content.refused() ? StopReason.REFUSAL : stated;
        finishes.putIfAbsent(0, ChatProtocol.finishChunk(out.identity(), id, out.settle(reason)));
        // Agents take "stop" for the end of their work, even after calls that they have yet to run.
        if (out.settle(reason) == StopReason.TOOL_CALLS) {
            finishes.computeIfPresent(0, (index, chunk) -> ChatProtocol.finishing(chunk, StopReason.TOOL_CALLS));
        }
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
}
