package dev.turnout.wire.internal.reply;

import dev.turnout.wire.Format;
import dev.turnout.wire.Reply;
import dev.turnout.wire.StopReason;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.ReplyShape;
import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.billing.BillingReport;
import dev.turnout.wire.internal.reply.event.Decoding;
import dev.turnout.wire.internal.reply.event.Dialect;
import dev.turnout.wire.internal.reply.event.Identity;
import dev.turnout.wire.internal.reply.event.OverLimit;
import dev.turnout.wire.internal.reply.event.StreamEvent;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Carries one successful upstream response to one client. It does no I/O, and one thread uses it at a time.
 *
 * <p>Bytes become the provider's events, which a decoder repairs and reads into neutral events. A client of the same
 * format gets the repaired events; any other gets the neutral ones, encoded. The events that tell of success are kept
 * for {@link #finish}, so the caller can still choose {@link #fail}.
 */
public final class Relay {
    private final ReplyShape client;
    private final Outlet outlet;
    private final Transcript transcript = new Transcript();
    private final Decoding decoding;
    private final Dialect.Source source;
    private final @Nullable Sequencer sequencer;
    private final @Nullable Intake intake;
    private @Nullable Usage givenUsage;
    private @Nullable Ending ending;
    private boolean closed;

    private Relay(@Nullable Format upstream, boolean upstreamStreams, ReplyShape client, Stamp stamp) {
        Identity identity = stamp.identity();
        boolean forwards = upstream == client.format();
        this.client = client;
        this.outlet = client.stream() ? new StreamOutlet(client.format(), identity) : new BodyOutlet(client.format());
        this.decoding = new Decoding(identity, client, this::accept, forwards ? outlet::write : null);
        Dialect.Decoder decoder = null;
        if (upstream == null) {
            this.intake = null;
        } else {
            decoder = Dialects.of(upstream).decoder(decoding, client);
            this.intake =
                    new Intake(Dialects.of(upstream), upstreamStreams, decoder, decoding::fail, () -> ending != null);
        }
        if (forwards && decoder != null) {
            this.source = decoder;
            this.sequencer = null;
        } else {
            Dialect.Encoder encoder = Dialects.of(client.format()).encoder(identity, client, outlet::write);
            this.source = encoder;
            this.sequencer = new Sequencer(encoder);
        }
    }

    /** A relay for a provider's response, which streams if its content type says so. */
    public static Relay of(Format upstream, boolean upstreamStreams, ReplyShape client, Stamp stamp) {
        return new Relay(upstream, upstreamStreams, client, stamp);
    }

    /** A relay for an answer made without a model. It has already ended. */
    public static Relay of(Reply reply, ReplyShape client, Stamp stamp) {
        Relay relay = new Relay(null, false, client, stamp);
        relay.givenUsage = reply.usage();
        relay.guard(() -> Recital.recite(reply, client, relay.decoding));
        return relay;
    }

    /** Reads the next upstream bytes. Bad ones set the ending; those after the ending are ignored. */
    public void feed(byte[] bytes) {
        if (intake != null) {
            guard(() -> intake.feed(bytes));
        }
    }

    /** The upstream has closed. There is an ending after this. */
    public void end() {
        if (intake != null) {
            guard(intake::close);
        }
        settle(new Ending.Cut());
    }

    /** Whether text, reasoning or a call has been seen. Opening events and pings are not output. */
    public boolean hasOutput() {
        return decoding.hasOutput();
    }

    /** A bound on the tokens of the output that has been seen. */
    public long outputTokensAtMost() {
        return decoding.outputBytes();
    }

    /** The client's bytes so far, without the terminal events. Always empty for a buffered client. */
    public byte[] drain() {
        return outlet.drain();
    }

    /** How many bytes {@link #drain} would return. */
    public int pendingBytes() {
        return outlet.pendingBytes();
    }

    /** An estimate of the most heap that this reply needs, if it ends with what has been fed so far. */
    public long heapBytes() {
        long input = intake == null ? 0 : intake.heapBytes(!client.stream());
        // A buffer that doubles holds its old and its new array at once, and draining it makes a copy.
        return Math.max(input, decoding.heapBytes()) + 3L * outlet.pendingBytes();
    }

    /** How the response ended, as soon as that is known. It never changes. */
    public @Nullable Ending ending() {
        return ending;
    }

    /** The usage reported so far, or null if there was none. */
    public @Nullable Usage usage() {
        return givenUsage != null ? givenUsage : decoding.meter().usage();
    }

    /** What else the provider has said so far that bears on the bill. */
    public BillingReport billing() {
        return decoding.meter().billing();
    }

    /** What could not cross to the client's format, without any conversation text. */
    public List<String> changes() {
        return decoding.changes();
    }

    /**
     * Lets the reply keep only the first 64K and last 16K characters of each long text or unsealed reasoning. A buffered
     * client and a Responses client are sent the whole at the end, so for them this does nothing.
     */
    public void keepExcerptOnly() {
        if (client.stream() && client.format() != Format.OPENAI_RESPONSES) {
            transcript.keepExcerptOnly();
        }
    }

    /** Tells a listener the visible text so far, and from then on each further piece. */
    public void onText(Consumer<String> listener) {
        transcript.onText(listener);
    }

    /** All remaining bytes of a completed reply, with the receipt in its body or last event. */
    public byte[] finish(String receiptJson) {
        if (!(ending instanceof Ending.Completed)) {
            throw new IllegalStateException("Only a completed reply can finish; send fail() instead");
        }
        close();
        return outlet.finish(source.closing(), receiptJson);
    }

    /** The undrained events and then one error; for a buffered client, the error's body. */
    public byte[] fail(ClientError error, String receiptJson) {
        close();
        return outlet.fail(error, receiptJson);
    }

    /**
     * Bytes that keep a streaming client waiting. Until something has been drained they reveal nothing of this reply's
     * output, and another reply may follow them; after that they include any undrained events.
     */
    public byte[] keepAlive() {
        return closed ? new byte[0] : outlet.keepAlive();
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
        } catch (OverLimit tooLarge) {
            settle(new Ending.Malformed(String.valueOf(tooLarge.getMessage()), true));
        } catch (WireException broken) {
            settle(new Ending.Malformed(String.valueOf(broken.getMessage()), false));
        }
    }

    private void settle(Ending outcome) {
        if (ending == null) {
            ending = outcome;
        }
    }

    private void accept(StreamEvent event) {
        transcript.accept(event);
        if (sequencer != null) {
            sequencer.accept(event, usage());
        }
        if (event instanceof StreamEvent.Stop(StopReason reason)) {
            settle(new Ending.Completed(new Reply(transcript.message(), reason, usage()), source.responseId()));
        } else if (event instanceof StreamEvent.Failure(JsonNode report)) {
            settle(new Ending.Failed(ProviderError.inReply(report)));
        }
    }
}
