package dev.turnout.routing.internal.price;

import dev.turnout.routing.Price;
import dev.turnout.routing.Price.Rate;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.billing.BilledItem;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * All that a model charges on one service tier at one time.
 *
 * @param mediaRates dollars per million audio or image tokens, where the catalogue lists them apart from text
 * @param fees dollars for one use of a provider's tool
 */
public record RateCard(Price tokens, Map<BilledItem, Rate> mediaRates, Map<BilledItem, BigDecimal> fees) {
    private static final BigDecimal HIGHEST_PLAUSIBLE = BigDecimal.valueOf(1_000_000_000);
    private static final int MOST_DECIMALS = 40;
    private static final Map<BilledItem, String> MEDIA_KEYS = Map.of(
            BilledItem.AUDIO_INPUT, "input_audio_mtok",
            BilledItem.AUDIO_OUTPUT, "output_audio_mtok",
            BilledItem.IMAGE_INPUT, "input_image_mtok",
            BilledItem.IMAGE_OUTPUT, "output_image_mtok");
    private static final Map<BilledItem, String> FEE_KEYS = Map.of(
            BilledItem.WEB_SEARCH, "web_searches_kcount",
            BilledItem.FILE_SEARCH, "storage_searches_kcount",
            BilledItem.SOCIAL_SEARCH, "social_searches_kcount",
            BilledItem.CODE_EXECUTION, "code_executions_kcount");

    /**
     * Reads a table of genai-prices, in which an empty table means free. The result is null if the model is billed by
     * something that a call's usage does not show.
     *
     * @param longWriteMultiplier what a write to the longer-lived cache costs, times the input, if the table omits it
     */
    static @Nullable RateCard read(JsonNode prices, @Nullable BigDecimal longWriteMultiplier) {
        if (!prices.isObject()) {
            throw new IllegalArgumentException("`prices` must be a table of rates");
        }
        if (prices.isEmpty()) {
            return new RateCard(Price.FREE, Map.of(), Map.of());
        }
        if (!prices.hasNonNull("input_mtok")
                || !prices.hasNonNull("output_mtok")
                || prices.hasNonNull("requests_kcount")
                || prices.hasNonNull("output_citation_mtok")) {
            return null;
        }
        Rate input = rate(prices.path("input_mtok"));
        Rate output = rate(prices.path("output_mtok"));
        if (rateOr(prices, "output_reasoning_mtok", output).base().compareTo(output.base()) != 0) {
            return null;
        }
        Rate write = rateOr(prices, "cache_write_5m_mtok", rateOr(prices, "cache_write_mtok", input));
        Rate longWrite = longWriteMultiplier != null && write.base().compareTo(input.base()) > 0
                ? map(input, longWriteMultiplier::multiply)
                : write;
        Map<BilledItem, Rate> media = new EnumMap<>(BilledItem.class);
        MEDIA_KEYS.forEach((item, key) -> {
            if (prices.hasNonNull(key)) {
                media.put(item, rate(prices.path(key)));
            }
        });
        Rate read = rateOr(prices, "cache_read_mtok", input);
        return new RateCard(
                new Price(input, output, read, write, rateOr(prices, "cache_write_1h_mtok", longWrite)),
                media,
                readFees(prices));
    }

    static Map<BilledItem, BigDecimal> readFees(JsonNode prices) {
        Map<BilledItem, BigDecimal> fees = new EnumMap<>(BilledItem.class);
        FEE_KEYS.forEach((item, key) -> {
            if (prices.hasNonNull(key)) {
                fees.put(item, rate(prices.path(key)).base().movePointLeft(3));
            }
        });
        return fees;
    }

    /** What these uses or tokens add to the cost of the call's tokens as text, if that is known. */
    Optional<BigDecimal> surcharge(BilledItem item, long count, Usage usage) {
        if (!MEDIA_KEYS.containsKey(item)) {
            return Optional.ofNullable(fees.get(item)).map(BigDecimal.valueOf(count)::multiply);
        }
        boolean input = item == BilledItem.AUDIO_INPUT || item == BilledItem.IMAGE_INPUT;
        Rate own = mediaRates.get(item);
        if (own == null) {
            return input ? Optional.of(BigDecimal.ZERO) : Optional.empty();
        }
        BigDecimal more =
                own.at(usage.prompt()).subtract((input ? tokens.input() : tokens.output()).at(usage.prompt()));
        // No reply says how many of the cached tokens were audio or images.
        return input && more.signum() != 0 && usage.cacheRead() > 0
                ? Optional.empty()
                : Optional.of(more.multiply(BigDecimal.valueOf(count)).movePointLeft(6));
    }

