package dev.turnout.cli.internal.chat;

import dev.turnout.delegation.internal.host.AgentRuntime;
import dev.turnout.delegation.internal.route.ChildRoute;
import dev.turnout.engine.internal.allowance.Gauges;
import dev.turnout.engine.internal.allowance.UsageReport;
import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.engine.internal.config.Provider;
import dev.turnout.engine.internal.plan.Gauge;
import dev.turnout.engine.internal.plan.UpstreamPlans;
import dev.turnout.engine.internal.plan.UsageWindow;
import dev.turnout.ledger.internal.Key;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The usage windows that bind a chat: the allowances of its key, and the plans of its providers. */
final class UsageWindows {
    private static final int NEARLY_FULL = 9_000;

    private final AgentRuntime host;

    /** What has been said of each gauge, and the reset of the period in which it was said. */
    private final Map<String, Optional<Instant>> said = new HashMap<>();

    UsageWindows(AgentRuntime host) {
        this.host = host;
    }

    static Stream<Provider> providersOf(ChildRoute route) {
        return route.legs().stream().map(ChildRoute.Leg::target).map(ModelTarget::client);
    }

    UsageReport report(Stream<Provider> providers, String session) {
        return UsageReport.of(
                limitedKey().stream().toList(), session, host.engine().ledger().accounts(), at(providers));
    }

    /** Whether calls to any of these providers draw on a window. */
    boolean bind(Stream<Provider> providers) {
        return limitedKey().isPresent() || !at(providers).isEmpty();
    }

    List<String> featured(Provider provider) {
        return upstream().featured(provider);
    }

    /** That a gauge has reached 90%, or that credit now pays: each once in a period. Asks no provider. */
    synchronized List<String> warnings(ChildRoute route, String session) {
        List<String> warnings = new ArrayList<>();
        limitedKey()
                .ifPresent(key -> warn(
                        "Key " + key.name(),
                        Gauges.window(host.engine().ledger().accounts().standing(key, session)),
                        warnings));
        providersOf(route)
                .forEach(provider -> upstream()
                        .lastSeen(provider)
                        .forEach(window -> warn("Provider " + provider.name(), window, warnings)));
        return warnings;
    }

    private void warn(String whose, UsageWindow window, List<String> warnings) {
        for (Gauge gauge : window.gauges()) {
            boolean onCredit = gauge.full()
                    && window.keepGoing()
                    && (window.creditUsd() == null || window.creditUsd().signum() > 0);
            Optional<Instant> period = Optional.ofNullable(gauge.resetsAt());
            if (gauge.usedBp() >= NEARLY_FULL
                    && !period.equals(said.put(whose + " " + gauge.id() + " " + onCredit, period))) {
                warnings.add("%s: \"%s\" is %d%% used%s.%s"
                        .formatted(
                                whose,
                                gauge.label(),
                                gauge.usedBp() / 100,
                                period.map(reset -> " and resets in " + Gauge.timeUntil(reset, host.now()))
                                        .orElse(""),
                                onCredit ? " Calls now spend credit." : ""));
            }
        }
    }

    /** Several options often share one account. */
    private List<UpstreamPlans.Plan> at(Stream<Provider> providers) {
        Set<List<?>> accounts = new HashSet<>();
        List<Provider> distinct = providers
                .filter(provider -> accounts.add(List.of(
                        provider.baseUrl(),
                        provider.keys().stream().map(key -> key.value()).toList())))
                .toList();
        return upstream().of(distinct, host.engine().config());
    }

    private Optional<Key> limitedKey() {
        return host.payer().key().filter(Key::limited);
    }

    private UpstreamPlans upstream() {
        return host.engine().providers().plans();
    }
}
