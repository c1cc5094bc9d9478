package dev.turnout.wire.internal.reply.codec;

import dev.turnout.wire.Part;
import dev.turnout.wire.Reply;
import dev.turnout.wire.StopReason;
import dev.turnout.wire.internal.ClientTool;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.ReplyShape;
import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.json.JsonFields;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Where a decoder puts what it finds: neutral events, repaired events of its own format, usage and changes. */
public final class ReplySink {
    public static final int MAX_BLOCKS = 10_000;
    private static final int MAX_CHANGES = 32;
    private static final int HEAP_BYTES_PER_BLOCK = 4096;

    /** Text is kept by the decoder, the transcript and the encoder, each in a buffer that doubles as it grows. */
    private static final int HEAP_BYTES_PER_CHARACTER = 16;

    private final ReplyIdentity identity;
    private final ReplyShape client;
    private final Consumer<StreamEvent> events;
    private final @Nullable Consumer<ObjectNode> forwarded;
    private final UsageMeter meter = new UsageMeter();
    private final Set<String> callIds = new HashSet<>();
    private final Set<String> changes = new LinkedHashSet<>();
    private int blocks;
    private int pieces;
    private long characters;
    private long outputBytes;
    private boolean hasOutput;

    /** Without a consumer of forwarded events, the reply is being translated. */
    public ReplySink(
            ReplyIdentity identity,
            ReplyShape client,
            Consumer<StreamEvent> events,
            @Nullable Consumer<ObjectNode> forwarded) {
        this.identity = identity;
        this.client = client;
        this.events = events;
        this.forwarded = forwarded;
    }

    public ReplyIdentity identity() {
        return identity;
    }

    public UsageMeter meter() {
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
            throw new TooLargeException("the reply has more than " + MAX_BLOCKS + " blocks");
        }
    }

    /** Counts text that will be kept, against the limit on a reply's content. */
    public void keep(String text) {
        characters += text.length();
        if (characters > Json.MAX_BYTES) {
            throw new TooLargeException("the reply's content", Json.MAX_BYTES);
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

    public void sign(int block, Part.Signature signature) {
        keep(signature.json());
        hasOutput = true;
        lost("signed reasoning");
        events.accept(new StreamEvent.Signed(block, signature));
    }

    /** Keeps something that its provider wants back before the next block, and that no client is shown. */
    public void keepState(Part.Signature state) {
        track();
        int block = start(new Block.Reasoning(true));
        events.accept(new StreamEvent.Signed(block, state));
        end(block);
    }

    public void opaque(Part.Native part) {
        keep(part.json());
        hasOutput = true;
        lost(JsonFields.isIdentifier(part.type()) ? part.type() : "an unknown block");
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

    /** Takes a finished reply, as the events that would have streamed it. */
    public void replay(Reply reply) {
        for (Part part : reply.message().parts()) {
            switch (part) {
                case Part.Text text -> whole(new Block.Text(), text.text(), null);
                case Part.Reasoning thought -> whole(new Block.Reasoning(true), thought.text(), thought.signature());
                case Part.ToolCall call -> whole(call(call.id(), toolOf(call)), call.arguments(), call.signature());
                case Part.Native other -> opaque(other);
                case Part.Image image -> lost("an image");
                case Part.Document document -> lost("a document");
                case Part.ToolResult result -> lost("a tool result");
            }
        }
        stop(reply.stopReason());
    }

    /** Takes a block that has arrived in one piece. */
    public void whole(Block kind, String text, Part.@Nullable Signature signature) {
        int block = start(kind);
        delta(block, text);
        if (signature != null) {
            sign(block, signature);
        }
        end(block);
    }

    /** A finished reply's calls already bear the client's names. Only the tool's kind is looked up. */
    private ClientTool toolOf(Part.ToolCall call) {
        return client.tools().values().stream()
                .filter(tool -> tool.name().equals(call.name()) && Objects.equals(tool.namespace(), call.namespace()))
                .findFirst()
                .orElseGet(() -> new ClientTool(call.name(), call.namespace(), ClientTool.Kind.FUNCTION));
    }

    public void fail(JsonNode report) {
        events.accept(new StreamEvent.Failure(report));
    }

    /** Reads a stop reason that no table has as an ordinary stop, and says so. */
    public StopReason unknownStop(String reason) {
        note("read the unknown stop reason " + (JsonFields.isIdentifier(reason) ? reason + " " : "")
                + "as an ordinary stop");
        return StopReason.END_TURN;
    }

    /** Notes something that reaches only a client of the provider's own format. */
    public void lost(String what) {
        if (translating()) {
            note("dropped " + what + " from the reply: not in " + client.format());
        }
    }

    private void note(String change) {
        if (changes.size() < MAX_CHANGES) {
            changes.add(change);
        }
    }
}