    /** This card with every rate for tokens multiplied. */
    RateCard times(BigDecimal factor) {
        if (factor.compareTo(BigDecimal.ONE) == 0) {
            return this;
        }
        Map<BilledItem, Rate> media = new EnumMap<>(BilledItem.class);
        mediaRates.forEach((item, rate) -> media.put(item, map(rate, factor::multiply)));
        return new RateCard(combine(tokens, tokens, (rate, same) -> map(rate, factor::multiply)), media, fees);
    }

    /** A user's price, which stands for {@code reference}, changed in the proportion that this card has to that one. */
    RateCard applyTo(Price configured, RateCard reference) {
        Price from = reference.tokens;
        Price scaled = new Price(
                scale(configured.input(), from.input(), tokens.input()),
                scale(configured.output(), from.output(), tokens.output()),
                scale(configured.cacheRead(), from.cacheRead(), tokens.cacheRead()),
                scale(configured.cacheWrite(), from.cacheWrite(), tokens.cacheWrite()),
                scale(configured.cacheWrite1h(), from.cacheWrite1h(), tokens.cacheWrite1h()));
        return new RateCard(scaled, mediaRates, fees);
    }

    /** The highest rate of each kind for a prompt of up to this size, without tiers. */
    Price highest(long promptTokens, boolean audioInput) {
        Price text = combine(tokens, tokens, (rate, same) -> highest(rate, promptTokens));
        Rate input = higher(text.input(), mediaRate(BilledItem.IMAGE_INPUT, promptTokens));
        Rate output = higher(
                mediaRate(BilledItem.AUDIO_OUTPUT, promptTokens), mediaRate(BilledItem.IMAGE_OUTPUT, promptTokens));
        return new Price(
                audioInput ? higher(input, mediaRate(BilledItem.AUDIO_INPUT, promptTokens)) : input,
                higher(text.output(), output),
                text.cacheRead(),
                text.cacheWrite(),
                text.cacheWrite1h());
    }

    /** The higher rate of each kind, for prices without tiers. */
    static Price higher(Price one, Price other) {
        return combine(one, other, RateCard::higher);
    }

    private static Rate higher(Rate one, Rate other) {
        return Rate.of(one.base().max(other.base()));
    }

    private Rate mediaRate(BilledItem item, long promptTokens) {
        return highest(mediaRates.getOrDefault(item, Price.FREE.input()), promptTokens);
    }

    private static Rate highest(Rate rate, long promptTokens) {
        return Rate.of(rate.tiers().stream()
                .filter(tier -> tier.start() < promptTokens)
                .map(Price.Tier::price)
                .reduce(rate.base(), BigDecimal::max));
    }

    /** A rate that has no long-context tiers of its own takes those of {@code to}. */
    private static Rate scale(Rate configured, Rate from, Rate to) {
        if (from.base().signum() == 0) {
            return configured;
        }
        return configured.tiers().isEmpty()
                ? map(to, price -> proportion(configured.base(), price, from.base()))
                : map(configured, price -> proportion(price, to.base(), from.base()));
    }

    static BigDecimal proportion(BigDecimal value, BigDecimal numerator, BigDecimal denominator) {
        return value.multiply(numerator).divide(denominator, MathContext.DECIMAL64);
    }

    private static Price combine(Price one, Price other, BinaryOperator<Rate> how) {
        return new Price(
                how.apply(one.input(), other.input()),
                how.apply(one.output(), other.output()),
                how.apply(one.cacheRead(), other.cacheRead()),
                how.apply(one.cacheWrite(), other.cacheWrite()),
                how.apply(one.cacheWrite1h(), other.cacheWrite1h()));
    }

    private static Rate map(Rate rate, UnaryOperator<BigDecimal> change) {
        return new Rate(
                change.apply(rate.base()),
                rate.tiers().stream()
                        .map(tier -> new Price.Tier(tier.start(), change.apply(tier.price())))
                        .toList());
    }

    private static Rate rateOr(JsonNode prices, String key, Rate fallback) {
        return prices.hasNonNull(key) ? rate(prices.path(key)) : fallback;
    }

    private static Rate rate(JsonNode rate) {
        if (!rate.isObject()) {
            return Rate.of(amount(rate));
        }
        return new Rate(
                amount(rate.path("base")),
                rate.path("tiers")
                        .valueStream()
                        .map(tier -> new Price.Tier(amount(tier.path("start")).longValue(), amount(tier.path("price"))))
                        .toList());
    }

    static BigDecimal amount(JsonNode number) {
        if (!number.isNumber()
                || number.decimalValue().signum() < 0
                || Math.abs((long) number.decimalValue().scale()) > MOST_DECIMALS
                || number.decimalValue().compareTo(HIGHEST_PLAUSIBLE) > 0) {
            throw new IllegalArgumentException("a rate must be a number from 0 to " + HIGHEST_PLAUSIBLE);
        }
        return number.decimalValue();
    }
}
