package dev.turnout.routing.internal.judge;

import dev.turnout.routing.CallException;
import dev.turnout.routing.Decision;
import dev.turnout.routing.Target;
import org.jspecify.annotations.Nullable;

/** A judge failed or talked nonsense. The message is fit for a receipt: it quotes neither judge nor provider. */
public final class JudgeException extends Exception {
    private static final long serialVersionUID = 1L;

    private final String reason;

    private JudgeException(String reason, String message, @Nullable CallException cause) {
        super(message, cause, false, false);
        this.reason = reason;
    }

    public static JudgeException failed(CallException cause) {
        return new JudgeException(reasonFor(cause), "the judge failed (" + cause.summary() + ")", cause);
    }

    /** The judge answered, but its reply has this flaw. */
    public static JudgeException unusable(String flaw) {
        return new JudgeException("parse_error", "the judge's reply " + flaw, null);
    }

    private static String reasonFor(CallException failure) {
        return switch (failure.kind()) {
            case TIMEOUT -> "timeout";
            case TRANSPORT -> "transport";
            case BAD_REPLY -> "invalid_response";
            case UNAVAILABLE, REJECTED, UNSUPPORTED, OVERFLOW ->
                failure.status() >= 500 ? "upstream_5xx" : "upstream_non_5xx";
            case LIMIT -> "client_error";
            case CANCELLED -> "call_error";
        };
    }

    /** Whether the call was stopped on purpose, by a spent allowance or a client that left. */
    public boolean stopped() {
        return getCause() instanceof CallException failure
                && (failure.kind() == CallException.Kind.LIMIT || failure.kind() == CallException.Kind.CANCELLED);
    }

    /** Fails the turn if the call itself failed and the route does not fail open, or if it was {@link #stopped}. */
    public void rethrowUnless(boolean failOpen) throws CallException {
        if (getCause() instanceof CallException failure && (!failOpen || stopped())) {
            throw failure;
        }
    }

    /** The receipt's account of this failure, and of what the router did about it. */
    public Decision survived(Target target, String consequence) {
        return Decision.of(target, getMessage() + ": " + consequence).from("judge_failed:" + reason);
    }
}
