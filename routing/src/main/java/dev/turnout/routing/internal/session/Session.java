package dev.turnout.routing.internal.session;

import dev.turnout.routing.State;
import dev.turnout.routing.Turn;
import dev.turnout.routing.internal.store.FailOpenStore;
import dev.turnout.routing.internal.store.SessionStore;
import dev.turnout.wire.Message;
import dev.turnout.wire.Request;
import java.time.Duration;
import java.util.Objects;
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
    private volatile @Nullable Boolean hasTools;
    private volatile @Nullable Found found;
    private volatile @Nullable SessionLease lease;
    private final Consumer<String> changes;

    /** The stop that this turn has claimed, until it has answered. */
    private volatile SessionResolver.@Nullable Found claimed;

    /** The digest under which this turn has left a stop. */
    private volatile @Nullable String left;

    public Session(Sessions sessions, Subject subject, Consumer<String> changes) {
        this.sessions = sessions;
        this.subject = subject;
        this.changes = changes;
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
                return (lease == null ? settled(memory) : memory.reread()).state(key);
            }

            @Override
            public T update(UnaryOperator<T> change) {
                if (maintenance()) {
                    return change.apply(peek());
                }
                SessionLease held = lease;
                SessionState changed = memory.update(now ->
                        held == null || held.holds(now) ? now.withState(key, change.apply(now.state(key))) : now);
                updateStop(state -> state.withState(key, change.apply(state.state(key))));
                return changed.state(key);
            }
        };
    }

    /** Whether the route's later work has been too slow to wait for. */
    public boolean judgeIsSlow() {
        return sessions.slowJudges.isSlow(subject.route());
    }

    /** Notes how long a judge of this route took. */
    public void judgeTook(Duration time, boolean timedOut) {
        sessions.slowJudges.record(subject.route(), time, timedOut);
    }

    private SessionState settled(StoredState memory) {
        SessionState state = SessionLease.awaitAll(sessions, subject.route(), memory);
        if (memory.read().leases().keySet().stream().anyMatch(turn -> state.leased(turn, sessions.clock.instant()))) {
            changes.accept("did not wait for an earlier turn's verdict: it counts when it arrives");
        }
        return state;
    }

    /** A branch from this turn's reply must see what later work made of that reply. */
    private void updateStop(UnaryOperator<SessionState> change) {
        String at = left;
        String session = find().inferred();
        if (at != null && session != null) {
            resolver.update(
                    at,
                    session,
                    stop -> new SessionResolver.Stop(
                            session, stop.next(), change.apply(Objects.requireNonNull(stop.state()))));
        }
    }

    /**
     * Remembers an answer. This must come before the client sees the answer end, since its next turn may follow at
     * once, on any replica.
     *
     * @param reply null if the client makes the final call itself
     * @param laterWorkOf the turn's id, if the session's next turns are to wait for its later work
     */
    public void answered(Turn.Previous answer, @Nullable Message reply, @Nullable String laterWorkOf) {
        Found known = laterWorkOf == null ? found : find();
        if (known == null) {
            return;
        }
        SessionLease taken = laterWorkOf == null ? null : new SessionLease(sessions, known.memory(), laterWorkOf);
        boolean kept = !maintenance();
        if (kept || taken != null) {
            SessionState state = known.memory().update(now -> {
                SessionState next = kept
                        ? now.withAnswer(answer, hasTools(), known.inferred() == null ? null : fingerprint())
                        : now;
                return taken == null ? next : taken.addedTo(next);
            });
            if (kept && reply != null && known.inferred() != null) {
                HistoryDigest after = history().with(reply);
                resolver.leave(after, new SessionResolver.Stop(known.inferred(), null, state.withoutLeases()));
                left = after.whole();
                claimed = null;
            }
        }
        lease = taken;
    }

    /** The lease that {@link #answered} took. */
    public SessionLease lease() {
        return Objects.requireNonNull(lease);
    }

    /** Drops the state if the client said that this was its last request. */
    public void end() {
        SessionResolver.Found unanswered = claimed;
        if (unanswered != null) {
            // The conversation will go on from the same reply, perhaps with another message.
            resolver.update(
                    unanswered.history(),
                    unanswered.stop().session(),
                    stop -> fingerprint().equals(stop.next()) ? stop.withNext(null) : stop);
        }
        if (subject.identity().last()) {
            find().memory().remove();
        }
    }

    /** Notes what {@link #answered} will need of the request. An inferred session needs all of it. */
    public boolean canEndWithoutRequest() {
        Found known = found;
        if (known != null) {
            hasTools();
        }
        return known == null || known.inferred() == null;
    }

    private boolean hasTools() {
        if (hasTools == null) {
            hasTools = !subject.request().conversation().tools().isEmpty();
        }
        return hasTools;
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
            known = identity.session() == null || identity.unnamedChild()
                    ? infer()
                    : at(identity.session(), identity.agent(), null);
            found = known;
        }
        return known;
    }

    /** A request goes on in the session whose latest reply it continues. Any other is a branch, with the state of its reply. */
    private Found infer() {
        SessionResolver.Found continued = resolver.follow(history(), hasTools()).orElse(null);
        if (continued == null) {
            return inferred(null);
        }
        SessionResolver.Stop stop = continued.stop();
        Found same = inferred(stop.session());
        String latest = same.memory().read().answered();
        boolean isLatest = stop.state() == null
                || latest == null
                || latest.equals(stop.state().answered());
        boolean retry =
                fingerprint().equals(stop.next()) && (isLatest || fingerprint().equals(latest));
        if ((stop.next() == null && isLatest)
                || retry
                || stop.state() == null
                || (!hasTools() && stop.state().sentTools())) {
            claimed = stop.next() == null ? continued : null;
            return same;
        }
        settled(same.memory());
        SessionState inherited =
                Objects.requireNonNull(resolver.reread(continued).state());
        Found branch = inferred(null);
        branch.memory().update(empty -> inherited);
        return branch;
    }

    /** The inferred session or sub-agent with this id, or a new one. */
    private Found inferred(@Nullable String id) {
        String named = subject.identity().session();
        String own = id != null ? id : (named == null ? "sess_" : "agent_") + sessions.ids.get();
        return named == null ? at(own, subject.identity().agent(), own) : at(named, own, own);
    }

    private Found at(String session, @Nullable String agent, @Nullable String inferred) {
        return new Found(
                session,
                agent,
                inferred,
                new StoredState(store, Sessions.key(session, subject.caller(), subject.route(), agent)));
    }
}
