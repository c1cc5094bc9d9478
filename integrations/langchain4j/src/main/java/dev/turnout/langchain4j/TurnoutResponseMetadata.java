package dev.turnout.langchain4j;

import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.chat.response.ChatResponseMetadata;
import dev.turnout.routing.Receipt;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The metadata of a routed response. Its id, model and tokens are those of the call that was served. */
public final class TurnoutResponseMetadata extends ChatResponseMetadata {
    private final Receipt receipt;
    private final ChatResponseMetadata original;

    private TurnoutResponseMetadata(Copy copy) {
        super(copy);
        this.receipt = copy.receipt;
        this.original = copy.original;
    }

    /** The metadata of a response that came from one of Turnout's models. */
    public static TurnoutResponseMetadata of(ChatResponse response) {
        if (response.metadata() instanceof TurnoutResponseMetadata routed) {
            return routed;
        }
        throw new IllegalArgumentException("this response did not come from a Turnout chat model");
    }

    static ChatResponse stamp(ChatResponse response, Receipt receipt) {
        Copy copy = new Copy(receipt, response.metadata())
                .id(response.id())
                .modelName(response.modelName())
                .tokenUsage(response.tokenUsage())
                .finishReason(response.finishReason());
        return response.toBuilder().metadata(copy.build()).build();
    }

    /** It is not yet {@link Receipt#complete} while a background judge is out. */
    public Receipt receipt() {
        return receipt;
    }

    /** What the served model returned, in its provider's own class. */
    public ChatResponseMetadata original() {
        return original;
    }

    @Override
    public ChatResponseMetadata.Builder<?> toBuilder() {
        return toBuilder(new Copy(receipt, original));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TurnoutResponseMetadata that && super.equals(that) && receipt.equals(that.receipt);
    }

    @Override
    public int hashCode() {
        return Objects.hash(super.hashCode(), receipt);
    }

    private static final class Copy extends ChatResponseMetadata.Builder<Copy> {
        private final Receipt receipt;
        private final ChatResponseMetadata original;

        Copy(Receipt receipt, ChatResponseMetadata original) {
            this.receipt = receipt;
            this.original = original;
        }

        @Override
        public ChatResponseMetadata build() {
            return new TurnoutResponseMetadata(this);
        }
    }
}
