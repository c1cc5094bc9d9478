package dev.turnout.gateway.internal.monitoring;

/** Quotients as the statistics show them. Nothing out of nothing is zero. */
final class Rounding {
    private Rounding() {}

    /** To two decimals. */
    static double fraction(double part, long whole) {
        return whole == 0 ? 0 : Math.round(part / whole * 100) / 100.0;
    }

    /** To four decimals. */
    static double rate(double part, long whole) {
        return whole == 0 ? 0 : Math.round(part / whole * 10_000) / 10_000.0;
    }
}
