package dev.turnout.wire.internal.protocol.gemini;

import dev.turnout.wire.Format;
import dev.turnout.wire.Part;
import dev.turnout.wire.StopReason;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.json.JsonFields;
import dev.turnout.wire.internal.reply.codec.Block;
import dev.turnout.wire.internal.reply.codec.ReplyCodec;
import dev.turnout.wire.internal.reply.codec.ReplySink;
import dev.turnout.wire.internal.reply.codec.UsageMeter;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads Gemini's events. Each holds further parts of the first candidate, and the usage so far. */
final class GeminiReplyDecoder implements ReplyCodec.Decoder {
    private static final int NONE = -1;
    private static final Pattern REFUSAL =
            Pattern.compile(".*(SAFETY|RECITATION|PROHIBITED_CONTENT|BLOCKLIST|SPII|MODEL_ARMOR)|LANGUAGE");
    private static final Pattern FAILURE =
            Pattern.compile("MALFORMED_.*|.*_TOOL_CALLS?|MISSING_THOUGHT_SIGNATURE|OTHER");

    private final ReplySink out;
    private int open = NONE;
    private boolean openIsThought;
    private @Nullable StopReason reason;

    GeminiReplyDecoder(ReplySink out) {
        this.out = out;
    }

    @Override
    public void read(ObjectNode event) {
        meter(event);
        JsonNode candidate = event.path("candidates").path(0);
        String finish = JsonFields.text(candidate, "finishReason");
        if (JsonFields.present(event.path("error"))) {
            out.fail(event);
            return;
        }
        if (FAILURE.matcher(finish).matches()) {
            out.fail(Json.object().put("code", finish).put("message", "The provider stopped the reply: " + finish));
            return;
        }
        JsonFields.objects(candidate.path("content"), "parts").forEach(this::readPart);
        if (candidate.has("groundingMetadata") || candidate.has("citationMetadata")) {
            out.lost("citations");
        }
        if (event.path("promptFeedback").has("blockReason")
                || REFUSAL.matcher(finish).matches()) {
            reason = StopReason.REFUSAL;
        } else if (!finish.isEmpty()) {
            reason = finish.equals("STOP")
                    ? StopReason.END_TURN
                    : finish.equals("MAX_TOKENS") ? StopReason.LENGTH : out.unknownStop(finish);
        }
    }

    /** There is no last event, and the final usage may come after the reason. */
    @Override
    public void exhausted(boolean announced) {
        if (reason != null) {
            out.stop(reason);
        } else if (announced) {
            throw new WireException("the reply has no finishReason");
        }
    }

    private void readPart(ObjectNode part) {
        Part.Signature signature = JsonFields.text(part, GeminiProtocol.SIGNATURE)
                        .isEmpty()
                ? null
                : new Part.Signature(
                        Format.GEMINI,
                        JsonFields.copy(part).retain(GeminiProtocol.SIGNATURE).toString());
        if (part.path("functionCall") instanceof ObjectNode call) {
            endText();
            out.track();
            out.whole(
                    out.call(JsonFields.text(call, "id"), out.tool(JsonFields.text(call, "name"))),
                    call.path("args").isObject() ? call.path("args").toString() : "{}",
                    signature);
            return;
        }
        if (part.has("text")) {
            addText(JsonFields.text(part, "text"), part.path("thought").booleanValue(false));
        } else if (part.size() > (signature == null ? 0 : 1)) {
            out.lost("a part that is neither text nor a call");
        }
        if (signature != null) {
            out.keep(signature.json());
            out.keepState(signature);
        }
    }

    private void addText(String text, boolean thought) {
        if (text.isEmpty()) {
            return;
        }
        if (open == NONE || openIsThought != thought) {
            endText();
            out.track();
            open = out.start(thought ? new Block.Reasoning(false) : new Block.Text());
            openIsThought = thought;
        }
        out.delta(open, text);
    }

    private void endText() {
        if (open != NONE) {
            out.end(open);
            open = NONE;
        }
    }

    /** The prompt's count includes what was cached. Thoughts are billed as output, but counted apart. */
    private void meter(ObjectNode event) {
        JsonNode counts = event.path("usageMetadata");
        long prompt =
                UsageMeter.count(counts, "promptTokenCount") + UsageMeter.count(counts, "toolUsePromptTokenCount");
        long cached = Math.min(prompt, UsageMeter.count(counts, "cachedContentTokenCount"));
        long thoughts = UsageMeter.count(counts, "thoughtsTokenCount");
        out.meter()
                .report(new Usage(
                        prompt - cached,
                        cached,
                        0,
                        0,
                        UsageMeter.count(counts, "candidatesTokenCount") + thoughts,
                        thoughts));
        out.meter().readModel(JsonFields.text(event, "modelVersion"));
        out.meter().readTier(JsonFields.text(counts, "serviceTier"));
    }
}
