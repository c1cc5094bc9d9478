package dev.turnout.engine.internal.platform;

import dev.turnout.routing.CallException;
import dev.turnout.wire.internal.protocol.Protocol;
import java.net.URI;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;

/** How a service wants a call addressed and signed, apart from what the call says. */
public interface Platform {
    /** A server that takes a protocol's calls as they are. */
    Platform DIRECT = new Platform() {};

    /** An HTTP request. Header names are in lower case. */
    @SuppressWarnings("ArrayRecordComponent") // Bodies are large, and never copied or compared.
    record Call(URI address, Map<String, String> headers, byte[] body) {
        @Override
        public String toString() {
            return address.getRawAuthority();
        }
    }

    /** The path of an operation, with any query, below the provider's base path. */
    default String path(Protocol protocol, Protocol.Operation operation, String basePath, String model) {
        return Objects.requireNonNull(protocol.path(operation, basePath, model));
    }

    /** The call as it is sent. This may block to fetch a token. */
    default Call prepare(Call call, Protocol.Operation operation, String model) throws CallException {
        return call;
    }

    /** What turns the bytes of one response of this content type into those that its protocol reads. */
    default UnaryOperator<byte[]> reframing(String contentType) {
        return bytes -> bytes;
    }

    /** The libraries' messages may quote a token server's answer, so only their kind is passed on. */
    static CallException noCredentials(Exception cause, String remedy) {
        return new CallException(
                CallException.Kind.REJECTED,
                401,
                "no_cloud_credentials",
                "no credentials could be had (" + cause.getClass().getSimpleName() + "); " + remedy);
    }
}
