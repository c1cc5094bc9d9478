package dev.turnout.gateway.internal;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.turnout.engine.internal.Engine;
import dev.turnout.gateway.internal.http.Caller;
import dev.turnout.gateway.internal.http.Endpoint;
import dev.turnout.gateway.internal.http.HttpExchange;
import dev.turnout.gateway.internal.http.KeyCaller;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.internal.session.ClientIdentity;
import dev.turnout.routing.internal.turn.FinishedTurn;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.request.ClientRequest;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** What each run of {@code turnout launch} has used so far. Its turns carry its id in the header {@code x-turnout-launch}. */
final class LaunchesEndpoint implements Endpoint {
    private record Launch(@Nullable String key, String id) {}

    private record Use(long turns, BigDecimal knownUsd, long unpriced) {
        Use plus(Use other) {
            return new Use(turns + other.turns, knownUsd.add(other.knownUsd), unpriced + other.unpriced);
        }

        ObjectNode json() {
            return Json.object()
                    .put("turns", turns)
                    .put("known_cost_usd", knownUsd)
                    .put("unpriced_calls", unpriced);
        }
    }

    /** {@code last} is the latest turn of the main agent. */
    private record Progress(
            Map<String, Use> byModel, @Nullable Receipt last) {
        static final Progress NONE = new Progress(Map.of(), null);
    }

    private final Engine engine;
    private final Map<Launch, Progress> launches = Caffeine.newBuilder()
            .maximumSize(10_000)
            .expireAfterAccess(Duration.ofDays(1))
            .<Launch, Progress>build()
            .asMap();

    LaunchesEndpoint(Engine engine) {
        this.engine = engine;
        engine.observe(turn -> {
            String id = turn.asked().identity().labels().launch();
            if (id != null) {
                launches.compute(
                        new Launch(turn.receipt().key(), id),
                        (launch, before) -> after(before == null ? Progress.NONE : before, turn));
            }
        });
    }

    @Override
    public void handle(HttpExchange exchange, Caller caller) {
        Progress progress = launches.getOrDefault(
                new Launch(
                        caller.name(), exchange.path().substring(exchange.path().lastIndexOf('/') + 1)),
                Progress.NONE);
        ObjectNode json = progress.byModel().values().stream()
                .reduce(new Use(0, BigDecimal.ZERO, 0), Use::plus)
                .json();
        ArrayNode models = json.putArray("models");
        progress.byModel().forEach((model, use) -> models.add(use.json().put("model", model)));
        Receipt last = progress.last();
        if (last != null) {
            json.putObject("last")
                    .put("model", last.model())
                    .put("label", last.label())
                    .put("reason", reason(last));
        }
        if (caller instanceof KeyCaller holder && holder.key().limited()) {
            engine.ledger().accounts().standing(holder.key(), last == null ? null : last.session()).readings().stream()
                    .map(reading -> reading.balance().left())
                    .min(Comparator.naturalOrder())
                    .ifPresent(left -> json.put("allowance_left_usd", left));
        }
        exchange.json(json);
    }

    private static String reason(Receipt receipt) {
        return receipt.error() != null || receipt.decisions().isEmpty()
                ? String.valueOf(receipt.error())
                : receipt.decisions().getLast().reasoning();
    }

    private static Progress after(Progress before, FinishedTurn turn) {
        Map<String, Use> byModel = new TreeMap<>(before.byModel());
        for (Receipt.Attempt call : turn.receipt().calls()) {
            byModel.merge(
                    call.model() + (call.purpose() == Receipt.Purpose.JUDGE ? " (judge)" : ""),
                    new Use(
                            call.purpose() == Receipt.Purpose.ANSWER ? 1 : 0,
                            Objects.requireNonNullElse(call.costUsd(), BigDecimal.ZERO),
                            call.costUsd() == null ? 1 : 0),
                    Use::plus);
        }
        ClientIdentity client = turn.asked().identity();
        boolean aside = client.delegated()
                || client.markedMaintenance()
                || !(turn.asked().request().source() instanceof ClientRequest request && request.hasTools());
        Receipt last = before.last();
        return new Progress(
                byModel,
                aside || (last != null && last.time().isAfter(turn.receipt().time())) ? last : turn.receipt());
    }
}
