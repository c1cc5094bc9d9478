package dev.turnout.cli.internal.doctor;

import dev.turnout.cli.internal.init.Preset;
import dev.turnout.wire.Conversation;
import dev.turnout.wire.Format;
import dev.turnout.wire.Message;
import dev.turnout.wire.Request;
import dev.turnout.wire.Role;
import dev.turnout.wire.Tool;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.Resources;
import dev.turnout.wire.internal.request.CallOptions;
import dev.turnout.wire.internal.request.ClientRequest;
import dev.turnout.wire.internal.request.UpstreamRequest;
import dev.turnout.wire.internal.request.codec.Destination;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A request like a client's first, which asks for a tool call.
 *
 * @param tokens the size of the client's own instructions and tools
 */
record ClientSample(String client, Format format, int tokens, Map<String, String> headers, ObjectNode settings) {
    private static final Tool PING =
            new Tool("ping", "Checks the connection.", "{\"type\":\"object\",\"properties\":{}}");

    /** About ten tokens. */
    private static final String FILLER = "Be brief, and use a tool when you are asked.\n";

    static ClientSample of(Preset preset) {
        JsonNode row = Json.MAPPER
                .readTree(Resources.text(ClientSample.class, "clients.json"))
                .required(preset.word());
        return new ClientSample(
                preset.word(),
                new Format(row.required("format").asString()),
                row.required("tokens").asInt(),
                row.has("beta") ? Map.of("anthropic-beta", row.path("beta").asString()) : Map.of(),
                row.required("settings").asObject());
    }

    /** The prompt has its real size only where that costs nothing. */
    Request request(boolean fullSize) {
        Conversation conversation = new Conversation(
                List.of(
                        Message.of(Role.SYSTEM, FILLER.repeat(fullSize ? Math.max(1, tokens / 11) : 1)),
                        Message.of(Role.USER, "Call the tool ping now.")),
                List.of(PING));
        byte[] plain = UpstreamRequest.build(
                        Request.of(conversation),
                        Destination.any(format),
                        new CallOptions(CallOptions.Mode.STREAMED, CallOptions.Signatures.NONE, null),
                        keys -> Map.of())
                .body();
        ObjectNode body =
                Json.MAPPER.readTree(plain).asObject().put("model", "auto").setAll(settings);
        return Request.from(ClientRequest.parse(format, Json.MAPPER.writeValueAsBytes(body)));
    }
}
