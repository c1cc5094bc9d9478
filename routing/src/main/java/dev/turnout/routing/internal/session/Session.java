package dev.turnout.routing.internal.session;

import dev.turnout.routing.State;
import dev.turnout.routing.Turn;
import dev.turnout.routing.internal.store.FailOpenStore;
import dev.turnout.routing.internal.store.SessionStore;
import dev.turnout.wire.Message;
import dev.turnout.wire.Request;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One turn's view of its session. Nothing is looked up until something asks, so a stateless route pays nothing. */
public final class Session {
    static final Duration IDLE_LIFETIME = Duration.ofHours(1);

    /** Whose turn it is, on which route, and what it asks. */
    public record Subject(@Nullable String caller, String route, ClientIdentity identity, Request request) {}

    private record Found(
            String session,
            @Nullable String agent,
            @Nullable String inferred,
            StoredState memory) {}

    private final Sessions sessions;
    private final Subject subject;
    private final SessionStore store;
    private final SessionResolver resolver;
    private @Nullable HistoryDigest history;
    private volatile @Nullable Found found;
    private volatile @Nullable SessionLease lease;

    public Session(Sessions sessions, Subject subject, Consumer<String> changes) {
        this.sessions = sessions;
        this.subject = subject;
        this.store = new FailOpenStore(sessions.store, changes);
        this.resolver = new SessionResolver(
                store,
                String.join(
                        "\n",
                        Sessions.orEmpty(subject.caller()),
                        subject.route(),
                        Sessions.orEmpty(subject.identity().session())));
    }

    /** The shared store, as this turn sees it. */
    public SessionStore store() {
        return store;
    }

    /** The session's id, inferring one if the client gave none. */
    public String id() {
        return find().session();
    }

    /** The id, if the client gave one or something had it inferred. */
    public @Nullable String knownId() {
        Found known = found;
        return known == null ? subject.identity().session() : known.session();
    }

    public @Nullable String knownAgent() {
        Found known = found;
        return known == null ? subject.identity().agent() : known.agent();
    }

    public String fingerprint() {
        return history().whole();
    }

    public Optional<Turn.Previous> previous() {
        return Optional.ofNullable(find().memory().read().previous());
    }

    public boolean maintenance() {
        ClientIdentity identity = subject.identity();
        return identity.markedMaintenance()
                || (!hasTools()
                        && (identity.toollessIsMaintenance()
                                || find().memory().read().sentTools()));
    }

    public <T> State<T> state(State.Key<T> key) {
        StoredState memory = find().memory();
        return new State<>() {
            @Override
            public T peek() {
                return memory.read().state(key);
            }

            @Override
            public T get() {
                // Later work waits for nobody, or two turns that ended together would wait for each other.
                return (lease == null ? SessionLease.awaitAll(sessions, memory) : memory.reread()).state(key);
            }

            @Override
            public T update(UnaryOperator<T> change) {
                if (maintenance()) {
                    return change.apply(peek());
                }
                SessionLease held = lease;
                return memory.update(now -> held == null || held.holds(now)
                                ? now.withState(key, change.apply(now.state(key)))
                                : now)
                        .state(key);
            }
        };
    }

    /**
     * Remembers an answer. This must come before the client sees the answer end, since its next turn may follow at
     * once, on any replica.
     */
    public void answered(Turn.Previous answer, Message reply) {
        Found known = found;
        if (known == null) {
            return;
        }
        if (known.inferred() != null) {
            resolver.leave(history().with(reply), known.inferred());
        }
        decided(answer);
    }

    /** Remembers which target a turn went to. */
    public void decided(Turn.Previous answer) {
        Found known = found;
        if (known != null && !maintenance()) {
            known.memory().update(memory -> memory.withAnswer(answer, hasTools()));
        }
    }

    /** Makes the session's next turns wait for this turn's later work, until the lease is closed or lapses. */
    public SessionLease lease(String turn) {
        SessionLease taken = SessionLease.take(sessions, find().memory(), turn);
        lease = taken;
        return taken;
    }

    /** Drops the state if the client said that this was its last request. */
    public void end() {
        if (subject.identity().last()) {
            find().memory().remove();
        }
    }

    private boolean hasTools() {
        return !subject.request().conversation().tools().isEmpty();
    }

    private synchronized HistoryDigest history() {
        if (history == null) {
            history = HistoryDigest.of(subject.request().conversation());
        }
        return history;
    }

    private Found find() {
        // Only the routing thread gets here before the session is found, so no lock is held across the store.
        Found known = found;
        if (known == null) {
            ClientIdentity identity = subject.identity();
            String session = identity.session();
            String agent = identity.agent();
            String inferred = null;
            if (session == null) {
                inferred = infer("sess_");
                session = inferred;
            } else if (identity.unnamedChild()) {
                inferred = infer("agent_");
                agent = inferred;
            }
            String key = Sessions.key(session, subject.caller(), subject.route(), agent);
            known = new Found(session, agent, inferred, new StoredState(store, key));
            found = known;
        }
        return known;
    }

    private String infer(String prefix) {
        return resolver.follow(history()).orElseGet(() -> prefix + sessions.ids.get());
    }
}
