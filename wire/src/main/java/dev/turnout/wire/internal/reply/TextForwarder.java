package dev.turnout.wire.internal.reply;

import dev.turnout.wire.internal.reply.codec.Block;
import dev.turnout.wire.internal.reply.codec.ReplyCodec;
import dev.turnout.wire.internal.reply.codec.ReplySink;
import dev.turnout.wire.internal.reply.codec.StreamEvent;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.node.ObjectNode;

/**
 * Forwards a run of text deltas as bytes. Most of a stream is one event over and over, with another text. When decoding
 * such an event has done nothing but add its text and send the client one event, both become templates, and the next
 * events of that form are never parsed. The client gets the bytes that decoding would have given.
 */
final class TextForwarder {
    /** OpenAI pads each chunk with this, to hide the length of its text. */
    private static final String PADDING = "obfuscation";

    /** A stream whose events never repeat is left alone after so many tries. */
    private static final int MOST_UNUSED = 8;

    private static final int LONGEST_EVENT = 1024;

    private record Form(String name, int block, EventTemplate received, EventTemplate sent) {}

    private final JsonPointer text;
    private final String clientKey;
    private final ReplyWriter writer;
    private final ReplySink sink;
    private final BitSet textBlocks = new BitSet();
    private @Nullable Form form;
    private int unused;
    private boolean forwarding;

    // What the event being decoded has led to.
    private int steps;
    private StreamEvent.@Nullable Delta delta;

    TextForwarder(JsonPointer text, JsonPointer clientText, ReplyWriter writer, ReplySink sink) {
        this.text = text;
        this.clientKey = clientText.last().getMatchingProperty();
        this.writer = writer;
        this.sink = sink;
    }

    /** Whether the present step reaches the client by a template, and so needs no encoding. */
    boolean forwarding() {
        return forwarding;
    }

    /** Hears each step of the reply. */
    void saw(StreamEvent event) {
        steps++;
        delta = event instanceof StreamEvent.Delta more && textBlocks.get(more.block()) ? more : null;
        if (event instanceof StreamEvent.Start(int block, Block.Text unusedKind)) {
            textBlocks.set(block);
        }
    }

    /** False if the event has to be decoded. */
    boolean forward(String name, byte[] data) {
        Form known = form;
        List<String> values = known == null || !known.name().equals(name)
                ? null
                : known.received().match(data);
        if (known == null || values == null || values.getFirst().isEmpty()) {
            form = null;
            return false;
        }
        unused = 0;
        forwarding = true;
        sink.delta(known.block(), values.getFirst());
        forwarding = false;
        writer.write(known.sent(), values);
        return true;
    }

    /** Has an event decoded, and learns its form if it can. */
    void decode(String name, byte[] data, ObjectNode event, ReplyCodec.Decoder decoder) {
        if (unused >= MOST_UNUSED
                || data.length > LONGEST_EVENT
                || !event.at(text).isString()
                || !decoder.holdsOnlyText(event)) {
            decoder.read(event);
            return;
        }
        String own = event.at(text).stringValue();
        int start = writer.pendingBytes();
        int written = writer.eventsWritten();
        steps = 0;
        decoder.read(event);
        StreamEvent.Delta only = steps == 1 ? delta : null;
        // A stream's first event differs from the rest: in Chat it names the role.
        if (only != null && only.text().equals(own) && written > 0 && writer.eventsWritten() == written + 1) {
            unused++;
            String key = text.last().getMatchingProperty();
            EventTemplate received = EventTemplate.of(data, event.has(PADDING) ? List.of(key, PADDING) : List.of(key));
            EventTemplate sent = writer.templateSince(
                    start,
                    event.has(PADDING) && !sink.translating() ? List.of(clientKey, PADDING) : List.of(clientKey));
            form = received == null || sent == null ? null : new Form(name, only.block(), received, sent);
        }
    }
}
