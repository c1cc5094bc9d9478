package dev.turnout.wire.internal.reply;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.wire.Format;
import dev.turnout.wire.Reply;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.ReplyShape;
import dev.turnout.wire.internal.reply.codec.ReplyIdentity;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** A provider's response. Its JSON is written with single quotes. */
record Upstream(Format format, boolean streams, String text) {
    static final String DONE = "[DONE]";

    static Upstream stream(Format format, String... events) {
        return new Upstream(
                format,
                true,
                Stream.of(events).map(event -> "data: " + json(event) + "\n\n").collect(Collectors.joining()));
    }

    static Upstream body(Format format, String body) {
        return new Upstream(format, false, json(body));
    }

    static Upstream chat(String... events) {
        return stream(Format.OPENAI_CHAT, events);
    }

    static Upstream messages(String... events) {
        return stream(Format.ANTHROPIC_MESSAGES, events);
    }

    static Upstream responses(String... events) {
        return stream(Format.OPENAI_RESPONSES, events);
    }

    static String json(String singleQuoted) {
        return singleQuoted.replace('\'', '"');
    }

    static String delta(String delta) {
        return "{'id':'c1','choices':[{'index':0,'delta':" + delta + "}]}";
    }

    static String finish(String reason) {
        return "{'id':'c1','choices':[{'index':0,'delta':{},'finish_reason':'" + reason + "'}]}";
    }

    /** A fragment of a Chat call; the id and name are left out when null. */
    static String call(int index, String id, String name, String arguments) {
        ObjectNode call = Json.object().put("index", index).put("id", id).removeNulls();
        call.putObject("function")
                .put("name", name)
                .put("arguments", json(arguments))
                .removeNulls();
        return delta("{'tool_calls':[" + call + "]}");
    }

    static String messageStart(String usage) {
        return "{'type':'message_start','message':{'id':'m1','content':[],'usage':" + usage + "}}";
    }

    static String blockStart(int index, String block) {
        return "{'type':'content_block_start','index':" + index + ",'content_block':" + block + "}";
    }

    static String blockDelta(int index, String delta) {
        return "{'type':'content_block_delta','index':" + index + ",'delta':" + delta + "}";
    }

    static String blockStop(int index) {
        return "{'type':'content_block_stop','index':" + index + "}";
    }

    static String messageDelta(String reason, String usage) {
        return "{'type':'message_delta','delta':{'stop_reason':'" + reason + "'},'usage':" + usage + "}";
    }

    /** A reply as this codec itself would stream or buffer it. */
    static Upstream of(Reply reply, ReplyShape shape) {
        byte[] bytes = Relay.of(reply, shape, new ReplyIdentity("provider-model", "provider", 1))
                .finish(json("{'id':'theirs'}"));
        return new Upstream(shape.format(), shape.stream(), new String(bytes, UTF_8));
    }

    byte[] bytes() {
        return text.getBytes(UTF_8);
    }

    Relay relay(ReplyShape client) {
        return Relay.of(format, streams, client, Trip.STAMP);
    }

    Trip to(ReplyShape client) {
        return Trip.of(this, client);
    }

    Trip toStreaming(Format client) {
        return to(Trip.streaming(client));
    }

    List<Trip> toEveryClient() {
        return Trip.clients().stream().map(this::to).toList();
    }
}
