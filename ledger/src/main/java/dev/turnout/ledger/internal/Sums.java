package dev.turnout.ledger.internal;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The figures of some receipts, added up. SQLite has no decimals, so an amount is two integers: nanodollars, and the
 * attodollars left over. That is exact to 18 places.
 */
@SuppressWarnings("EnumOrdinal") // Positions in memory only: the columns are named.
public final class Sums {
    /** Known costs alone: see {@link Count#UNPRICED_CALLS}. */
    public enum Money {
        COST,
        JUDGE_COST,
        DISCARDED_COST,
        /** All calls of the {@link Count#COMPARED} turns. */
        COMPARED_COST,
        COMPARED_JUDGE_COST,
        BASELINE,
        /** The answers of the {@link Count#OFFLOADED} turns. */
        OFFLOADED_COST,
        OFFLOADED_BASELINE,
        /** What limits counted for the {@link Count#ESTIMATED_CALLS}. It is no part of {@link #COST}. */
        ESTIMATED_COST,
        /** What the {@link Count#CHECKED_ATTEMPTS} cost, which is a part of {@link #COST}. */
        CHECKED_COST,
        /** What the {@link Count#SHADOW_TURNS} would have cost less, had the router's choices been served. */
        SHADOW_SAVING
    }

    /** Tokens are those of every call but a judge's. */
    public enum Count {
        /** Receipts and calls. A stored row with none is deleted. */
        ENTRIES,
        TURNS,
        ANSWERED,
        FAILED,
        CANCELLED,
        REFUSED,
        ESCALATIONS,
        FALLBACKS,
        /** Answered turns whose cost and baseline are both known. */
        COMPARED,
        /** Compared turns whose answer cost less than their baseline. */
        OFFLOADED,
        TASKS,
        /** Delegated tasks that failed or were stopped. */
        TASKS_UNFINISHED,
        TASKS_REFUSED,
        /** The attempts of checked tasks that a check passed or failed. */
        CHECKED_ATTEMPTS,
        PASSED_ATTEMPTS,
        /** Tasks whose check failed before and passed afterwards, under the option that did the work. */
        VERIFIED_TASKS,
        /** Answers, served or discarded. */
        CALLS,
        DISCARDED_CALLS,
        FAILED_CALLS,
        JUDGE_CALLS,
        UNPRICED_CALLS,
        /** The unpriced calls that have an estimate. */
        ESTIMATED_CALLS,
        PROMPT_TOKENS,
        CACHE_READ_TOKENS,
        CACHE_WRITE_TOKENS,
        OUTPUT_TOKENS,
        /** Turns on which a judge gave no verdict. */
        JUDGE_FAILURES,
        /** Turns in shadow mode whose saving could be estimated. */
        SHADOW_TURNS,
        /** Answered turns on routes with a subscription. */
        SUBSCRIPTION_TURNS,
        /** Those of them that another target answered. */
        SPARED_TURNS,
        SPARED_TOKENS
    }

    static final List<String> COLUMNS = Stream.concat(
                    Stream.of(Money.values()).flatMap(money -> Stream.of(money + "_nano", money + "_atto")),
                    Stream.of(Count.values()).map(Count::name))
            .map(name -> name.toLowerCase(Locale.ROOT))
            .toList();

    public static final Sums NONE = new Sums();

    private static final int FIRST_COUNT = 2 * Money.values().length;

    private final long[] columns = new long[COLUMNS.size()];

    /** Empty, for this package to fill before anyone else sees it. */
    Sums() {}

    static Sums read(ResultSet row, int firstColumn) throws SQLException {
        Sums sums = new Sums();
        for (int i = 0; i < sums.columns.length; i++) {
            sums.columns[i] = row.getLong(firstColumn + i);
        }
        return sums;
    }

    public long count(Count count) {
        return columns[FIRST_COUNT + count.ordinal()];
    }

    public BigDecimal usd(Money money) {
        return usd(columns[2 * money.ordinal()], columns[2 * money.ordinal() + 1]);
    }

    static BigDecimal usd(long nano, long atto) {
        return BigDecimal.valueOf(nano, 9).add(BigDecimal.valueOf(atto, 18)).stripTrailingZeros();
    }

    /** Null when the whole is zero. */
    public @Nullable Double share(Count part, Count whole) {
        return count(whole) == 0 ? null : (double) count(part) / count(whole);
    }

    public Sums plus(Sums other) {
        Sums sum = new Sums();
        sum.add(this, 1);
        sum.add(other, 1);
        return sum;
    }

    void add(Sums other, int sign) {
        for (int i = 0; i < columns.length; i++) {
            columns[i] += sign * other.columns[i];
        }
    }

    void add(Count count, long amount) {
        columns[FIRST_COUNT + count.ordinal()] += amount;
    }

    void add(Money money, BigDecimal usd) {
        BigDecimal nano = usd.setScale(9, RoundingMode.FLOOR);
        columns[2 * money.ordinal()] += nano.movePointRight(9).longValue();
        columns[2 * money.ordinal() + 1] +=
                usd.subtract(nano).movePointRight(18).longValue();
    }

    long column(int index) {
        return columns[index];
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Sums sums && Arrays.equals(columns, sums.columns);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(columns);
    }

    @Override
    public String toString() {
        return Arrays.toString(columns);
    }
}
