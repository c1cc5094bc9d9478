package dev.turnout.gateway.internal;

import dev.turnout.engine.internal.ReloadStatus;
import dev.turnout.engine.internal.http.MemoryBudget;
import dev.turnout.engine.internal.http.OutOfBudgetException;
import dev.turnout.gateway.internal.http.ApiException;
import dev.turnout.gateway.internal.http.Authenticator;
import dev.turnout.gateway.internal.http.BrowserGuard;
import dev.turnout.gateway.internal.http.Caller;
import dev.turnout.gateway.internal.http.Endpoints;
import dev.turnout.gateway.internal.http.HttpExchange;
import dev.turnout.gateway.internal.ui.Dashboard;
import dev.turnout.routing.internal.store.StoreException;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.WireException;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Gives each request a virtual thread, checks who sent it, and hands it to its endpoint. */
record Dispatcher(
        BrowserGuard guard,
        Authenticator access,
        Endpoints endpoints,
        @Nullable Dashboard dashboard,
        ReloadStatus reloadStatus) {
    private static final System.Logger LOG = System.getLogger(Dispatcher.class.getName());

    void accept(HttpExchange exchange) {
        MemoryBudget.Reservation memory = exchange.retainMemory();
        Thread.startVirtualThread(() -> {
            try (memory) {
                handle(exchange);
            }
        });
    }

    /** The old routes still serve after a rejected reload, so the status stays ok. The reason is not for strangers. */
    private ObjectNode health() {
        ObjectNode health = Json.object().put("status", "ok");
        reloadStatus.rejectedAt().ifPresent(time -> health.put("reload_rejected_at", time.toString()));
        return health;
    }

    private void handle(HttpExchange exchange) {
        try {
            guard.check(exchange);
            if (exchange.path().equals("/health")) {
                exchange.json(health());
                return;
            }
            if (dashboard != null && dashboard.sendFile(exchange)) {
                return;
            }
            Caller caller = access.admit(exchange);
            Endpoints list = dashboard != null && dashboard.answers(exchange) ? dashboard.endpoints() : endpoints;
            list.find(exchange).handle(exchange, caller);
        } catch (ApiException refusal) {
            exchange.refuse(refusal);
        } catch (OutOfBudgetException e) {
            exchange.refuse(ApiException.of(e));
        } catch (WireException e) {
            exchange.refuse(ApiException.invalid(400, "invalid_body", String.valueOf(e.getMessage())));
        } catch (StoreException e) {
            exchange.refuse(new ApiException(503, "server_error", "store_unavailable", String.valueOf(e.getMessage())));
        } catch (RuntimeException | Error e) {
            LOG.log(System.Logger.Level.ERROR, "a request failed", e);
            exchange.refuse(
                    new ApiException(500, "server_error", "server_error", "Turnout failed; its log has the cause"));
        }
    }
}
