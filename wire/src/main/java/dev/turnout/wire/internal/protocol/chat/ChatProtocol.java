package dev.turnout.wire.internal.protocol.chat;

import dev.turnout.wire.Format;
import dev.turnout.wire.StopReason;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.ReplyShape;
import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.json.JsonFields;
import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.protocol.openai.OpenAiProtocol;
import dev.turnout.wire.internal.reply.codec.ReplyCodec;
import dev.turnout.wire.internal.reply.codec.ReplyIdentity;
import dev.turnout.wire.internal.reply.codec.ReplySink;
import dev.turnout.wire.internal.request.codec.Recipient;
import dev.turnout.wire.internal.request.codec.RequestBody;
import dev.turnout.wire.internal.request.codec.RequestDecoder;
import dev.turnout.wire.internal.request.codec.RequestEncoder;
import dev.turnout.wire.internal.request.codec.ToolNames;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** OpenAI Chat Completions. */
public final class ChatProtocol extends OpenAiProtocol {
    static final String ID_PREFIX = "chatcmpl_";

    @Override
    public Format format() {
        return Format.OPENAI_CHAT;
    }

    @Override
    public @Nullable String path(Operation operation, String basePath, String model) {
        return switch (operation) {
            case GENERATE, STREAM -> basePath + "/chat/completions";
            case LIST_MODELS -> basePath + "/models";
            case COUNT_TOKENS, COMPACT -> null;
        };
    }

    @Override
    public RequestDecoder requestDecoder(Node body) {
        return new ChatRequestDecoder(body);
    }

    @Override
    public RequestEncoder requestEncoder(Recipient target, ToolNames names) {
        return new ChatRequestEncoder(target, names);
    }

    @Override
    public RequestBody requestBody(Node root, Recipient target) {
        return new ChatRequestBody(root, target);
    }

    @Override
    public List<String> signatureTexts(Node signature) {
        return signature.hasText()
                ? List.of(signature.text())
                : signature.findTexts(Set.of("signature", "data", "encrypted_content", "thought_signature"));
    }

    @Override
    public List<ObjectNode> events(ObjectNode body) {
        for (ObjectNode choice : JsonFields.objects(body, "choices")) {
            if (!(choice.remove("message") instanceof ObjectNode message)) {
                if (JsonFields.present(choice.path("error")) || JsonFields.present(body.path("error"))) {
                    continue;
                }
                throw new WireException("a choice has no message");
            }
            int index = 0;
            for (ObjectNode call : JsonFields.objects(message, "tool_calls")) {
                call.put("index", index++);
            }
            choice.set("delta", message);
        }
        return List.of(body);
    }

    @Override
    public ReplyCodec.Decoder replyDecoder(ReplySink sink, ReplyShape client) {
        return new ChatReplyDecoder(sink, wantsUsage(client));
    }

    @Override
    public ReplyCodec.Encoder replyEncoder(ReplyIdentity identity, ReplyShape client, Consumer<ObjectNode> out) {
        return new ChatReplyEncoder(identity, wantsUsage(client), out);
    }

    @Override
    public ReplyCodec.Assembler replyAssembler() {
        return new ChatReplyAssembler();
    }

    @Override
    public ReplyCodec.Framing framing(ReplyIdentity identity) {
        return new ReplyCodec.Framing() {
            private String id = "";

            @Override
            public void follow(ObjectNode chunk) {
                id = JsonFields.text(chunk, "id");
            }

            @Override
            public @Nullable String label(ObjectNode event, int sequence) {
                return null;
            }

            @Override
            public String trailer() {
                return "data: [DONE]\n\n";
            }

            @Override
            public ObjectNode keepAlive(boolean begun) {
                return chunk(identity, id.isEmpty() ? identity.id(ID_PREFIX) : id, Json.object());
            }
        };
    }

    /** A chunk of the first choice. */
    static ObjectNode chunk(ReplyIdentity identity, String id, ObjectNode delta) {
        ObjectNode chunk = Json.object()
                .put("id", id)
                .put("object", "chat.completion.chunk")
                .put("created", identity.created())
                .put("model", identity.model());
        ObjectNode choice = chunk.putArray("choices").addObject().put("index", 0);
        choice.set("delta", delta);
        choice.putNull("logprobs").putNull("finish_reason");
        return chunk;
    }

    static ObjectNode finishChunk(ReplyIdentity identity, String id, StopReason reason) {
        return finishing(chunk(identity, id, Json.object()), reason);
    }

    static ObjectNode finishing(ObjectNode chunk, StopReason reason) {
        JsonFields.objects(chunk, "choices").getFirst().put("finish_reason", FinishReasons.spell(reason));
        return chunk;
    }

    static ObjectNode argumentsDelta(int call, String fragment) {
        ObjectNode delta = Json.object();
        delta.putArray("tool_calls")
                .addObject()
                .put("index", call)
                .putObject("function")
                .put("arguments", fragment);
        return delta;
    }

    private static boolean wantsUsage(ReplyShape client) {
        return client.includeUsage() || !client.stream();
    }
}
