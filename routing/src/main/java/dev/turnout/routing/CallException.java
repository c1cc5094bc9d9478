package dev.turnout.routing;

import java.util.Map;

/** Why a model call gave no reply. The message may quote the provider, so receipts carry only {@link #summary}. */
public final class CallException extends Exception {
    private static final long serialVersionUID = 1L;

    /** The kinds of failure, by what can be done about them. */
    public enum Kind {
        /** The connection failed or broke. */
        TRANSPORT(true),
        /** The provider is down, throttling, out of credit or cooling down. */
        UNAVAILABLE(true),
        /** The provider's reply could not be read. */
        BAD_REPLY(true),
        /** The conversation does not fit the model. */
        OVERFLOW(true),
        /** This target cannot answer the request as it was meant, and was not sent it. */
        UNSUPPORTED(true),
        /** The call's deadline passed. */
        TIMEOUT(false),
        /** The request itself was refused. */
        REJECTED(false),
        /** An allowance or a plan stands in the way. That is the user's to decide, so it must not change the model. */
        LIMIT(false),
        /** The client left, or the call was no longer needed. */
        CANCELLED(false);

        private final boolean fallsBack;

        Kind(boolean fallsBack) {
            this.fallsBack = fallsBack;
        }

        /** Whether another target may answer instead. */
        public boolean fallsBack() {
            return fallsBack;
        }
    }

    private final Kind kind;
    private final int status;
    private final String code;
    private final Map<String, String> headers;

    public CallException(Kind kind, int status, String code, String message) {
        this(kind, status, code, message, Map.of());
    }

    public CallException(Kind kind, int status, String code, String message, Map<String, String> headers) {
        super(message, null, false, false);
        this.kind = kind;
        this.status = status;
        this.code = code;
        this.headers = Map.copyOf(headers);
    }

    public Kind kind() {
        return kind;
    }

    /** The HTTP status that a client should get. */
    public int status() {
        return status;
    }

    /** A short name for programs, such as {@code context_length_exceeded}. */
    public String code() {
        return code;
    }

    /** Headers that a client should get, such as {@code retry-after}. */
    public Map<String, String> headers() {
        return headers;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }

    /** The status and code, which hold no conversation text. */
    public String summary() {
        return status + " " + code;
    }
}
