package dev.turnout.lab.internal.replay;

import dev.turnout.routing.Price;
import dev.turnout.wire.Conversation;
import dev.turnout.wire.Message;
import dev.turnout.wire.Usage;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One model's way through a task, call by call, and what each call cost. It knows nothing of the outcome. */
record Trajectory(
        List<Step> steps, boolean hasReplies, @Nullable Price price) {
    record Step(Supplier<Conversation> history, Message reply, Usage usage, ReplayCost cost) {
        Step costing(ReplayCost other) {
            return new Step(history, reply, usage, other);
        }
    }

    /** A run as it was recorded. */
    static Trajectory of(RecordedCalls script, @Nullable BigDecimal runCost, @Nullable Price price) {
        List<Step> steps =
                script.lines().stream().map(line -> recorded(line, price)).toList();
        return new Trajectory(runCost == null ? steps : sharing(runCost, steps), script.hasReplies(), price);
    }

    /** Live traffic, had this model made every call: the same tokens at its prices, with its cache kept warm. */
    static Trajectory repriced(RecordedCalls script, String model, @Nullable Price price) {
        List<Step> steps = new ArrayList<>();
        boolean warm = true;
        for (RecordedCalls.Line line : script.lines()) {
            boolean own = model.equals(line.reply().model());
            Usage usage = RecordedCalls.cached(
                    line.usage(),
                    line.promptBefore(),
                    steps.size() < script.lines().size() - 1);
            steps.add(
                    own && warm
                            ? recorded(line, price)
                            : new Step(
                                    line.history(), line.reply().message(), usage, ReplayCost.estimate(price, usage)));
            warm = own;
        }
        return new Trajectory(steps, script.hasReplies(), price);
    }

    static Step recorded(RecordedCalls.Line line, @Nullable Price price) {
        BigDecimal usd = line.reply().costUsd();
        return new Step(
                line.history(),
                line.reply().message(),
                usd == null || price == null ? line.usage() : withImpliedCache(line.usage(), usd, price),
                usd == null ? ReplayCost.estimate(price, line.usage()) : ReplayCost.recorded(usd));
    }

    /** Some harnesses record the discounted cost but not the cached tokens, whose loss would then go uncharged. */
    private static Usage withImpliedCache(Usage usage, BigDecimal usd, Price price) {
        BigDecimal full = price.cost(usage);
        BigDecimal mostSaved = full.subtract(price.cost(new Usage(0, usage.prompt(), 0, 0, usage.output(), 0)));
        BigDecimal saved = full.subtract(usd);
        if (usage.input() < usage.prompt() || saved.signum() <= 0 || saved.compareTo(mostSaved) > 0) {
            return usage;
        }
        long read = saved.multiply(BigDecimal.valueOf(usage.prompt()))
                .divide(mostSaved, 0, RoundingMode.HALF_UP)
                .longValue();
        return new Usage(usage.prompt() - read, read, 0, 0, usage.output(), usage.reasoning());
    }

    /** Spreads a run's recorded cost over its calls, by their own costs or else their tokens. */
    private static List<Step> sharing(BigDecimal total, List<Step> steps) {
        boolean priced = ReplayCost.sum(steps.stream().map(Step::cost)).approximately() > 0;
        Function<Step, BigDecimal> weight = step -> priced
                ? Objects.requireNonNull(step.cost().usd())
                : BigDecimal.valueOf(1 + step.usage().prompt() + step.usage().output());
        BigDecimal whole = steps.stream().map(weight).reduce(BigDecimal.ZERO, BigDecimal::add);
        List<Step> shared = new ArrayList<>();
        BigDecimal left = total;
        for (Step step : steps) {
            BigDecimal share = shared.size() == steps.size() - 1
                    ? left
                    : total.multiply(weight.apply(step)).divide(whole, MathContext.DECIMAL64);
            left = left.subtract(share);
            shared.add(step.costing(ReplayCost.recorded(share)));
        }
        return shared;
    }

    ReplayCost cost() {
        return ReplayCost.sum(steps.stream().map(Step::cost));
    }

    /**
     * What a step costs beyond its recorded cost when the model did not make the calls before it.
     *
     * @param promptSeen the size of the last prompt that the model did get in this task
     */
    ReplayCost lostCache(int index, long promptSeen) {
        Step first = steps.getFirst();
        Usage warm = steps.get(index).usage();
        // What the first call found cached is shared between tasks, so a switch does not lose it.
        long lost = warm.cacheRead() - Math.max(promptSeen, first.usage().cacheRead());
        if (lost <= 0) {
            return ReplayCost.ZERO;
        }
        if (price == null) {
            long fresh = first.usage().prompt()
                    - first.usage().cacheRead()
                    + first.usage().output();
            return first.cost()
                    .times(BigDecimal.valueOf(lost)
                            .divide(BigDecimal.valueOf(Math.max(1, fresh)), MathContext.DECIMAL64))
                    .asEstimate();
        }
        Usage cold = new Usage(
                warm.input(), warm.cacheRead() - lost, warm.cacheWrite() + lost, warm.cacheWrite1h(), warm.output(), 0);
        return new ReplayCost(price.cost(cold).subtract(price.cost(warm)), true);
    }
}
