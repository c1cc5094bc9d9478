package dev.turnout.engine.internal.call;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.turnout.engine.internal.config.PricedTarget;
import dev.turnout.ledger.internal.Demand;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Price;
import dev.turnout.routing.internal.price.HighestRates;
import dev.turnout.routing.internal.price.UnpricedException;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.billing.BillingOptions;
import dev.turnout.wire.internal.billing.ToolLimit;
import dev.turnout.wire.internal.request.CallOptions;
import dev.turnout.wire.internal.request.PromptSize;
import dev.turnout.wire.internal.request.ReplyCache;
import dev.turnout.wire.internal.request.UpstreamRequest;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The most that one attempt can cost, for any output limit and any number of uses of the provider's tools. */
public final class CostBound {
    /** A limit is never lowered below this. A call that cannot afford it is refused. */
    private static final int LEAST_OUTPUT = 4096;

    /** The highest cap for a model whose own limit is unknown, since providers refuse a limit above the model's. */
    private static final int SAFE_OUTPUT = 32_000;

    /** Stands for an unknown context window: that of the largest common models. */
    private static final int LARGEST_WINDOW = 1_050_000;

    /** The longest reply of an advisor that sets no limit. */
    private static final int LONGEST_ADVICE = 128_000;

    /** Another model's tokenizer may make more of the same prompt. */
    private static final int OTHER_TOKENIZER = 2;

    /** The JSON string that asks for a longer-lived cache, however it is escaped. */
    private static final Pattern LONG_CACHE = Pattern.compile("\"(?:1|\\\\u0031)(?:2|\\\\u0032)?(?:h|\\\\u0068)\"");

    private final PricedTarget target;
    private final BillingOptions options;
    private final UpstreamRequest.Output output;
    private final HighestRates rates;
    private final long prompt;
    private final boolean unknownContent;
    private final boolean longCache;
    private final int mostOutput;
    private final int enoughOutput;
    private final int leastOutput;
    private final int mostUses;

    private CostBound(
            PricedTarget target,
            byte[] body,
            BillingOptions options,
            UpstreamRequest.Output output,
            long promptTokens,
            boolean unknownContent)
            throws UnpricedException {
        // A window in the routes file may be set below the real one, to steer routing.
        int listed = Math.max(
                target.contextWindow().orElse(0),
                target.tariff().contextWindow().orElse(0));
        int window = listed == 0 ? LARGEST_WINDOW : listed;
        this.target = target;
        this.options = options;
        this.output = output;
        this.prompt = Math.min(promptTokens, window);
        this.unknownContent = unknownContent && prompt == window;
        this.rates = target.highestRates(options, prompt);
        this.longCache = asksForLongCache(new String(body, ISO_8859_1));
        Optional<Integer> known = Optional.ofNullable(output.limit()).or(target.tariff()::outputLimit);
        this.mostOutput = known.orElse(window);
        // Several providers refuse a limit that does not fit the window beside the prompt.
        int writable = (int) Math.min(known.orElse(SAFE_OUTPUT), Math.max(LEAST_OUTPUT, window - prompt));
        this.enoughOutput =
                output.limit() != null || !output.adjustable() ? mostOutput : Math.min(mostOutput, writable);
        this.leastOutput = output.adjustable() ? Math.min(LEAST_OUTPUT, mostOutput) : mostOutput;
        this.mostUses =
                options.toolLimits().stream().mapToInt(ToolLimit::uses).max().orElse(0);
    }

    /** The bound of a request to a model. It refuses a call whose price is unknown. */
    public static CostBound of(
            PricedTarget target, UpstreamRequest request, PromptSize size, ReplyCache cache, String payer)
            throws CallException {
        try {
            return new CostBound(
                    target,
                    request.body(),
                    request.billing(),
                    request.output(),
                    size.atMost(cache),
                    size.holdsUnknown());
        } catch (UnpricedException e) {
            throw unpriced(target, payer, e);
        }
    }

    /** The bound of a call that cannot be capped. */
    public static CostBound of(
            PricedTarget target, BillingOptions options, long promptTokens, int outputTokens, String payer)
            throws CallException {
        try {
            return new CostBound(
                    target,
                    new byte[0],
                    options,
                    new UpstreamRequest.Output(outputTokens, 1, false, false),
                    promptTokens,
                    false);
        } catch (UnpricedException e) {
            throw unpriced(target, payer, e);
        }
    }

    /** The expression takes a millisecond over a long body, and is needed only where a digit or a letter is escaped. */
    private static boolean asksForLongCache(String body) {
        boolean escaped = body.contains("\\u003") || body.contains("\\u0068");
        return escaped ? LONG_CACHE.matcher(body).find() : body.contains("\"1h\"") || body.contains("\"12h\"");
    }

    public Demand demand() {
        return new Demand(cost(leastOutput, 1), cost(enoughOutput, mostUses), cost(mostOutput, mostUses), true);
    }

    /** Says what the least of the demand pays for. */
    String basis() {
        return String.format(
                Locale.ROOT,
                "That is for a prompt of up to %,d tokens and %,d tokens of output%s.",
                prompt,
                (long) leastOutput * output.choices(),
                unknownContent
                        ? ". The prompt names content that only the provider holds, so it counts as the model's whole window"
                        : output.limit() == null && !output.adjustable()
                                ? ", since the target's omit_body_fields removes the output limit"
                                : "");
    }

