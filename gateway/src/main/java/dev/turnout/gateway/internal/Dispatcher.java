package dev.turnout.gateway.internal;

import dev.turnout.engine.internal.ReloadStatus;
import dev.turnout.engine.internal.http.MemoryBudget;
import dev.turnout.engine.internal.http.OutOfBudgetException;
import dev.turnout.gateway.internal.http.Access;
import dev.turnout.gateway.internal.http.BrowserGuard;
import dev.turnout.gateway.internal.http.Caller;
import dev.turnout.gateway.internal.http.Endpoints;
import dev.turnout.gateway.internal.http.Refusal;
import dev.turnout.gateway.internal.http.Visit;
import dev.turnout.gateway.internal.ui.Dashboard;
import dev.turnout.routing.internal.store.StoreException;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.WireException;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Gives each request a virtual thread, checks who sent it, and hands it to its endpoint. */
record Dispatcher(
        BrowserGuard guard,
        Access access,
        Endpoints endpoints,
        @Nullable Dashboard dashboard,
        ReloadStatus reloadStatus) {
    private static final System.Logger LOG = System.getLogger(Dispatcher.class.getName());

    void accept(Visit visit) {
        MemoryBudget.Reservation memory = visit.retainMemory();
        Thread.startVirtualThread(() -> {
            try (memory) {
                handle(visit);
            }
        });
    }

    /** The old routes still serve after a rejected reload, so the status stays ok. The reason is not for strangers. */
    private ObjectNode health() {
        ObjectNode health = Json.object().put("status", "ok");
        reloadStatus.rejectedAt().ifPresent(time -> health.put("reload_rejected_at", time.toString()));
        return health;
    }

    private void handle(Visit visit) {
        try {
            guard.check(visit);
            if (visit.path().equals("/health")) {
                visit.json(health());
                return;
            }
            if (dashboard != null && dashboard.sendFile(visit)) {
                return;
            }
            Caller caller = access.admit(visit);
            Endpoints list = dashboard != null && dashboard.answers(visit) ? dashboard.endpoints() : endpoints;
            list.find(visit).handle(visit, caller);
        } catch (Refusal refusal) {
            visit.refuse(refusal);
        } catch (OutOfBudgetException e) {
            visit.refuse(Refusal.of(e));
        } catch (WireException e) {
            visit.refuse(Refusal.invalid(400, "invalid_body", String.valueOf(e.getMessage())));
        } catch (StoreException e) {
            visit.refuse(new Refusal(503, "server_error", "store_unavailable", String.valueOf(e.getMessage())));
        } catch (RuntimeException | Error e) {
            LOG.log(System.Logger.Level.ERROR, "a request failed", e);
            visit.refuse(new Refusal(500, "server_error", "server_error", "Turnout failed; its log has the cause"));
        }
    }
}
