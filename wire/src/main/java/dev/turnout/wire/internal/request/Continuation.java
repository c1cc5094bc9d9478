package dev.turnout.wire.internal.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.wire.Reply;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.json.JsonIndex;
import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.reply.codec.ReplyIdentity;
import dev.turnout.wire.internal.request.codec.Destination;
import dev.turnout.wire.internal.request.codec.StoredHistory;
import java.util.Objects;

/** Lets a request continue an earlier reply by its id whichever provider serves it, by keeping the history. */
public final class Continuation {
    /** What a resumed request was before its history was put back, and who wrote the reply that it continues. */
    record Resumed(JsonIndex original, String issuer) {}

    private Continuation() {}

    /** What to store under the reply's id: the whole history, and the reply after it. */
    public static String remember(ClientRequest request, Reply reply, String issuer) {
        Node stored = Node.object().put("issuer", issuer);
        Node history = historyOf(request, request.root()).with(reply);
        return (history == null ? stored : stored.put("input", history)).json();
    }

    /**
     * The request with the remembered history before its own. Instructions and tools do not carry over, as at OpenAI.
     * If the history was never whole here, the request is returned as it is.
     */
    public static ClientRequest resume(ClientRequest request, String remembered) {
        Node stored = JsonIndex.of(remembered.getBytes(UTF_8)).root();
        if (!stored.has("input")) {
            return request;
        }
        Node body = request.root();
        StoredHistory history = historyOf(request, body);
        history.restore(stored.get("input"));
        byte[] whole = body.toBytes();
        if (whole.length > Json.MAX_BYTES) {
            throw new WireException("The history behind " + history.field() + " is over " + (Json.MAX_BYTES >> 20)
                    + " MiB. Start a new conversation from a summary.");
        }
        return request.resume(whole, stored.text("issuer"));
    }

    /** The body for a target of the client's own format: as it came if that target holds the history, or else whole. */
    static Node bodyFor(ClientRequest request, Destination destination, CallOptions options) {
        Node whole = request.root();
        String previous = request.previousResponseId();
        boolean minted = previous != null && ReplyIdentity.isMinted(previous);
        Resumed resumed = request.resumed();
        if (resumed == null && minted) {
            throw new WireException(historyOf(request, whole).field()
                    + " names a response that has expired or was not stored. Send the whole history in input.");
        }
        return resumed != null
                        && !minted
                        && resumed.issuer.equals(destination.issuer())
                        && options.signatures() != CallOptions.Signatures.NONE
                        && historyOf(request, whole).isKeptBy(destination)
                ? resumed.original.root()
                : whole;
    }

    private static StoredHistory historyOf(ClientRequest request, Node body) {
        return Objects.requireNonNull(request.protocol().requestDecoder(body).storedHistory());
    }
}
