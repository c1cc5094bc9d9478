package dev.turnout.testkit;

import org.jspecify.annotations.Nullable;

/**
 * A failure, written in the shape of whichever API was called.
 *
 * @param code OpenAI's {@code code}; Messages has none
 */
public record FakeError(
        int status, String message, @Nullable String code) {
    public static FakeError of(int status, String message) {
        return new FakeError(status, message, null);
    }

    /** A prompt that is too long, in the words of that API's vendor. */
    public static FakeError overflow(Api api, long tokens, long limit) {
        String message = switch (api) {
            case CHAT ->
                "This model's maximum context length is %d tokens. However, your messages resulted in %d tokens."
                        .formatted(limit, tokens);
            case RESPONSES -> "Your input exceeds the context window of this model.";
            case MESSAGES -> "prompt is too long: %d tokens > %d maximum".formatted(tokens, limit);
        };
        return new FakeError(400, message, "context_length_exceeded");
    }
}
