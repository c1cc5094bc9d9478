package dev.turnout.wire.internal.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.wire.Edit;
import dev.turnout.wire.Format;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Request;
import dev.turnout.wire.Role;
import dev.turnout.wire.StopReason;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.request.codec.Destination;
import dev.turnout.wire.internal.request.codec.ModelTraits;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One request on its way to one destination, as a test describes it. JSON is written with single quotes. */
final class Trip {
    static final Format CHAT = Format.OPENAI_CHAT;
    static final Format RESPONSES = Format.OPENAI_RESPONSES;
    static final Format MESSAGES = Format.ANTHROPIC_MESSAGES;
    static final String ISSUER = "here";

    final Map<String, String> cache = new HashMap<>();
    int recalls;
    String host = "127.0.0.1";
    Integer maxOutputTokens;
    String systemPrompt;
    String effort;
    String extraBody = "{}";
    List<String> omit = List.of();
    boolean dropReasoning;
    CallOptions.Mode mode = CallOptions.Mode.BUFFERED;
    CallOptions.Signatures signatures = CallOptions.Signatures.KNOWN_ONLY;
    Integer defaultLimit;
    private Request request;

    /** What was built, and its body as an independent parser reads it. */
    record Sent(UpstreamRequest request, JsonNode body) {
        /** Compact JSON with single quotes; empty if there is nothing at the pointer. */
        String at(String pointer) {
            return body.at(pointer).toString().replace('"', '\'');
        }

        String text(String pointer) {
            return body.at(pointer).asString();
        }

        String raw() {
            return new String(request.body(), UTF_8);
        }

        List<String> changes() {
            return request.changes();
        }
    }

    Trip(Request request) {
        this.request = request;
    }

    static String json(String singleQuoted) {
        return singleQuoted.replace('\'', '"');
    }

    /** A request with these fields beside its model. */
    static ClientRequest client(Format format, String fields) {
        return ClientRequest.parse(
                format, json("{'model':'auto'," + fields + "}").getBytes(UTF_8));
    }

    static Trip from(Format format, String fields) {
        return new Trip(Request.from(client(format, fields)));
    }

    /** A request that says hello, with further fields. */
    static Trip hello(Format format, String fields) {
        String history = format.equals(RESPONSES) ? "'input':'Hi'" : "'messages':[{'role':'user','content':'Hi'}]";
        return from(format, history + (fields.isEmpty() ? "" : "," + fields));
    }

    Trip where(Consumer<Trip> settings) {
        settings.accept(this);
        return this;
    }

    Trip with(Edit... edits) {
        request = request.with(edits);
        return this;
    }

    /** Remembers that an issuer gave an answer. */
    Trip after(String issuer, Part... answer) {
        Reply reply = new Reply(new Message(Role.ASSISTANT, List.of(answer)), StopReason.END_TURN, null);
        cache.putAll(ReasoningCache.remember(reply, issuer, ""));
        return this;
    }

    Sent to(Format format) {
        return to(format, "some-model");
    }

    Sent to(Format format, String model) {
        ObjectNode extra = (ObjectNode) Json.MAPPER.readTree(json(extraBody));
        Destination destination = new Destination(
                format,
                model,
                ModelTraits.of(host, model),
                ISSUER,
                maxOutputTokens,
                systemPrompt,
                effort,
                extra,
                omit,
                dropReasoning);
        UpstreamRequest built =
                UpstreamRequest.build(request, destination, new CallOptions(mode, signatures, defaultLimit), keys -> {
                    recalls++;
                    return keys.stream().filter(cache::containsKey).collect(Collectors.toMap(key -> key, cache::get));
                });
        return new Sent(built, Json.MAPPER.readTree(built.body()));
    }
}
