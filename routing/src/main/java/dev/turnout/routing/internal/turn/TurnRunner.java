package dev.turnout.routing.internal.turn;

import dev.turnout.routing.Receipt;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.session.Identity;
import dev.turnout.routing.internal.session.Session;
import dev.turnout.routing.internal.session.Sessions;
import dev.turnout.routing.internal.store.SessionStore;
import dev.turnout.wire.Request;
import java.time.InstantSource;
import java.util.HexFormat;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Begins turns. A host keeps one for as long as it runs. */
public final class TurnRunner {
    private static final HexFormat HEX = HexFormat.of();

    /**
     * A turn to run.
     *
     * @param caller the name of the key that pays for it
     * @param forced the target that the user demands, whatever the router would say
     * @param parentId the receipt of the delegated task that it is part of
     */
    public record Order(
            Route route,
            Request request,
            Identity identity,
            @Nullable String caller,
            @Nullable Target forced,
            @Nullable String parentId) {
        public Order(
                Route route, Request request, Identity identity, @Nullable String caller, @Nullable Target forced) {
            this(route, request, identity, caller, forced, null);
        }
    }

    private final InstantSource clock;
    private final RandomGenerator random;
    private final Sessions sessions;

    /** The generator is used from many threads. */
    public TurnRunner(SessionStore store, InstantSource clock, RandomGenerator random) {
        this.clock = clock;
        this.random = random;
        this.sessions = new Sessions(store, clock, this::newId);
    }

    public Sessions sessions() {
        return sessions;
    }

    /**
     * Begins a turn, which its host must end.
     *
     * @param caller makes the turn's model caller, given its session
     * @param receipts gets the receipt when the answer ends and, if that one was incomplete, again when it is complete
     */
    public <X extends Exchange> RunningTurn<X> begin(
            Order order, Function<Session, ModelCaller<X>> caller, Consumer<Receipt> receipts) {
        Account account = new Account(newReceiptId(), clock.instant(), order);
        Session.Subject subject =
                new Session.Subject(order.caller(), order.route().id(), order.identity(), order.request());
        Session session = new Session(sessions, subject, account::change);
        return new RunningTurn<>(new RouterView<>(order, session, caller.apply(session), account), clock, receipts);
    }

    /** Ids begin with the time, so that an index of them grows at its end. */
    private String newId() {
        return HEX.toHexDigits(clock.millis(), 12) + HEX.toHexDigits(random.nextLong());
    }

    public String newReceiptId() {
        return "rcpt_" + newId();
    }
}
