package dev.turnout.acceptance.sdk;

import dev.turnout.testkit.Api;
import java.util.List;
import java.util.Map;

/** One conversation, kept as a user of an official SDK keeps it. Every reply is checked against the SDK's own types. */
interface SdkConversation extends AutoCloseable {
    String QUESTION = "What is the weather in Oslo and Łódź?";
    String TOOL = "weather";
    Map<String, Object> PROPERTIES = Map.of("city", Map.of("type", "string"));

    record Call(String id, String name, String city) {}

    /** {@code input} includes the cached tokens. */
    record Answer(String text, List<Call> calls, long input, long cached, long output) {}

    static SdkConversation open(Api api, String origin, String model) {
        return switch (api) {
            case CHAT -> new ChatConversation(origin, model);
            case RESPONSES -> new ResponsesConversation(origin, model);
            case MESSAGES -> new MessagesConversation(origin, model);
        };
    }

    /** Sends the history, and adds the reply to it. */
    Answer next(boolean streamed);

    /** Reads a stream to its end without an accumulator, so that only the stream itself can raise an error. */
    void drain();

    void addResult(Call call, String result);

    @Override
    void close();
}
