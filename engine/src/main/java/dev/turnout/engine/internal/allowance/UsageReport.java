package dev.turnout.engine.internal.allowance;

import dev.turnout.engine.internal.plan.Gauge;
import dev.turnout.engine.internal.plan.UpstreamPlans;
import dev.turnout.engine.internal.plan.UsageWindow;
import dev.turnout.ledger.internal.Accounts;
import dev.turnout.ledger.internal.Key;
import dev.turnout.ledger.internal.KeyStatus;
import dev.turnout.wire.internal.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Every gauge at one moment: those of keys with allowances, and those of providers' plans. */
public record UsageReport(List<OfKey> keys, List<UpstreamPlans.Plan> plans) {
    public record OfKey(Key key, KeyStatus standing) {
        public ObjectNode json() {
            ObjectNode json = Json.object().put("key", key.name());
            ArrayNode gauges = json.putArray("gauges");
            for (KeyStatus.Reading reading : standing.readings()) {
                gauges.add(Gauges.of(reading, standing)
                        .json()
                        .put("limit_usd", reading.balance().limit())
                        .put("spent_usd", reading.balance().spent())
                        .put("estimated_usd", reading.balance().estimated())
                        .put("reserved_usd", reading.balance().reserved()));
            }
            return json.put("credit_usd", standing.credit().left()).put("keep_going_on_credits", standing.keepGoing());
        }
    }

    public static UsageReport of(
            List<Key> keys, @Nullable String session, Accounts accounts, List<UpstreamPlans.Plan> plans) {
        // After a crash there may be no gateway left to do this.
        accounts.settleOrphans();
        return new UsageReport(
                keys.stream()
                        .filter(Key::limited)
                        .map(key -> new OfKey(key, accounts.standing(key, session)))
                        .toList(),
                plans);
    }

    public ObjectNode json() {
        ObjectNode report = Json.object();
        report.putArray("keys").addAll(keys.stream().map(OfKey::json).toList());
        report.putArray("providers")
                .addAll(plans.stream().map(UsageReport::json).toList());
        return report;
    }

    private static ObjectNode json(UpstreamPlans.Plan plan) {
        UsageWindow window = plan.window();
        ObjectNode json = Json.object().put("provider", plan.provider()).put("credential", plan.credential());
        json.putArray("gauges").addAll(window.gauges().stream().map(Gauge::json).toList());
        return json.put("credit_usd", window.creditUsd())
                .put("keep_going_on_credits", window.keepGoing())
                .put("paused_reason", window.pausedReason());
    }
}
