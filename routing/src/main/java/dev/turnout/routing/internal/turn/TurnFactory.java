package dev.turnout.routing.internal.turn;

import dev.turnout.routing.internal.session.Session;
import dev.turnout.routing.internal.session.Sessions;
import dev.turnout.routing.internal.store.SessionStore;
import java.time.InstantSource;
import java.util.HexFormat;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/** Makes turns that share one store of sessions. The generator names them, and is used from many threads. */
public final class TurnFactory {
    private final InstantSource clock;
    private final RandomGenerator random;
    private final Sessions sessions;

    public TurnFactory(SessionStore store, InstantSource clock, RandomGenerator random) {
        this.clock = clock;
        this.random = random;
        this.sessions = new Sessions(store, clock, this::newId);
    }

    public Sessions sessions() {
        return sessions;
    }

    /** A turn that its caller must then execute. The host is made for the turn's session. */
    public <X extends HostCall> RealTurn<X> newTurn(TurnRequest request, Function<Session, TurnHost<X>> host) {
        ReceiptBuilder receipt = new ReceiptBuilder(newReceiptId(), clock.instant(), request);
        Session session = new Session(
                sessions,
                new Session.Subject(request.key(), request.route().id(), request.identity(), request.request()),
                receipt::change);
        return new RealTurn<>(request, host.apply(session), session, receipt, clock);
    }

    public String newReceiptId() {
        return "rcpt_" + newId();
    }

    /** Ids begin with the time, so that an index of them grows at its end. */
    private String newId() {
        return HexFormat.of().toHexDigits(clock.millis(), 12) + HexFormat.of().toHexDigits(random.nextLong());
    }
}
