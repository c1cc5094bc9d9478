package dev.turnout.routing;

import dev.turnout.wire.Conversation;
import dev.turnout.wire.Request;
import dev.turnout.wire.Usage;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One request as a {@link Router} sees it. Every call made through it reaches the receipt and the allowance. */
public interface Turn {
    /** The client's request. */
    Request request();

    /** The request's conversation, decoded on first use. */
    default Conversation conversation() {
        return request().conversation();
    }

    /** A digest of the conversation: a client's retry has the same one. */
    String fingerprint();

    /** When the turn began. */
    Instant time();

    /** Whether a sub-agent sent this for work that its parent handed to it. */
    boolean delegated();

    /** Whether this is a client's housekeeping, such as a title or a summary. Its state changes are not kept. */
    boolean maintenance();

    /** The last answered turn of this session and agent. */
    Optional<Previous> previous();

    /** What the router keeps under this key for this caller, route, session and agent. */
    <T> State<T> state(State.Key<T> key);

    /** Starts a model call and returns at once. An answer that ends up unserved is cancelled and shown as discarded. */
    Call call(Target target, Request request, Call.Purpose purpose);

    /** Puts one multiple-choice question to a decision model, in a single attempt. */
    Question.Answer ask(Target decisionTarget, Question question) throws CallException;

    /**
     * Runs work once the answer is complete, without delaying it. The work is dropped when the answer fails or the
     * client leaves. While it runs, the receipt is incomplete and the session's next {@link State#get} waits, for up to four seconds.
     */
    void later(Runnable work);

    /** Whether this route's judge has been timing out, so that a router had better judge {@link #later} than wait. */
    default boolean judgeIsSlow() {
        return false;
    }

    /** Puts a step of the decision on the receipt, before the outcome's own or, from later work, after it. */
    void note(Decision decision);

    /** A past turn: the name of the target that answered it, what that used, and when it ended. */
    record Previous(String target, @Nullable Usage usage, Instant time) {}
}
