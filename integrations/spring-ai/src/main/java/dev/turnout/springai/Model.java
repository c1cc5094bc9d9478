package dev.turnout.springai;

import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.model.ChatModel;

/**
 * One of the user's chat models.
 *
 * @param id the provider's model to ask for
 * @param vendor as in "openai"
 */
record Model(ChatModel chat, @Nullable String id, String vendor) {
    /** A chat model does not name its provider and may be a proxy, but its options' class is named after it. */
    static Model of(ChatModel chat, @Nullable String id) {
        String options = chat.getOptions().getClass().getSimpleName();
        String vendor = options.startsWith("Default") ? "other" : options.replaceFirst("(Chat)?Options$", "");
        return new Model(chat, id == null ? chat.getOptions().getModel() : id, vendor.toLowerCase(Locale.ROOT));
    }

    /** Most providers count cached tokens in the prompt. These count them beside it. */
    boolean countsCacheApart() {
        return vendor.contains("anthropic") || vendor.contains("bedrock");
    }
}