    /** The caps under which the attempt costs no more than an amount. Tools and output share what is short. */
    CallOptions.Caps capsWithin(BigDecimal amount) {
        if (amount.compareTo(cost(mostOutput, mostUses)) >= 0) {
            return new CallOptions.Caps(null, options.toolLimits().isEmpty() ? null : Integer.valueOf(mostUses));
        }
        BigDecimal halfway = amount.add(cost(leastOutput, 1)).divide(BigDecimal.TWO);
        int uses = mostUses;
        while (uses > 1
                && cost(leastOutput, uses).compareTo(halfway) > 0
                && cost(enoughOutput, uses).compareTo(amount) > 0) {
            uses--;
        }
        int tokens = mostOutput;
        if (cost(mostOutput, uses).compareTo(amount) > 0) {
            BigDecimal perToken = cost(1, uses).subtract(cost(0, uses));
            tokens = amount.subtract(cost(0, uses))
                    .divide(perToken, 0, RoundingMode.DOWN)
                    .min(BigDecimal.valueOf(enoughOutput))
                    .intValue();
        }
        return new CallOptions.Caps(
                tokens < mostOutput ? Integer.valueOf(tokens) : null,
                options.toolLimits().isEmpty() ? null : Integer.valueOf(uses));
    }

    BigDecimal cost(CallOptions.Caps caps) {
        return cost(limit(caps), Objects.requireNonNullElse(caps.toolUses(), 0));
    }

    /** The bound once the prompt's usage is known. A provider that runs tools reads the prompt again, so then it stays. */
    BigDecimal costAfter(Usage reported, CallOptions.Caps caps) {
        return options.items().isEmpty() && options.toolLimits().isEmpty()
                ? cost(caps)
                        .subtract(tokenCost(rates.own(), prompt, outputTokens(caps)))
                        .add(tokenCost(reported, outputTokens(caps)))
                : cost(caps);
    }

    /** The output tokens of all choices. */
    long outputTokens(CallOptions.Caps caps) {
        return (long) limit(caps) * output.choices();
    }

    boolean stopsOnDisconnect() {
        return output.stopsOnDisconnect();
    }

    /** The most that the target's own model charges for this output, and for the prompt as it was reported, if it was. */
    BigDecimal tokenCost(@Nullable Usage reported, long outputTokens) {
        if (reported == null || reported.prompt() == 0) {
            return tokenCost(rates.own(), prompt, outputTokens);
        }
        return ratesFor(reported.prompt())
                .cost(new Usage(
                        reported.input(),
                        reported.cacheRead(),
                        reported.cacheWrite(),
                        reported.cacheWrite1h(),
                        outputTokens,
                        0));
    }

    /** The most that other models and the provider's tools can add. */
    BigDecimal extrasCost(CallOptions.Caps caps) {
        return cost(caps).subtract(tokenCost(rates.own(), prompt, outputTokens(caps)));
    }

    private Price ratesFor(long promptTokens) {
        try {
            return target.highestRates(options, promptTokens).own();
        } catch (UnpricedException lapsedMeanwhile) {
            return rates.own();
        }
    }

    private int limit(CallOptions.Caps caps) {
        return Objects.requireNonNullElse(caps.outputTokens(), mostOutput);
    }

    private BigDecimal cost(int limit, int uses) {
        long written = (long) limit * output.choices();
        BigDecimal cost = tokenCost(rates.own(), prompt, written);
        for (HighestRates.Run fallback : rates.fallbacks()) {
            cost = cost.add(otherModel(fallback, written, written));
        }
        for (ToolLimit tool : options.toolLimits()) {
            BigDecimal once = tool.items().stream()
                    .map(item -> rates.fees().getOrDefault(item, BigDecimal.ZERO))
                    .reduce(BigDecimal.ZERO, BigDecimal::max);
            for (HighestRates.Run advisor : tool.advisor() ? rates.advisors() : List.<HighestRates.Run>of()) {
                once = once.add(otherModel(advisor, written, LONGEST_ADVICE));
            }
            cost = cost.add(once.multiply(BigDecimal.valueOf(Math.min(tool.uses(), uses))));
        }
        return cost;
    }

    /** Another model reads the prompt and what has been written so far. */
    private BigDecimal otherModel(HighestRates.Run run, long written, long defaultLimit) {
        return tokenCost(
                run.price(),
                prompt * OTHER_TOKENIZER + written,
                run.maxTokens() == null ? defaultLimit : run.maxTokens());
    }

    /** Every token of the prompt may be uncached, and may be written to the cache. */
    private BigDecimal tokenCost(Price price, long promptTokens, long outputTokens) {
        BigDecimal input = price.input()
                .base()
                .max(price.cacheRead().base())
                .max(price.cacheWrite().base());
        return Price.of(
                        longCache ? input.max(price.cacheWrite1h().base()) : input,
                        price.output().base())
                .cost(Usage.of(promptTokens, outputTokens));
    }

    private static CallException unpriced(PricedTarget target, String payer, UnpricedException cause) {
        String remedy = target.price().isEmpty()
                ? "Set its price in the routes file."
                : "Ask without that, or run `turnout models update`.";
        return new CallException(
                CallException.Kind.LIMIT,
                403,
                "price_unknown",
                "The target %s (%s) %s, so %s cannot use it. %s"
                        .formatted(target.name(), target.model(), cause.getMessage(), payer, remedy));
    }
}
