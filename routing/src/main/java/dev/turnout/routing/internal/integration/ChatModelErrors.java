package dev.turnout.routing.internal.integration;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.routing.CallException;
import dev.turnout.routing.CallException.Kind;
import dev.turnout.routing.internal.turn.ProviderErrors;
import dev.turnout.wire.internal.error.ProviderError;
import java.io.IOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.nio.channels.UnresolvedAddressException;
import java.util.Objects;
import java.util.stream.Stream;

/** Reads a chat model's exception as the gateway would read the provider's answer. */
public final class ChatModelErrors {
    private static final int MAX_CAUSES = 16;

    private ChatModelErrors() {}

    /** The provider answered with an error. The text is its body, perhaps after some words of the SDK's. */
    static CallException refused(int status, String text) {
        ProviderError error = ProviderError.parse(
                status, text.substring(Math.max(0, text.indexOf('{'))).getBytes(UTF_8));
        return new CallException(ProviderErrors.kindOf(error), status, error.code(), error.message());
    }

    /** No answer came. */
    static CallException unanswered(Kind kind) {
        return switch (kind) {
            case TRANSPORT -> new CallException(kind, 502, "upstream_error", "the connection failed");
            case UNAVAILABLE -> new CallException(kind, 502, "upstream_error", "the provider failed");
            case CANCELLED -> new CallException(kind, 499, "cancelled", "the call was cancelled");
            default -> new CallException(kind, 500, "model_error", "the chat model raised an error");
        };
    }

    /** An exception and its causes, outermost first. */
    public static Stream<Throwable> chain(Throwable thrown) {
        return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause).limit(MAX_CAUSES);
    }

    /** Whether the request never reached the provider. */
    static boolean unsent(Throwable thrown) {
        return chain(thrown)
                .anyMatch(e -> e instanceof ConnectException
                        || e instanceof UnknownHostException
                        || e instanceof UnresolvedAddressException);
    }

    /** What is not known to be an outage changes no model: it may be a fault in the caller's own code. */
    static CallException of(Throwable thrown) {
        return unanswered(
                unsent(thrown) || chain(thrown).anyMatch(IOException.class::isInstance)
                        ? Kind.TRANSPORT
                        : Kind.REJECTED);
    }
}
