package dev.turnout.wire.internal.reply;

import dev.turnout.wire.Format;
import dev.turnout.wire.Reply;
import dev.turnout.wire.StopReason;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.ReplyShape;
import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.billing.BillingReport;
import dev.turnout.wire.internal.error.ClientError;
import dev.turnout.wire.internal.error.ProviderError;
import dev.turnout.wire.internal.protocol.Protocol;
import dev.turnout.wire.internal.protocol.Protocols;
import dev.turnout.wire.internal.reply.codec.ReplyCodec;
import dev.turnout.wire.internal.reply.codec.ReplyIdentity;
import dev.turnout.wire.internal.reply.codec.ReplySink;
import dev.turnout.wire.internal.reply.codec.StreamEvent;
import dev.turnout.wire.internal.reply.codec.TooLargeException;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Carries one successful upstream response to one client. It does no I/O, and one thread uses it at a time.
 *
 * <p>Bytes become the provider's events, which a decoder repairs and reads into neutral events. A client of the same
 * format gets the repaired events; any other gets the neutral ones, encoded. The events that tell of success are kept
 * for {@link #finish}, so the caller can still choose {@link #fail}.
 */
public final class Relay {
    private final ReplyShape client;
    /** Null for a caller in this process. */
    private final @Nullable ReplyWriter writer;

    private final ReplyCollector collector = new ReplyCollector();
    private final ReplySink sink;
    private final ReplyCodec.@Nullable Source source;
    private final @Nullable BlockSequencer sequencer;
    private final @Nullable ResponseReader reader;
    private final @Nullable TextForwarder forwarder;
    private @Nullable Usage givenUsage;
    private @Nullable ReplyEnding ending;
    private boolean closed;

    private Relay(
            @Nullable Format upstream,
            boolean upstreamStreams,
            ReplyShape client,
            ReplyIdentity identity,
            boolean forwardsBytes) {
        Format format = client.format();
        this.client = client;
        this.writer = format == null ? null : new ReplyWriter(format, client.stream(), identity);
        Consumer<ObjectNode> out = writer == null ? event -> {} : writer::write;
        ReplyCodec.Encoder encoder = format == null || format.equals(upstream)
                ? null
                : Protocols.ofClient(format).replyEncoder(identity, client, out);
        this.sequencer = encoder == null ? null : new BlockSequencer(encoder);
        this.sink = new ReplySink(identity, client, this::accept, encoder == null ? out : null);
        Protocol protocol = upstream == null ? null : Protocols.of(upstream);
        ReplyCodec.Decoder decoder = protocol == null ? null : protocol.replyDecoder(sink, client);
        this.source = encoder == null ? decoder : encoder;
        JsonPointer received = decoder == null ? null : decoder.textOfDelta();
        JsonPointer sent = source == null ? null : source.textOfDelta();
        this.forwarder = forwardsBytes && client.stream() && writer != null && received != null && sent != null
                ? new TextForwarder(received, sent, writer, sink)
                : null;
        this.reader = protocol == null || decoder == null
                ? null
                : new ResponseReader(protocol, upstreamStreams, decoder, sink::fail, () -> ending != null, forwarder);
    }

    /** A relay for a provider's response, which streams if its content type says so. */
    public static Relay of(Format upstream, boolean upstreamStreams, ReplyShape client, ReplyIdentity identity) {
        return new Relay(upstream, upstreamStreams, client, identity, true);
    }

    /** The same with every event decoded, against which forwarding is tested. */
    static Relay decoding(Format upstream, ReplyShape client, ReplyIdentity identity) {
        return new Relay(upstream, true, client, identity, false);
    }

    /** A relay for an answer made without a model. It has already ended. */
    public static Relay of(Reply reply, ReplyShape client, ReplyIdentity identity) {
        Relay relay = new Relay(null, false, client, identity, false);
        relay.givenUsage = reply.usage();
        relay.guard(() -> relay.sink.replay(reply));
        return relay;
    }

    /** Reads the next upstream bytes. Bad ones set the ending; those after the ending are ignored. */
    public void feed(byte[] bytes) {
        if (reader != null) {
            guard(() -> reader.feed(bytes));
        }
    }

    /** The upstream has closed. There is an ending after this. */
    public void end() {
        if (reader != null) {
            guard(reader::close);
        }
        settle(new ReplyEnding.Cut());
    }

    /** Whether text, reasoning or a call has been seen. Opening events and pings are not output. */
    public boolean hasOutput() {
        return sink.hasOutput();
    }

    /** A bound on the tokens of the output that has been seen. */
    public long outputTokensAtMost() {
        return sink.outputBytes();
    }

    /** The client's bytes so far, without the terminal events. Always empty for a buffered client. */
    public byte[] drain() {
        return writer().drain();
    }

    /** How many bytes {@link #drain} would return. */
    public int pendingBytes() {
        return writer == null ? 0 : writer.pendingBytes();
    }

    /** An estimate of the most heap that this reply needs, if it ends with what has been fed so far. */
    public long heapBytes() {
        long input = reader == null ? 0 : reader.heapBytes(!client.stream());
        // A buffer that doubles holds its old and its new array at once, and draining it makes a copy.
        return Math.max(input, sink.heapBytes()) + 3L * pendingBytes();
    }

    /** How the response ended, as soon as that is known. It never changes. */
    public @Nullable ReplyEnding ending() {
        return ending;
    }

    /** The usage reported so far, or null if there was none. */
    public @Nullable Usage usage() {
        return givenUsage != null ? givenUsage : sink.meter().usage();
    }

    /** What else the provider has said so far that bears on the bill. */
    public BillingReport billing() {
        return sink.meter().billing();
    }

    /** What could not cross to the client's format, without any conversation text. */
    public List<String> changes() {
        return sink.changes();
    }

    /**
     * Lets the reply keep only the first 64K and last 16K characters of each long text or unsigned reasoning. It does
     * nothing for a client that is sent the whole reply at the end.
     */
    public void keepExcerptOnly() {
        if (!writer().holdsWholeReply()) {
            collector.keepExcerptOnly();
        }
    }

    /** Tells a listener the visible text so far, and from then on each further piece. */
    public void onText(Consumer<String> listener) {
        collector.onText(listener);
    }

    /** All remaining bytes of a completed reply, with the receipt in its body or last event. */
    public byte[] finish(String receiptJson) {
        if (!(ending instanceof ReplyEnding.Completed)) {
            throw new IllegalStateException("Only a completed reply can finish; send fail() instead");
        }
        close();
        return writer().finish(Objects.requireNonNull(source).closing(), receiptJson);
    }

    /** The undrained events and then one error; for a buffered client, the error's body. */
    public byte[] fail(ClientError error, String receiptJson) {
        close();
        return writer().fail(error, receiptJson);
    }

    /**
     * Bytes that keep a streaming client waiting. Until something has been drained they reveal nothing of this reply's
     * output, and another reply may follow them; after that they include any undrained events.
     */
    public byte[] keepAlive() {
        return closed ? new byte[0] : writer().keepAlive();
    }

    private ReplyWriter writer() {
        return Objects.requireNonNull(writer, "a caller in this process is sent no bytes");
    }

    private void close() {
        if (closed) {
            throw new IllegalStateException("The client has had its ending");
        }
        closed = true;
    }

    private void guard(Runnable step) {
        if (ending != null || closed) {
            return;
        }
        try {
            step.run();
        } catch (TooLargeException tooLarge) {
            settle(new ReplyEnding.Malformed(String.valueOf(tooLarge.getMessage()), true));
        } catch (WireException broken) {
            settle(new ReplyEnding.Malformed(String.valueOf(broken.getMessage()), false));
        }
    }

    private void settle(ReplyEnding outcome) {
        if (ending == null) {
            ending = outcome;
        }
    }

    private void accept(StreamEvent event) {
        collector.accept(event);
        if (forwarder != null) {
            forwarder.saw(event);
        }
        if (sequencer != null && (forwarder == null || !forwarder.forwarding())) {
            sequencer.accept(event, usage());
        }
        if (event instanceof StreamEvent.Stop(StopReason reason)) {
            settle(new ReplyEnding.Completed(
                    new Reply(collector.message(), reason, usage()), source == null ? "" : source.responseId()));
        } else if (event instanceof StreamEvent.Failure(JsonNode report)) {
            settle(new ReplyEnding.Failed(ProviderError.inReply(report)));
        }
    }
}
