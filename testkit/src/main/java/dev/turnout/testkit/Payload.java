package dev.turnout.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.testkit.Event.Kind;
import dev.turnout.testkit.FakeReply.Fault;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongFunction;
import tools.jackson.databind.node.ObjectNode;

/** An HTTP response, cut into the pieces between which a delay or a fault can fall. */
record Payload(int status, String contentType, boolean chunked, boolean billed, List<Piece> pieces) {
    /** Bytes that are sent {@code times} times; they may depend on their place in the stream. */
    record Piece(Kind kind, int times, LongFunction<byte[]> bytes) {
        static Piece of(Kind kind, byte[] bytes) {
            return new Piece(kind, 1, sequence -> bytes);
        }
    }

    private static final String JSON = "application/json";

    static Payload of(ResolvedReply answer) {
        FakeReply reply = answer.reply();
        ReceivedRequest request = answer.request();
        ReplyFormat dialect = ReplyFormat.of(request.api());
        if (reply.raw != null) {
            List<Piece> pieces = reply.raw.chunks().stream()
                    .map(c -> Piece.of(Kind.DELTA, c))
                    .toList();
            return new Payload(reply.raw.status(), reply.raw.contentType(), true, false, pieces);
        }
        if (reply.error != null) {
            return error(dialect, reply.error);
        }
        if (request.endpoint.generates() && request.streamed()) {
            return stream(dialect, answer);
        }
        if (reply.fault instanceof Fault.Fail(FakeError error)) {
            return error(dialect, error);
        }
        return switch (request.endpoint) {
            case CHAT, RESPONSES, MESSAGES -> json(reply, true, dialect.body(answer));
            case COMPACT -> json(reply, true, ResponsesReplies.compaction(answer));
            case COUNT_TOKENS -> json(reply, false, count(answer));
            case INPUT_TOKENS -> json(reply, false, count(answer).put("object", "response.input_tokens"));
        };
    }

    private static ObjectNode count(ResolvedReply answer) {
        return Json.object("input_tokens", answer.usage().prompt());
    }

    private static Payload stream(ReplyFormat dialect, ResolvedReply answer) {
        List<Piece> pieces = new ArrayList<>();
        for (Event event : dialect.events(answer)) {
            pieces.add(new Piece(
                    event.kind(),
                    event.times(),
                    sequence -> dialect.frame(event.data().get(), sequence).getBytes(UTF_8)));
        }
        pieces.add(Piece.of(Kind.CLOSING, dialect.trailer().getBytes(UTF_8)));
        return new Payload(200, "text/event-stream; charset=utf-8", true, true, pieces);
    }

    private static Payload error(ReplyFormat dialect, FakeError error) {
        byte[] body = Json.MAPPER.writeValueAsBytes(dialect.errorBody(error));
        return new Payload(error.status(), JSON, false, false, List.of(Piece.of(Kind.OPENING, body)));
    }

    private static Payload json(FakeReply reply, boolean billed, ObjectNode json) {
        byte[] body = Json.MAPPER.writeValueAsBytes(json);
        if (reply.fault == null) {
            return new Payload(200, JSON, false, billed, List.of(Piece.of(Kind.OPENING, body)));
        }
        Piece first = Piece.of(Kind.OPENING, Arrays.copyOfRange(body, 0, body.length / 2));
        Piece second = Piece.of(Kind.CLOSING, Arrays.copyOfRange(body, body.length / 2, body.length));
        return new Payload(200, JSON, true, billed, List.of(first, second));
    }
}
