package dev.turnout.wire.internal.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.wire.Format;
import dev.turnout.wire.Reply;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.request.json.Node;
import dev.turnout.wire.internal.request.json.Outline;
import dev.turnout.wire.internal.request.translate.Changes;
import dev.turnout.wire.internal.request.translate.Declaration;
import dev.turnout.wire.internal.request.translate.Encoder;
import dev.turnout.wire.internal.request.translate.Reasonings;
import dev.turnout.wire.internal.request.translate.ResponsesItems;
import dev.turnout.wire.internal.request.translate.Target;
import dev.turnout.wire.internal.request.translate.ToolNames;
import java.util.List;
import java.util.Set;

/** Makes {@code previous_response_id} work whichever provider serves the next turn, by keeping the history. */
public final class Continuation {
    private static final String PREVIOUS = "previous_response_id";

    /** What a resumed request was before its history was put back, and who wrote the response that it continues. */
    record Resumed(Outline original, String issuer) {}

    private Continuation() {}

    /** What to store under the response's id: the whole input, and the reply after it. */
    public static String remember(ClientRequest request, Reply reply, String issuer) {
        Node body = request.root();
        Node stored = Node.object().put("issuer", issuer);
        if (body.has(PREVIOUS) || body.has("conversation")) {
            return stored.json(); // The start of this history is the provider's alone.
        }
        Format format = Format.OPENAI_RESPONSES;
        ToolNames names = ToolNames.verbatim(Declaration.all(format, body));
        Node input = ResponsesItems.input(body);
        Encoder.entries(List.of(reply.message()), new Target(format, Set.of(), new Changes()), names)
                .forEach(input::add);
        return stored.put("input", input).json();
    }

    /**
     * The request with the remembered history before its own input. Instructions and tools do not carry over, as at
     * OpenAI. If the history was never whole here, the request is returned as it is.
     */
    public static ClientRequest resume(ClientRequest request, String remembered) {
        Node stored = Outline.of(remembered.getBytes(UTF_8)).root();
        if (!stored.has("input")) {
            return request;
        }
        Node body = request.root();
        Node history = stored.get("input");
        ResponsesItems.input(body).elements().forEach(history::add);
        body.put("input", history).remove(PREVIOUS);
        byte[] whole = body.toBytes();
        if (whole.length > Json.MAX_BYTES) {
            throw new WireException("The history behind " + PREVIOUS + " is over " + (Json.MAX_BYTES >> 20)
                    + " MiB. Start a new conversation from a summary.");
        }
        return request.resume(whole, stored.text("issuer"));
    }

    /** The body for a target of the client's own format: as it came if that target holds the history, else whole. */
    static Node bodyFor(ClientRequest request, Destination destination, Plan plan) {
        String previous = request.previousResponseId();
        boolean minted = previous != null && Reasonings.isMinted(previous);
        Resumed resumed = request.resumed();
        if (resumed == null && minted) {
            throw new WireException(PREVIOUS
                    + " names a response that has expired or was not stored. Send the whole history in input.");
        }
        boolean held = resumed != null
                && !minted
                && resumed.issuer.equals(destination.issuer())
                && plan.seals() != Seals.NONE
                && !destination.omitFields().contains(PREVIOUS)
                && destination.extraBody().path("store").asBoolean(true);
        return held && resumed != null ? resumed.original.root() : request.root();
    }
}
