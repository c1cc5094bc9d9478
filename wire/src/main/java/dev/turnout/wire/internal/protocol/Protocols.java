package dev.turnout.wire.internal.protocol;

import dev.turnout.wire.Format;
import java.util.List;
import java.util.ServiceLoader;

/** The registered protocols. */
public final class Protocols {
    private static final List<Protocol> ALL =
            ServiceLoader.load(Protocol.class, Protocol.class.getClassLoader()).stream()
                    .map(ServiceLoader.Provider::get)
                    .toList();

    private Protocols() {}

    public static List<Protocol> all() {
        return ALL;
    }

    /** Those that clients may speak. The first is that of a request whose path names none. */
    public static List<ClientProtocol> served() {
        return ALL.stream()
                .filter(ClientProtocol.class::isInstance)
                .map(ClientProtocol.class::cast)
                .toList();
    }

    public static Protocol of(Format format) {
        for (Protocol protocol : ALL) {
            if (protocol.format().equals(format)) {
                return protocol;
            }
        }
        throw new IllegalArgumentException("no protocol is registered for " + format);
    }

    public static ClientProtocol ofClient(Format format) {
        return (ClientProtocol) of(format);
    }
}
