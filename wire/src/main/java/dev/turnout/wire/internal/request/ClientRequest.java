package dev.turnout.wire.internal.request;

import dev.turnout.wire.Conversation;
import dev.turnout.wire.Format;
import dev.turnout.wire.Request;
import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.request.json.Expect;
import dev.turnout.wire.internal.request.json.Node;
import dev.turnout.wire.internal.request.json.Outline;
import dev.turnout.wire.internal.request.translate.Effort;
import dev.turnout.wire.internal.request.translate.Prompt;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A client's request, kept as its bytes. Parsing scans them once; the rest is decoded on demand. Thread-safe. */
public final class ClientRequest implements Request.Source {
    private final Format format;
    private final Outline outline;
    private final int size;
    private final String model;
    private final boolean stream;
    private final boolean includeUsage;
    private final boolean stored;
    private final boolean hasTools;
    private final @Nullable String previousResponseId;
    private final Continuation.@Nullable Resumed resumed;
    private volatile @Nullable Prompt prompt;

    private ClientRequest(Format format, byte[] body, Continuation.@Nullable Resumed resumed) {
        this.format = format;
        this.outline = Outline.of(body);
        this.size = body.length;
        this.resumed = resumed;
        Node root = outline.root();
        checkKeys(root);
        this.model = Expect.name(root.get("model"));
        this.stream = Expect.flag(root.get("stream"));
        checkHistory(format, root);
        Expect.objects(root.get("tools"));
        boolean responses = format == Format.OPENAI_RESPONSES;
        this.includeUsage = root.get("stream_options").get("include_usage").isTrue();
        this.stored = responses && !root.get("store").isFalse();
        this.hasTools = offersTools(root);
        Node previous = (resumed == null ? root : resumed.original().root()).get("previous_response_id");
        this.previousResponseId = responses && previous.present() ? Expect.name(previous) : null;
    }

    /**
     * Reads a body, which the caller must not change afterwards.
     *
     * @throws WireException naming the place and the remedy, if the body is not a request of that format
     */
    public static ClientRequest parse(Format format, byte[] body) {
        return new ClientRequest(format, body, null);
    }

    /** Which of two values counts differs by parser, so a provider could read another request than was routed. */
    private static void checkKeys(Node root) {
        Set<String> keys = new HashSet<>();
        for (Node member : root.members()) {
            if (!keys.add(member.key())) {
                throw new WireException(member.path() + " appears twice. Keep one.");
            }
        }
    }

    private static void checkHistory(Format format, Node root) {
        if (format != Format.OPENAI_RESPONSES) {
            Node messages = root.get("messages");
            Expect.that(messages, !messages.elements().isEmpty(), "an array of at least one message");
            Expect.objects(messages);
            return;
        }
        Node input = root.get("input");
        boolean optional = root.has("previous_response_id") || root.has("conversation") || root.has("prompt");
        if (!input.isString() && (input.present() || !optional)) {
            Expect.objects(Expect.that(input, input.isArray(), "a string or an array of items"));
        }
    }

    private static boolean offersTools(Node root) {
        return !root.get("tools").elements().isEmpty()
                || !root.get("functions").elements().isEmpty()
                || root.get("input").elements().stream()
                        .anyMatch(item -> item.type().equals("additional_tools"));
    }

    public Format format() {
        return format;
    }

    public String model() {
        return model;
    }

    public boolean stream() {
        return stream;
    }

    /** Whether a Chat stream asked for its usage chunk. */
    public boolean includeUsage() {
        return includeUsage;
    }

    /** The length in bytes, with any resumed history. */
    public int size() {
        return size;
    }

    public boolean hasTools() {
        return hasTools;
    }

    /** What the request uses, found without decoding its text. */
    public Set<Feature> features() {
        Node root = root();
        Set<Feature> features = EnumSet.noneOf(Feature.class);
        if (hasTools) {
            features.add(Feature.TOOLS);
        }
        String effort = Effort.of(format, root);
        if (effort == null ? root.get("thinking").type().matches("enabled|adaptive") : !effort.equals(Effort.NONE)) {
            features.add(Feature.REASONING);
        }
        if (hasImage(root.get("messages")) || hasImage(root.get("input"))) {
            features.add(Feature.VISION);
        }
        return features;
    }

    /**
     * The conversation, decoded on first use. Blocks that only this format has are {@link Part.Native}.
     *
     * @throws WireException if the history or the tools are malformed
     */
    @Override
    public Conversation conversation() {
        return prompt().conversation();
    }

    public @Nullable String previousResponseId() {
        return previousResponseId;
    }

    /** Whether this is a Responses request that a later one may continue by id. */
    public boolean stored() {
        return stored;
    }

    Prompt prompt() {
        Prompt decoded = prompt;
        if (decoded == null) {
            synchronized (outline) {
                decoded = prompt;
                if (decoded == null) {
                    decoded = Prompt.decode(format, root());
                    prompt = decoded;
                }
            }
        }
        return decoded;
    }

    /** A view of the body for one reader to edit. */
    Node root() {
        return outline.root();
    }

    Continuation.@Nullable Resumed resumed() {
        return resumed;
    }

    ClientRequest resume(byte[] whole, String issuer) {
        return new ClientRequest(format, whole, new Continuation.Resumed(outline, issuer));
    }

    private static boolean hasImage(Node blocks) {
        return (blocks.isObject() ? List.of(blocks) : blocks.elements())
                .stream().anyMatch(block -> switch (block.type()) {
                    case "image", "image_url", "input_image", "computer_screenshot" -> true;
                    case "document" -> hasImage(block.get("source").get("content"));
                    default -> hasImage(block.get("content")) || hasImage(block.get("output"));
                });
    }
}
