package dev.turnout.wire.internal.reply.chat;

import dev.turnout.wire.StopReason;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.ReplyShape;
import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.reply.event.Decoding;
import dev.turnout.wire.internal.reply.event.Dialect;
import dev.turnout.wire.internal.reply.event.Identity;
import dev.turnout.wire.internal.reply.event.Nodes;
import java.util.List;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/** OpenAI Chat Completions. */
public final class ChatDialect implements Dialect {
    static final String ID_PREFIX = "chatcmpl_";

    @Override
    public List<ObjectNode> unroll(ObjectNode body) {
        for (ObjectNode choice : Nodes.objects(body, "choices")) {
            if (!(choice.remove("message") instanceof ObjectNode message)) {
                if (Nodes.present(choice.path("error")) || Nodes.present(body.path("error"))) {
                    continue;
                }
                throw new WireException("a choice has no message");
            }
            int index = 0;
            for (ObjectNode call : Nodes.objects(message, "tool_calls")) {
                call.put("index", index++);
            }
            choice.set("delta", message);
        }
        return List.of(body);
    }

    @Override
    public Decoder decoder(Decoding decoding, ReplyShape client) {
        return new ChatDecoder(decoding, wantsUsage(client));
    }

    @Override
    public Encoder encoder(Identity identity, ReplyShape client, Consumer<ObjectNode> out) {
        return new ChatEncoder(identity, wantsUsage(client), out);
    }

    @Override
    public Assembler assembler() {
        return new ChatAssembler();
    }

    @Override
    public Pulse pulse(Identity identity) {
        return new Pulse() {
            private String id = "";

            @Override
            public void follow(ObjectNode chunk) {
                id = Nodes.text(chunk, "id");
            }

            @Override
            public ObjectNode event(boolean begun) {
                return chunk(identity, id.isEmpty() ? identity.id(ID_PREFIX) : id, Json.object());
            }
        };
    }

    /** A chunk of the first choice. */
    static ObjectNode chunk(Identity identity, String id, ObjectNode delta) {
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

    static ObjectNode finishChunk(Identity identity, String id, StopReason reason) {
        return finishing(chunk(identity, id, Json.object()), reason);
    }

    static ObjectNode finishing(ObjectNode chunk, StopReason reason) {
        Nodes.objects(chunk, "choices").getFirst().put("finish_reason", FinishReasons.spell(reason));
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
