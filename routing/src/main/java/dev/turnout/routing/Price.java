package dev.turnout.routing;

import dev.turnout.wire.Usage;
import java.math.BigDecimal;
import java.util.List;

/** What a model charges, in US dollars per million tokens. */
public record Price(Rate input, Rate output, Rate cacheRead, Rate cacheWrite, Rate cacheWrite1h) {
    public static final Price FREE = of(BigDecimal.ZERO, BigDecimal.ZERO);

    /** One price per million tokens, which rises for the whole call once the prompt passes a tier's start. */
    public record Rate(BigDecimal base, List<Tier> tiers) {
        public Rate {
            tiers = List.copyOf(tiers);
        }

        public static Rate of(BigDecimal perMillion) {
            return new Rate(perMillion, List.of());
        }

        /** The price per million for a prompt of this size. */
        public BigDecimal at(long promptTokens) {
            BigDecimal price = base;
            long reached = -1;
            for (Tier tier : tiers) {
                if (promptTokens > tier.start() && tier.start() > reached) {
                    reached = tier.start();
                    price = tier.price();
                }
            }
            return price;
        }
    }

    /** The price for prompts of more than {@code start} tokens. */
    public record Tier(long start, BigDecimal price) {}

    /** A price without cache discounts or surcharges. */
    public static Price of(BigDecimal input, BigDecimal output) {
        Rate in = Rate.of(input);
        return new Price(in, Rate.of(output), in, in, in);
    }

    /** The exact cost of a call, in dollars. */
    public BigDecimal cost(Usage usage) {
        long prompt = usage.prompt();
        return times(input, prompt, usage.input())
                .add(times(cacheRead, prompt, usage.cacheRead()))
                .add(times(cacheWrite, prompt, usage.cacheWrite()))
                .add(times(cacheWrite1h, prompt, usage.cacheWrite1h()))
                .add(times(output, prompt, usage.output()))
                .movePointLeft(6)
                .stripTrailingZeros();
    }

    private static BigDecimal times(Rate rate, long prompt, long tokens) {
        return rate.at(prompt).multiply(BigDecimal.valueOf(tokens));
    }
}
