package dev.turnout.testkit;

import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** How one API writes its answers. */
sealed interface ReplyFormat permits ChatReplies, ResponsesReplies, MessagesReplies {
    static ReplyFormat of(Api api) {
        return switch (api) {
            case CHAT -> new ChatReplies();
            case RESPONSES -> new ResponsesReplies();
            case MESSAGES -> new MessagesReplies();
        };
    }

    ObjectNode body(ResolvedReply answer);

    List<Event> events(ResolvedReply answer);

    /** An event as it goes on the wire; {@code sequence} counts from 0. */
    default String frame(ObjectNode data, long sequence) {
        return "event: " + Json.type(data) + "\ndata: " + Json.MAPPER.writeValueAsString(data) + "\n\n";
    }

    /** What follows the last event of a complete stream. */
    default String trailer() {
        return "";
    }

    default ObjectNode errorBody(FakeError error) {
        String type;
        if ("insufficient_quota".equals(error.code())) {
            type = "insufficient_quota";
        } else if (error.status() == 429) {
            type = "rate_limit_error";
        } else {
            type = error.status() >= 500 ? "server_error" : "invalid_request_error";
        }
        return Json.object(
                "error", Json.object("message", error.message(), "type", type, "param", null, "code", error.code()));
    }

    default ObjectNode errorEvent(FakeError error) {
        return errorBody(error);
    }
}
