package dev.turnout.engine.internal;

import dev.turnout.engine.internal.http.MemoryBudget;
import dev.turnout.routing.internal.store.SessionStore;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Request;
import dev.turnout.wire.internal.Digest;
import dev.turnout.wire.internal.HeapEstimate;
import dev.turnout.wire.internal.reply.ReplyEnding;
import dev.turnout.wire.internal.request.ClientRequest;
import dev.turnout.wire.internal.request.Continuation;
import dev.turnout.wire.internal.request.ReasoningCache;
import dev.turnout.wire.internal.request.ReplyCache;
import io.vertx.core.Context;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** What one caller's replies leave in the store for later turns: signed reasoning, prompts' sizes, and stored Responses history. */
final class ReplyStore implements ReplyCache {
    private static final Duration LIFETIME = Duration.ofDays(1);

    /** The size of a history is not known until it is read, so only a few are ever held without a reservation. */
    private static final Semaphore LOADING = new Semaphore(2, true);

    private final SessionStore store;
    private final String prefix;
    private final String owner;
    private final Duration historyLifetime;

    ReplyStore(SessionStore store, @Nullable String caller, Duration historyLifetime) {
        this.store = store;
        this.owner = Objects.requireNonNullElse(caller, "");
        this.prefix = "seal:" + Digest.of(owner);
        this.historyLifetime = historyLifetime;
    }

    @Override
    public Map<String, String> recall(Collection<String> keys) {
        Map<String, String> found = new HashMap<>();
        store.getAll(keys.stream().map(prefix::concat).toList())
                .forEach((key, value) -> found.put(key.substring(prefix.length()), value));
        return found;
    }

    /** The request with the history behind its {@code previous_response_id}, if that is stored. */
    Request resume(Request request, Context context) {
        if (!(request.source() instanceof ClientRequest client) || client.previousResponseId() == null) {
            return request;
        }
        LOADING.acquireUninterruptibly();
        String history;
        try (MemoryBudget.Reservation memory = MemoryBudget.Reservation.retainFor(context)) {
            history = store.get(historyKey(client.previousResponseId()));
            if (history != null) {
                memory.require((long) HeapEstimate.PER_BYTE * history.length());
            }
        } finally {
            LOADING.release();
        }
        return history == null ? request : Request.from(Continuation.resume(client, history));
    }

    void keep(Request.Source source, ReplyEnding.Completed ending, String issuer, String edits) {
        keepSignatures(ending.reply(), issuer, edits);
        if (source instanceof ClientRequest request && request.stored() && historyLifetime.isPositive()) {
            String history = Continuation.remember(request, ending.reply(), issuer);
            store.putAll(Map.of(historyKey(ending.responseId()), history), historyLifetime);
        }
    }

    void keepSignatures(Reply reply, String issuer, String edits) {
        remember(ReasoningCache.remember(reply, issuer, edits));
    }

    @Override
    public void remember(Map<String, String> entries) {
        Map<String, String> owned = new HashMap<>();
        entries.forEach((key, value) -> owned.put(prefix + key, value));
        if (!owned.isEmpty()) {
            store.putAll(owned, LIFETIME);
        }
    }

    private String historyKey(String responseId) {
        return "response:" + Digest.of(owner, responseId);
    }

    @Override
    public boolean mayHold(List<String> starts) {
        return starts.stream().anyMatch(start -> store.mayHold(prefix + start));
    }
}
