package dev.turnout.gateway.internal.http;

import org.jspecify.annotations.Nullable;

/** Who gets in. Without keys that is anyone who can connect, and only those on this machine see reports. */
public final class Access {
    private record Anonymous(boolean admin) implements Caller {
        @Override
        public @Nullable String name() {
            return null;
        }

        @Override
        public boolean seesOwn() {
            return admin;
        }
    }

    /** Whether every call needs a key. */
    public boolean needsKey() {
        return false;
    }

    /** Runs on the request's own thread, before its body is read. */
    public Caller admit(Visit visit) throws Refusal {
        return new Anonymous(visit.fromLoopback());
    }
}
