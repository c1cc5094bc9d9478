package dev.turnout.wire.internal.request;

import dev.turnout.wire.Conversation;
import dev.turnout.wire.Format;
import dev.turnout.wire.Request;
import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.json.Expect;
import dev.turnout.wire.internal.json.JsonIndex;
import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.protocol.ClientProtocol;
import dev.turnout.wire.internal.protocol.Protocols;
import dev.turnout.wire.internal.request.codec.DecodedRequest;
import dev.turnout.wire.internal.request.codec.RequestDecoder;
import dev.turnout.wire.internal.request.codec.RequestView;
import dev.turnout.wire.internal.request.codec.StoredHistory;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A client's request, kept as its bytes. Parsing scans them once; the rest is decoded on demand. Thread-safe. */
public final class ClientRequest implements Request.Source {
    private final ClientProtocol protocol;
    private volatile @Nullable JsonIndex index;
    private final int size;
    private final String model;
    private final boolean stream;
    private final boolean includeUsage;
    private final boolean stored;
    private final boolean hasTools;
    private final @Nullable String session;
    private final @Nullable String previousResponseId;
    private final Continuation.@Nullable Resumed resumed;
    private volatile @Nullable DecodedRequest prompt;

    private ClientRequest(Format format, byte[] body, Continuation.@Nullable Resumed resumed) {
        this.protocol = Protocols.ofClient(format);
        JsonIndex scanned = JsonIndex.of(body);
        this.index = scanned;
        this.size = body.length;
        this.resumed = resumed;
        Node root = scanned.root();
        checkKeys(root);
        this.model = Expect.name(root.get("model"));
        this.stream = Expect.flag(root.get("stream"));
        RequestDecoder decoder = protocol.requestDecoder(root);
        decoder.validate();
        Expect.objects(root.get("tools"));
        this.includeUsage = decoder.asksForUsage();
        this.hasTools = decoder.hasTools();
        this.session = decoder.session();
        StoredHistory history = decoder.storedHistory();
        this.stored = history != null && history.storesReply();
        Node previous = history == null
                ? Node.nothing()
                : (resumed == null ? root : resumed.original().root()).get(history.field());
        this.previousResponseId = previous.present() ? Expect.name(previous) : null;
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

    public Format format() {
        return protocol.format();
    }

    public ClientProtocol protocol() {
        return protocol;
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

    /** The session that the body names, if it names one. */
    public @Nullable String session() {
        return session;
    }

    public boolean hasTools() {
        return hasTools;
    }

    /** What the request uses, found without decoding its text. */
    public Set<Feature> features() {
        RequestView view = protocol.requestView(root());
        Set<Feature> features = EnumSet.noneOf(Feature.class);
        if (hasTools) {
            features.add(Feature.TOOLS);
        }
        if (view.asksForReasoning()) {
            features.add(Feature.REASONING);
        }
        if (view.hasImage()) {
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
        return decoded().conversation();
    }

    public @Nullable String previousResponseId() {
        return previousResponseId;
    }

    /** Whether this is a Responses request that a later one may continue by id. */
    public boolean stored() {
        return stored;
    }

    /** For a translation. What no router has asked for is not kept, since it is as large as the body. */
    DecodedRequest decodedOnce() {
        DecodedRequest kept = prompt;
        return kept != null ? kept : protocol.requestDecoder(root()).decode();
    }

    private DecodedRequest decoded() {
        DecodedRequest decoded = prompt;
        if (decoded == null) {
            synchronized (this) {
                decoded = prompt;
                if (decoded == null) {
                    decoded = protocol.requestDecoder(root()).decode();
                    prompt = decoded;
                }
            }
        }
        return decoded;
    }

    /** A view of the body for one reader to edit. */
    Node root() {
        return index().root();
    }

    /** Lets go of the body. Only what was read when it was parsed can be asked for afterwards. */
    public void release() {
        index = null;
        prompt = null;
    }

    public boolean released() {
        return index == null;
    }

    private JsonIndex index() {
        return Objects.requireNonNull(index, "the request was released");
    }

    Continuation.@Nullable Resumed resumed() {
        return resumed;
    }

    ClientRequest resume(byte[] whole, String issuer) {
        return new ClientRequest(format(), whole, new Continuation.Resumed(index(), issuer));
    }
}
