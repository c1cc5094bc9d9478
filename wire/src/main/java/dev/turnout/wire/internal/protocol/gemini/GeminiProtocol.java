package dev.turnout.wire.internal.protocol.gemini;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.wire.Format;
import dev.turnout.wire.internal.ReplyShape;
import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.protocol.Protocol;
import dev.turnout.wire.internal.reply.codec.ReplyCodec;
import dev.turnout.wire.internal.reply.codec.ReplySink;
import dev.turnout.wire.internal.request.codec.Recipient;
import dev.turnout.wire.internal.request.codec.RequestBody;
import dev.turnout.wire.internal.request.codec.RequestEncoder;
import dev.turnout.wire.internal.request.codec.ToolNames;
import java.net.URLEncoder;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Gemini's {@code generateContent}. */
public final class GeminiProtocol implements Protocol {
    static final String SIGNATURE = "thoughtSignature";

    private static final KeyHeader KEY = new KeyHeader("x-goog-api-key", "", "Google", Set.of("x-goog-api-key"));

    @Override
    public Format format() {
        return Format.GEMINI;
    }

    @Override
    public @Nullable String path(Operation operation, String basePath, String model) {
        String models = (basePath.matches(".*/v\\d\\w*(/.*)?") ? basePath : basePath + "/v1beta") + "/models";
        String named = models + "/" + URLEncoder.encode(model.replaceFirst("^models/", ""), UTF_8);
        return switch (operation) {
            case GENERATE -> named + ":generateContent";
            case STREAM -> named + ":streamGenerateContent?alt=sse";
            case LIST_MODELS -> models;
            case COUNT_TOKENS, COMPACT -> null;
        };
    }

    @Override
    public KeyHeader keyHeader() {
        return KEY;
    }

    @Override
    public RequestEncoder requestEncoder(Recipient target, ToolNames names) {
        return new GeminiRequestEncoder(target, names);
    }

    @Override
    public RequestBody requestBody(Node root, Recipient target) {
        return new GeminiRequestBody(root, target);
    }

    @Override
    public List<String> signatureTexts(Node signature) {
        return signature.hasText() ? List.of(signature.text()) : signature.findTexts(Set.of(SIGNATURE));
    }

    /** A whole reply has the form of one event. */
    @Override
    public List<ObjectNode> events(ObjectNode body) {
        return List.of(body);
    }

    @Override
    public ReplyCodec.Decoder replyDecoder(ReplySink sink, ReplyShape client) {
        return new GeminiReplyDecoder(sink);
    }
}
