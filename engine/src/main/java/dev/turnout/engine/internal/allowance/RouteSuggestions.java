package dev.turnout.engine.internal.allowance;

import dev.turnout.engine.internal.call.CostBound;
import dev.turnout.engine.internal.call.SpendingLimit;
import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.engine.internal.config.PricedTarget;
import dev.turnout.engine.internal.config.RouteConfig;
import dev.turnout.engine.internal.config.UsageLevel;
import dev.turnout.engine.internal.plan.PlanRefusal;
import dev.turnout.engine.internal.plan.UsageWindow;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Receipt;
import dev.turnout.wire.Request;
import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.billing.BillingOptions;
import dev.turnout.wire.internal.request.CallOptions;
import dev.turnout.wire.internal.request.ClientRequest;
import dev.turnout.wire.internal.request.ReplyCache;
import dev.turnout.wire.internal.request.TokenEstimate;
import dev.turnout.wire.internal.request.UpstreamRequest;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What a caller who met a spent allowance or plan could use instead. Choosing one is left to them.
 *
 * @param routes those that the caller may use
 */
public record RouteSuggestions(
        List<RouteConfig> routes, RouteConfig refused, ClientRequest request, SpendingLimit spending) {
    private static final int MOST = 2;
    private static final int ROOM_TO_GO_ON = 8_000;

    /** The failure, with up to two suggestions if a spent window caused it. */
    public CallException addedTo(CallException failure, Receipt receipt) {
        if (!failure.code().equals(PlanRefusal.CODE) || request.released()) {
            return failure;
        }
        Predicate<PricedTarget> open = notBehindTheSamePlan(failure, receipt);
        Map<PricedTarget, Boolean> known = new HashMap<>();
        Predicate<PricedTarget> usable = target -> known.computeIfAbsent(target, it -> open.test(it) && fits(it));
        Stream<String> others = routes.stream()
                .filter(route ->
                        !route.id().equals(refused.id()) && !route.answerers().isEmpty())
                .sorted(Comparator.comparing(
                        route -> route.everyTarget().stream().allMatch(PricedTarget::free)))
                .filter(route -> route.everyTarget().stream().allMatch(usable))
                .map(route -> "`" + route.id() + "`");
        Stream<String> withinThisRoute = refused.answerers().stream()
                .filter(target ->
                        routes.stream().noneMatch(route -> route.everyTarget().equals(List.of(target))))
                .filter(usable)
                .map(target -> "`" + refused.id() + ":" + target.name() + "`");
        List<String> names = Stream.concat(others, withinThisRoute).limit(MOST).toList();
        String advice = names.isEmpty()
                ? "No other model is open to you now."
                : "You can use now: " + String.join(", or ", names) + ".";
        return new CallException(
                failure.kind(),
                failure.status(),
                failure.code(),
                failure.getMessage() + "\n" + advice,
                failure.headers());
    }

    /** A provider's full gauge blocks its paid models, or its top-tier ones, and always the one that was refused. */
    private static Predicate<PricedTarget> notBehindTheSamePlan(CallException failure, Receipt receipt) {
        List<Receipt.Attempt> refusals = receipt.calls().stream()
                .filter(call -> PlanRefusal.CODE.equals(call.error()) && call.usage() == null)
                .toList();
        boolean topTierOnly = UsageWindow.ofHeaders(failure.headers(), receipt.time())
                .filter(window -> window.blocking().isPresent())
                .filter(window -> window.gauges().stream().allMatch(gauge -> gauge.topTier() || !gauge.full()))
                .isPresent();
        return target -> refusals.stream()
                .filter(call -> call.provider().equals(target.provider()))
                .allMatch(call -> !call.model().equals(target.model())
                        && (topTierOnly ? !UsageLevel.TOP_TIER.describes(target) : UsageLevel.FREE.describes(target)));
    }

    /** A judge is taken to be sent the whole request, which is more than it reads. */
    private boolean fits(PricedTarget target) {
        String payer = spending.payer();
        try {
            if (!(target instanceof ModelTarget model)) {
                return payer == null
                        || target.free()
                        || spending.affords(
                                target,
                                CostBound.of(target, BillingOptions.NONE, request.size(), 0, payer)
                                        .demand());
            }
            CallOptions plan = new CallOptions(
                    CallOptions.Mode.BUFFERED, CallOptions.Signatures.NONE, model.defaultOutputLimit(payer != null));
            ReplyCache nothing = keys -> Map.of();
            UpstreamRequest body = UpstreamRequest.build(Request.from(request), model.answering(), plan, nothing);
            return TokenEstimate.of(request.conversation()) + ROOM_TO_GO_ON
                            <= target.contextWindow().orElse(Integer.MAX_VALUE)
                    && (payer == null
                            || target.free()
                            || spending.affords(
                                    target,
                                    CostBound.of(target, body, body.prompt().get(), nothing, payer)
                                            .demand()));
        } catch (WireException | CallException inexpressibleOrUnpriced) {
            return false;
        }
    }
}
