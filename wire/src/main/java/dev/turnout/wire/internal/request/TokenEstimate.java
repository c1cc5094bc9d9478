package dev.turnout.wire.internal.request;

import dev.turnout.wire.Conversation;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Tool;
import dev.turnout.wire.internal.request.json.Node;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Token counts without a tokenizer. */
public final class TokenEstimate {
    /** Room for a chat template, and for the instructions that providers add about tools and output formats. */
    static final long OVERHEAD = 2048;

    /** What a tool that the provider defines may add to the prompt before it runs. */
    private static final long PROVIDER_TOOL = 8192;

    /** The dearest image known: gpt-4o-mini counts 2,833 tokens and 5,667 for each of up to eight tiles. */
    private static final long IMAGE_CEILING = 48_169;

    /** A page can be compressed to a few hundred bytes, and is read both as text and as an image. */
    private static final long FILE_TOKENS_PER_BYTE = 16;

    /** Stands for content of unknown size: the context window of the largest common models. */
    private static final long WINDOW = 1_050_000;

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

    /**
     * The most prompt tokens that a request can be billed for, to reserve money against: no token is shorter than a
     * byte. What a provider's own tools fetch while it answers is not in the request, and is not bounded.
     */
    public static long ceiling(UpstreamRequest request) {
        return request.promptCeiling();
    }

    /** The ceiling of a body, which may continue a history of unknown size that the provider holds. */
    static long ceiling(Node body, int bytes, boolean unseenHistory) {
        Attachments attachments = Attachments.in(body);
        long text = bytes - attachments.inlineImageBytes() - attachments.inlineFileBytes();
        long providerTools = body.get("tools").elements().stream()
                .filter(tool -> !Set.of("", "function", "custom", "namespace").contains(tool.type()))
                .count();
        long rest = attachments.unseen() || unseenHistory
                ? WINDOW
                : attachments.images() * IMAGE_CEILING + attachments.inlineFileBytes() * FILE_TOKENS_PER_BYTE;
        return OVERHEAD + text + providerTools * PROVIDER_TOOL + Math.min(rest, WINDOW);
    }
}
