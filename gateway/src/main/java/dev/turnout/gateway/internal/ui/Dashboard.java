package dev.turnout.gateway.internal.ui;

import static dev.turnout.gateway.internal.ui.PageEndpoint.forAdmins;
import static dev.turnout.gateway.internal.ui.PageEndpoint.forAnyone;
import static dev.turnout.gateway.internal.ui.PageEndpoint.forOwners;
import static dev.turnout.gateway.internal.ui.PageEndpoint.forSettings;

import dev.turnout.delegation.internal.settings.Home;
import dev.turnout.engine.internal.Engine;
import dev.turnout.engine.internal.config.PricedTarget;
import dev.turnout.gateway.internal.http.ApiException;
import dev.turnout.gateway.internal.http.Caller;
import dev.turnout.gateway.internal.http.Endpoints;
import dev.turnout.gateway.internal.http.HttpExchange;
import dev.turnout.wire.internal.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The page, and the endpoints behind it. Nothing of either is loaded before someone asks for it. */
public final class Dashboard {
    /** Where the page is. */
    public static final String PATH = "/ui";

    private final Engine engine;
    private final Home home;
    private @Nullable Endpoints endpoints;

    public Dashboard(Engine engine, Home home) {
        this.engine = engine;
        this.home = home;
    }

    /** Answers a request for one of the page's files, which hold no data and need no key. False for any other. */
    public boolean sendFile(HttpExchange exchange) throws ApiException {
        boolean ours = exchange.path().equals(PATH) || exchange.path().startsWith(PATH + "/");
        if (ours) {
            PageFiles.send(exchange, exchange.path().substring(PATH.length()));
        }
        return ours;
    }

    /** Whether this is ours to answer, or to refuse. It must never reach the raw proxy. */
    public boolean answers(HttpExchange exchange) {
        return exchange.path().startsWith("/api/ui/") || exchange.path().startsWith("/api/delegation/");
    }

    public synchronized Endpoints endpoints() {
        if (endpoints == null) {
            endpoints = list();
        }
        return endpoints;
    }

    private Endpoints list() {
        ReportEndpoints reports = new ReportEndpoints(engine, home);
        SessionEndpoints sessions = new SessionEndpoints(engine);
        TreeEndpoints trees = new TreeEndpoints(engine, home);
        ReceiptEndpoints receipts = new ReceiptEndpoints(engine);
        KeyEndpoints keys = new KeyEndpoints(engine);
        SettingsEndpoints settings = new SettingsEndpoints(engine, home);
        return new Endpoints(Dashboard::unknown)
                .add("GET", "/api/ui/caller", forAnyone(this::caller))
                .add("GET", "/api/ui/filters", forOwners(reports::filters))
                .add("GET", "/api/ui/overview", forOwners(reports::overview))
                .add("GET", "/api/ui/costs", forOwners(reports::costs))
                .add("GET", "/api/ui/costs/csv", forOwners(reports::csv))
                .add("GET", "/api/ui/options", forAdmins(reports::options))
                .add("GET", "/api/ui/evidence", forAdmins(reports::saved))
                .add("GET", "/api/ui/finding", forAdmins(reports::finding))
                .add("GET", "/api/ui/sessions", forOwners(sessions::latest))
                .add("GET", "/api/ui/session", forOwners(sessions::one))
                .add("POST", "/api/ui/session/reset", forOwners(sessions::reset))
                .add("GET", "/api/ui/receipt", forOwners(receipts::one))
                .add("GET", "/api/ui/receipts", forOwners(receipts::latest))
                .add("GET", "/api/ui/keys", forSettings(keys::list))
                .add("POST", "/api/ui/keys", forSettings(keys::create))
                .add("PUT", "/api/ui/keys", forSettings(keys::update))
                .add("POST", "/api/ui/keys/revoke", forSettings(keys::revoke))
                .add("GET", "/api/ui/trees/work", forSettings(trees::work))
                .add("GET", "/api/ui/trees", forAdmins(trees::latest))
                .add("POST", "/api/ui/trees/stop", forSettings(trees::stop))
                .add("POST", "/api/ui/trees/steer", forSettings(trees::steer))
                .add("GET", "/api/ui/usage", forOwners(new UsageEndpoint(engine)))
                .add("GET", "/api/delegation/routing", forSettings(settings::show))
                .add("POST", "/api/delegation/preview", forSettings(settings::preview))
                .add("PUT", "/api/delegation/backend", forSettings(settings::saveBackend))
                .add("PUT", "/api/delegation/backends/model_map", forSettings(settings::save))
                .add("PUT", "/api/delegation/backends/profile_routes", forSettings(settings::save))
                .add("PUT", "/api/delegation/default_model", forSettings(settings::save))
                .add("PUT", "/api/delegation/ladder", forSettings(settings::save))
                .add("PUT", "/api/delegation/limits", forSettings(settings::save))
                .add("PUT", "/api/delegation/plugin", forSettings(settings::enablePlugin));
    }

    private JsonNode caller(RequestParameters query) {
        Caller caller = query.caller();
        List<String> models = engine.config().routes().all().stream()
                .filter(route -> caller.admin() || (caller.seesOwn() && caller.mayUse(route.id())))
                .flatMap(route -> route.everyTarget().stream())
                .map(PricedTarget::model)
                .distinct()
                .toList();
        return Json.object()
                .putPOJO("models", models)
                .put("today", engine.now().toLocalDate().toString())
                .put("key", caller.name())
                .put("admin", caller.admin())
                .put("may_change_settings", caller.mayChangeSettings());
    }

    private static void unknown(HttpExchange exchange, Caller caller) throws ApiException {
        throw ApiException.notFound("endpoint_not_found", "the dashboard has no such endpoint; reload the page");
    }
}
