package dev.turnout.gateway.internal.ui;

import dev.turnout.engine.internal.Engine;
import dev.turnout.engine.internal.allowance.UsageReport;
import dev.turnout.engine.internal.config.PricedTarget;
import dev.turnout.engine.internal.config.RouteConfig;
import dev.turnout.engine.internal.config.RoutesConfig;
import dev.turnout.engine.internal.config.UsageLevel;
import dev.turnout.gateway.internal.http.Caller;
import dev.turnout.lab.internal.report.Group;
import dev.turnout.ledger.internal.Key;
import dev.turnout.ledger.internal.ReceiptFilter;
import dev.turnout.ledger.internal.Sums;
import dev.turnout.ledger.internal.Totals;
import dev.turnout.routing.Receipt;
import dev.turnout.wire.internal.Json;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** What {@code turnout usage} shows, and each model's level. A key that is no admin's sees its own alone. */
record UsageEndpoint(Engine engine) implements PageEndpoint {
    @Override
    public JsonNode answer(RequestParameters query) {
        Caller caller = query.caller();
        RoutesConfig config = engine.config();
        List<Key> keys = config.accounting().allKeys(engine.ledger()).stream()
                .filter(key -> caller.admin() || key.name().equals(caller.name()))
                .toList();
        ObjectNode answer = UsageReport.of(
                        List.of(),
                        null,
                        engine.ledger().accounts(),
                        caller.admin() ? engine.providers().plans().all(config) : List.of())
                .json()
                .put("now_ms", engine.providers().clock().millis());
        answer.putArray("keys").addAll(keys.stream().map(this::account).toList());
        Map<PricedTarget, List<String>> routes = new LinkedHashMap<>();
        for (RouteConfig routeConfig : config.routes().all()) {
            if (caller.admin() || caller.mayUse(routeConfig.id())) {
                routeConfig
                        .everyTarget()
                        .forEach(target -> routes.computeIfAbsent(target, unused -> new ArrayList<>())
                                .add(routeConfig.id()));
            }
        }
        ArrayNode models = answer.putArray("models");
        routes.forEach((target, ids) -> models.addObject()
                .put("target", target.name())
                .put("model", target.model())
                .put("usage_level", UsageLevel.of(target).map(UsageLevel::word).orElse(null))
                .set("routes", Json.MAPPER.valueToTree(ids)));
        return answer;
    }

    /** A session allowance is shown for the key's latest session. */
    private ObjectNode account(Key key) {
        Optional<Receipt> last =
                engine.ledger().receipts().newest(ReceiptFilter.ALL.withKey(key.name()), null, 1).stream()
                        .findFirst();
        String session = last.map(Receipt::session).orElse(null);
        ObjectNode account = key.limited()
                ? new UsageReport.OfKey(key, engine.ledger().accounts().standing(key, session)).json()
                : Json.object().put("key", key.name()).putPOJO("gauges", List.of());
        Instant month =
                engine.now().withDayOfMonth(1).truncatedTo(ChronoUnit.DAYS).toInstant();
        Sums sums = engine.ledger().totals().byHead(new Totals.Scope(month, null, null, key.name())).stream()
                .map(Map.Entry::getValue)
                .reduce(Sums.NONE, Sums::plus);
        account.put("limited", key.limited())
                .put("session", session)
                .set("month", new Group(key.name(), sums, sums).json());
        last.filter(receipt -> receipt.outcome() == Receipt.Result.REFUSED)
                .ifPresent(refused -> account.set("refused", ReceiptEndpoints.row(refused)));
        return account;
    }
}
