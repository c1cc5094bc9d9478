package dev.turnout.wire;

import java.util.List;
import java.util.stream.Stream;

/** What a model is asked: a client's request or a conversation made in code, and the edits to it. Immutable. */
public final class Request {
    private final Source source;
    private final List<Edit> edits;

    /** Where a request came from. Hosts implement this to keep the original beside its neutral reading. */
    public interface Source {
        /** The conversation, which may be decoded on first use. */
        Conversation conversation();
    }

    private Request(Source source, List<Edit> edits) {
        this.source = source;
        this.edits = edits;
    }

    /** A request for the next message of a conversation. */
    public static Request of(Conversation conversation) {
        return from(() -> conversation);
    }

    /** A request that a host received. */
    public static Request from(Source source) {
        return new Request(source, List.of());
    }

    /** This request with further edits, which apply in order. */
    public Request with(Edit... more) {
        return with(List.of(more));
    }

    /** This request with further edits, which apply in order. */
    public Request with(List<Edit> more) {
        return new Request(source, Stream.concat(edits.stream(), more.stream()).toList());
    }

    /** The conversation before any edit. */
    public Conversation conversation() {
        return source.conversation();
    }

    public Source source() {
        return source;
    }

    public List<Edit> edits() {
        return edits;
    }
}
