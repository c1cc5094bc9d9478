package dev.turnout.lab.internal.savings;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.Digest;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The calls of many transcripts, each counted once. */
final class SpendHistory {
    enum Dimension {
        MODEL,
        PROJECT,
        DAY,
        AGENT,
        CLIENT
    }

    final Spend total = new Spend();
    final Map<Scenario, BigDecimal> scenarios = new EnumMap<>(Scenario.class);
    long transcripts;
    long damagedLines;

    private final Map<Dimension, Map<String, Spend>> groups = new EnumMap<>(Dimension.class);

    /** By a hash of each call's ids, the output tokens that have been counted for it. */
    private final Map<Long, Long> counted = new HashMap<>();

    private final UnlistedCalls unlisted = new UnlistedCalls();
    private final ListPrices prices;
    private final Instant since;
    private final ZoneId zone;

    SpendHistory(ListPrices prices, Instant since, ZoneId zone) {
        this.prices = prices;
        this.since = since;
        this.zone = zone;
    }

    Map<String, Spend> by(Dimension dimension) {
        return groups.computeIfAbsent(dimension, unused -> new TreeMap<>());
    }

    void add(Transcript transcript) {
        transcripts += transcript.client().isEmpty() ? 0 : 1;
        damagedLines += transcript.damagedLines();
        transcript.totals().forEach(unlisted::total);
        for (Repricing.Priced priced : transcript.calls()) {
            BilledCall call = priced.call();
            Long earlier = Stream.concat(call.ids().stream(), Stream.ofNullable(call.inheritedId()))
                    .map(id -> counted.get(hash(id)))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(null);
            call.ids().forEach(id -> counted.merge(hash(id), call.usage().output(), Math::max));
            if (earlier == null) {
                count(priced, transcript.client(), 1);
            } else if (call.usage().output() > earlier) {
                // The first copy was taken before the reply had ended.
                BilledCall rest = call.with(Usage.of(0, call.usage().output() - earlier));
                count(new Repricing.Priced(rest, prices.cost(rest), Map.of()), transcript.client(), 0);
            }
        }
    }

    /** Call it once, after the last transcript. */
    void addUnlistedCalls() {
        for (BilledCall call : unlisted.calls()) {
            count(new Repricing.Priced(call, prices.cost(call), Map.of()), "claude", 0);
        }
    }

    private void count(Repricing.Priced priced, String client, int newCalls) {
        BilledCall call = priced.call();
        unlisted.listed(call);
        if (call.time().isBefore(since)) {
            return;
        }
        total.add(call.usage(), priced.cost(), newCalls);
        for (Dimension dimension : Dimension.values()) {
            String name = switch (dimension) {
                case MODEL -> call.model();
                case PROJECT -> call.project();
                case DAY -> LocalDate.ofInstant(call.time(), zone).toString();
                case AGENT -> call.subAgent() ? "sub-agents" : "main agent";
                case CLIENT -> client;
            };
            by(dimension).computeIfAbsent(name, unused -> new Spend()).add(call.usage(), priced.cost(), newCalls);
        }
        BigDecimal cost = priced.cost();
        if (cost != null) {
            for (Scenario scenario : Scenario.values()) {
                scenarios.merge(scenario, priced.alternatives().getOrDefault(scenario, cost), BigDecimal::add);
            }
        }
    }

    private static long hash(String id) {
        return ByteBuffer.wrap(Digest.sha256().digest(id.getBytes(UTF_8))).getLong();
    }
}
