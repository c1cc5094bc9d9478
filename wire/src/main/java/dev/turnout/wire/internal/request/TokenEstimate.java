package dev.turnout.wire.internal.request;

import dev.turnout.wire.Conversation;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Tool;
import java.util.List;
import java.util.Objects;

/** Token counts without a tokenizer. */
public final class TokenEstimate {

    private static final int ASCII_PER_TOKEN = 4;
    private static final long PER_ENTRY = 4;
    private static final long IMAGE = 1600;
    private static final long DOCUMENT = 3000;
    private static final long DOCUMENT_CHARS_PER_TOKEN = 40;

    private TokenEstimate() {}

    /**
     * A quick guess: a token for four ASCII characters or one other, four for each message, call and tool, 1,600 for
     * an image, and for a document 3,000 or a token for every 40 characters of its base64, whichever is more.
     */
    public static long of(Conversation conversation) {
        long tokens = 0;
        for (Message message : conversation.messages()) {
            tokens += PER_ENTRY + of(message.parts());
        }
        for (Tool tool : conversation.tools()) {
            tokens += PER_ENTRY + of(tool.name()) + of(Objects.requireNonNullElse(tool.description(), ""));
            tokens += of(tool.schema());
        }
        return tokens;
    }

    private static long of(List<Part> parts) {
        return parts.stream().mapToLong(TokenEstimate::of).sum();
    }

    private static long of(Part part) {
        return switch (part) {
            case Part.Text text -> of(text.text());
            case Part.Reasoning reasoning -> of(reasoning.text());
            case Part.Image unused -> IMAGE;
            case Part.Document document -> Math.max(DOCUMENT, document.url().length() / DOCUMENT_CHARS_PER_TOKEN);
            case Part.ToolCall call -> PER_ENTRY + of(call.name()) + of(call.arguments());
            case Part.ToolResult result -> of(result.content());
            case Part.Native other -> of(other.json());
        };
    }

    private static long of(String text) {
        long ascii = text.chars().filter(c -> c < 0x80).count();
        return Math.ceilDiv(ascii, ASCII_PER_TOKEN) + text.length() - ascii;
    }
}
