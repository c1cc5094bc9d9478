package dev.turnout.wire.internal.reply.event;

import dev.turnout.wire.Part;
import dev.turnout.wire.StopReason;
import dev.turnout.wire.internal.ClientTool;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.ReplyShape;
import dev.turnout.wire.internal.WireException;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Where a decoder puts what it finds: neutral events, repaired events of its own format, usage and changes. */
public final class Decoding {
    public static final int MAX_BLOCKS = 10_000;
    private static final int MAX_CHANGES = 32;
    private static final int HEAP_BYTES_PER_BLOCK = 4096;

    /** Text is kept by the decoder, the transcript and the encoder, each in a buffer that doubles as it grows. */
    private static final int HEAP_BYTES_PER_CHARACTER = 16;

    private final Identity identity;
    private final ReplyShape client;
    private final Consumer<StreamEvent> events;
    private final @Nullable Consumer<ObjectNode> forwarded;
    private final Meter meter = new Meter();
    private final Set<String> callIds = new HashSet<>();
    private final Set<String> changes = new LinkedHashSet<>();
    private int blocks;
    private int pieces;
    private long characters;
    private long outputBytes;
    private boolean hasOutput;

    /** Without a consumer of forwarded events, the reply is being translated. */
    public Decoding(
            Identity identity,
            ReplyShape client,
            Consumer<StreamEvent> events,
            @Nullable Consumer<ObjectNode> forwarded) {
        this.identity = identity;
        this.client = client;
        this.events = events;
        this.forwarded = forwarded;
    }

    public Identity identity() {
        return identity;
    }

    public Meter meter() {
        return meter;
    }

    public boolean translating() {
        return forwarded == null;
    }

    /** The most heap that the reply's blocks and text need. */
    public long heapBytes() {
        return (long) pieces * HEAP_BYTES_PER_BLOCK + characters * HEAP_BYTES_PER_CHARACTER;
    }

    /** At least the UTF-8 length of the text, reasoning and arguments so far. */
    public long outputBytes() {
        return outputBytes;
    }

    public boolean hasOutput() {
        return hasOutput;
    }

    public List<String> changes() {
        return List.copyOf(changes);
    }

    /** Passes an event on to a client of the provider's own format. */
    public void forward(ObjectNode event) {
        if (forwarded != null) {
            forwarded.accept(event);
        }
    }

    /** The client's tool that the provider knows by this name. */
    public ClientTool tool(String name) {
        if (name.isEmpty()) {
            throw new WireException("a tool call has no name");
        }
        ClientTool known = client.tools().get(name);
        return known != null ? known : new ClientTool(name, null, ClientTool.Kind.FUNCTION);
    }

    /** A call under the provider's id, or under a new one if a result could not be matched to that. */
    public Block.Call call(String id, ClientTool tool) {
        String usable = id.isBlank() || callIds.contains(id) ? identity.id("call_", callIds.size()) : id;
        callIds.add(usable);
        return new Block.Call(usable, tool);
    }

    /** Counts something that a decoder must keep track of, against the limit on blocks. */
    public void track() {
        if (++pieces > MAX_BLOCKS) {
            throw new OverLimit("the reply has more than " + MAX_BLOCKS + " blocks");
        }
    }

    /** Counts text that will be kept, against the limit on a reply's content. */
    public void keep(String text) {
        characters += text.length();
        if (characters > Json.MAX_BYTES) {
            throw new OverLimit("the reply's content", Json.MAX_BYTES);
        }
    }

    /** Starts a block and returns its number. */
    public int start(Block kind) {
        hasOutput |= kind instanceof Block.Call;
        events.accept(new StreamEvent.Start(blocks, kind));
        return blocks++;
    }

    public void delta(int block, String text) {
        if (!text.isEmpty()) {
            keep(text);
            hasOutput = true;
            for (int i = 0; i < text.length(); i++) {
                outputBytes += text.charAt(i) < 0x80 ? 1 : 3;
            }
            events.accept(new StreamEvent.Delta(block, text));
        }
    }

    public void end(int block) {
        events.accept(new StreamEvent.End(block));
    }

    public void seal(int block, Part.Seal seal) {
        keep(seal.json());
        hasOutput = true;
        lost("sealed reasoning");
        events.accept(new StreamEvent.Sealed(block, seal));
    }

    public void opaque(Part.Native part) {
        keep(part.json());
        hasOutput = true;
        lost(Nodes.isIdentifier(part.type()) ? part.type() : "an unknown block");
        events.accept(new StreamEvent.Opaque(part));
    }

    /** Ends the reply. Several servers report an ordinary stop after tool calls, or tool calls without any. */
    public void stop(StopReason stated) {
        events.accept(new StreamEvent.Stop(settle(stated)));
    }

    /** The reason that agrees with the calls seen. */
    public StopReason settle(StopReason stated) {
        return switch (stated) {
            case END_TURN, TOOL_CALLS -> callIds.isEmpty() ? StopReason.END_TURN : StopReason.TOOL_CALLS;
            case STOP_SEQUENCE, LENGTH, REFUSAL, PAUSED -> stated;
        };
    }

    public void fail(JsonNode report) {
        events.accept(new StreamEvent.Failure(report));
    }

    /** Reads a stop reason that no table has as an ordinary stop, and says so. */
    public StopReason unknownStop(String reason) {
        note("read the unknown stop reason " + (Nodes.isIdentifier(reason) ? reason + " " : "")
                + "as an ordinary stop");
        return StopReason.END_TURN;
    }

    /** Notes something that reaches only a client of the provider's own format. */
    public void lost(String what) {
        if (translating()) {
            note("dropped " + what + " from the reply: not in "
                    + client.format().key());
        }
    }

    private void note(String change) {
        if (changes.size() < MAX_CHANGES) {
            changes.add(change);
        }
    }
}
