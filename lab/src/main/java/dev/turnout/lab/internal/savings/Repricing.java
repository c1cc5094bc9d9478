package dev.turnout.lab.internal.savings;

import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.engine.internal.config.RouteConfig;
import dev.turnout.lab.internal.replay.OfflineHost;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.price.PromptCaches;
import dev.turnout.wire.Conversation;
import dev.turnout.wire.Message;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Request;
import dev.turnout.wire.Role;
import dev.turnout.wire.StopReason;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.billing.ServiceTiers;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Follows one conversation, and works out what each call would have cost on other models. It keeps only the latest messages. */
final class Repricing implements TranscriptReader.Listener {
    /** More than any router reads. */
    private static final int KEPT_MESSAGES = 16;

    /** A call with its cost, and with its cost in each {@link Scenario}. All are null if its model has no price. */
    record Priced(BilledCall call, @Nullable BigDecimal cost, Map<Scenario, BigDecimal> alternatives) {}

    final List<Priced> calls = new ArrayList<>();
    private final RouteConfig route;
    private final ModelTarget cheap;
    private final ListPrices prices;
    private final OfflineHost router;
    private final Deque<Message> recent = new ArrayDeque<>();
    private PromptCaches cheapCaches = PromptCaches.EMPTY;
    private PromptCaches routedCaches = PromptCaches.EMPTY;
    private volatile Instant now = Instant.EPOCH;

    Repricing(RouteConfig route, ListPrices prices) {
        this.route = route;
        this.cheap = route.byPrice().getFirst();
        this.prices = prices;
        this.router = new OfflineHost(route.route(), () -> now);
    }

    @Override
    public void message(Message message) {
        recent.add(message);
        if (recent.size() > KEPT_MESSAGES) {
            recent.removeFirst();
        }
    }

    @Override
    public void compacted() {
        recent.clear();
    }

    @Override
    public void call(BilledCall call) {
        BigDecimal cost = prices.cost(call);
        if (cost == null || !call.turn()) {
            calls.add(new Priced(call, cost, Map.of()));
            return;
        }
        now = call.time();
        BigDecimal onCheap = cost(cheap, call, cheapCaches);
        cheapCaches = cheapCaches.after(cheap.model(), call.usage(), now);
        calls.add(new Priced(
                call,
                cost,
                Map.of(
                        Scenario.CHEAP_SUB_AGENTS,
                        call.subAgent() ? onCheap : cost,
                        Scenario.ROUTE,
                        call.subAgent() ? onCheap : routed(call),
                        Scenario.ALL_CHEAP,
                        onCheap)));
    }

    private BigDecimal routed(BilledCall call) {
        try {
            String label = router.run(
                            "transcript",
                            Request.of(new Conversation(List.copyOf(recent), List.of())),
                            (target, request, purpose) -> new Reply(
                                    Message.of(Role.ASSISTANT, ""),
                                    StopReason.END_TURN,
                                    usage(target, call, routedCaches)))
                    .label();
            ModelTarget chosen = route.answerers().stream()
                    .filter(target -> target.name().equals(label))
                    .findFirst()
                    .orElseThrow();
            BigDecimal cost = cost(chosen, call, routedCaches);
            routedCaches = routedCaches.after(chosen.model(), call.usage(), now);
            return cost;
        } catch (CallException e) {
            throw new IllegalStateException("this route calls no model", e);
        }
    }

    private BigDecimal cost(ModelTarget target, BilledCall call, PromptCaches caches) {
        return Objects.requireNonNull(
                prices.cost(target.model(), ServiceTiers.NORMAL, call.with(usage(target, call, caches))));
    }

    private Usage usage(Target target, BilledCall call, PromptCaches caches) {
        return caches.usageOn(
                target.model(),
                call.model().startsWith(target.model()) ? target.model() : call.model(),
                call.usage(),
                now);
    }
}
