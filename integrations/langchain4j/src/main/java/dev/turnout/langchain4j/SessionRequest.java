package dev.turnout.langchain4j;

import dev.langchain4j.model.chat.request.ChatRequest;

/** A request that names its conversation. */
final class SessionRequest extends ChatRequest {
    final String session;

    SessionRequest(ChatRequest request, String session) {
        super(request.toBuilder());
        this.session = session;
    }
}
