package dev.turnout.wire.internal.reply.responses;

import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.ReplyShape;
import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.reply.event.Decoding;
import dev.turnout.wire.internal.reply.event.Dialect;
import dev.turnout.wire.internal.reply.event.Identity;
import dev.turnout.wire.internal.reply.event.Nodes;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** OpenAI Responses. */
public final class ResponsesDialect implements Dialect {
    static final String ID_PREFIX = "resp_";

    /** The decoder announces whatever a final event holds that no earlier event did, so that one is enough. */
    @Override
    public List<ObjectNode> unroll(ObjectNode body) {
        String status = Nodes.text(body, "status");
        if (Nodes.present(body.path("error")) || status.equals("failed") || status.equals("cancelled")) {
            return List.of(event("failed", body));
        }
        if (status.equals("queued") || status.equals("in_progress")) {
            throw new WireException("the response is still " + status + "; send the request without `background`");
        }
        if (!body.path("output").isArray()) {
            throw new WireException("the reply has no output");
        }
        return List.of(event(status.equals("incomplete") ? status : "completed", body));
    }

    @Override
    public Decoder decoder(Decoding decoding, ReplyShape client) {
        return new ResponsesDecoder(decoding);
    }

    @Override
    public Encoder encoder(Identity identity, ReplyShape client, Consumer<ObjectNode> out) {
        return new ResponsesEncoder(identity, out);
    }

    @Override
    public Assembler assembler() {
        return new Assembler() {
            private ObjectNode response = Json.object();

            @Override
            public void add(ObjectNode event) {
                if (event.path("response") instanceof ObjectNode latest) {
                    response = latest;
                }
            }

            @Override
            public ObjectNode body() {
                return response;
            }
        };
    }

    @Override
    public Pulse pulse(Identity identity) {
        return new ResponsesPulse(identity);
    }

    static ObjectNode event(String stage, ObjectNode response) {
        return Nodes.typed("response." + stage).set("response", response);
    }

    /** A response that has only just begun, with every field that the official SDKs require. */
    static ObjectNode opening(Identity identity) {
        ObjectNode response = Json.object()
                .put("id", identity.id(ID_PREFIX))
                .put("object", "response")
                .put("created_at", identity.created())
                .put("status", "in_progress")
                .put("model", identity.model())
                .put("parallel_tool_calls", true)
                .put("tool_choice", "auto");
        List.of("error", "incomplete_details", "instructions", "metadata", "temperature", "top_p", "usage")
                .forEach(response::putNull);
        response.putArray("output");
        response.putArray("tools");
        return response;
    }

    /** Completes a final response's usage. OpenCode repeats a request for ever when that is missing. */
    static void fillUsage(ObjectNode response, @Nullable Usage known) {
        Usage usage = known == null ? Usage.of(0, 0) : known;
        ObjectNode counts = Nodes.child(response, "usage");
        Nodes.fill(counts, "input_tokens", usage.prompt());
        ObjectNode details = Nodes.child(counts, "input_tokens_details");
        Nodes.fill(details, "cached_tokens", usage.cacheRead());
        Nodes.fill(details, "cache_write_tokens", usage.cacheWrite() + usage.cacheWrite1h());
        Nodes.fill(counts, "output_tokens", usage.output());
        Nodes.fill(Nodes.child(counts, "output_tokens_details"), "reasoning_tokens", usage.reasoning());
        Nodes.fill(counts, "total_tokens", usage.prompt() + usage.output());
    }
}
