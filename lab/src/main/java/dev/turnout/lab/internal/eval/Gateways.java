package dev.turnout.lab.internal.eval;

import dev.turnout.engine.internal.Engine;
import dev.turnout.engine.internal.call.SpendingLimit;
import dev.turnout.engine.internal.config.RoutesConfig;
import dev.turnout.ledger.internal.Ledger;
import java.net.URI;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Starts a gateway for one run of a command. This module cannot, since the gateway's own depends on it. */
public interface Gateways {
    /**
     * A gateway on loopback, with sessions of its own.
     *
     * @param secret the only key that it takes
     * @param stop ends it, once its judges have ended
     */
    record Opened(Engine engine, URI origin, String secret, Runnable stop) implements AutoCloseable {
        @Override
        public void close() {
            stop.run();
        }

        @Override
        public String toString() {
            return origin.toString();
        }
    }

    /** {@code key} is the name for its receipts, and {@code spending} gives each request its own. */
    Opened open(RoutesConfig config, Ledger ledger, @Nullable String key, Supplier<SpendingLimit> spending);
}
