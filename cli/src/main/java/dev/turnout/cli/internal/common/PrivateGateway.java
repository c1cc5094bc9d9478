package dev.turnout.cli.internal.common;

import dev.turnout.engine.internal.call.SpendingLimit;
import dev.turnout.engine.internal.config.RoutesConfig;
import dev.turnout.gateway.internal.Gateway;
import dev.turnout.gateway.internal.ServerOptions;
import dev.turnout.gateway.internal.turn.ClientTimeouts;
import dev.turnout.lab.internal.eval.Gateways;
import dev.turnout.ledger.internal.Ledger;
import dev.turnout.routing.internal.store.MemoryStore;
import java.time.Duration;
import java.time.InstantSource;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A gateway on loopback for one run of another program, which takes only the key that it hands out. */
public final class PrivateGateway {
    /** How long the judge of a command's last turn may take. */
    private static final Duration DRAIN = Duration.ofMinutes(2);

    private PrivateGateway() {}

    /** With sessions of its own: a program may well give each of its runs the same session id. */
    public static Gateways.Opened open(
            RoutesConfig config, Ledger ledger, @Nullable String key, Supplier<SpendingLimit> spending) {
        InstantSource clock = InstantSource.system();
        ServerOptions options = new ServerOptions("127.0.0.1", 0, 1024, null, false, DRAIN, ClientTimeouts.DEFAULT);
        Gateway gateway = new Gateway(config, ledger, new MemoryStore(clock), clock, options);
        try {
            String secret = gateway.access().admitOnlyGuest(key, spending);
            return new Gateways.Opened(gateway.engine(), gateway.listen(), secret, gateway::close);
        } catch (RuntimeException e) {
            gateway.close();
            throw e;
        }
    }
}
