package dev.turnout.testkit;

/**
 * Token counts. The four input kinds do not overlap; {@code reasoning} is a part of {@code output}. Each API reports
 * them in its own way.
 */
public record FakeUsage(long input, long cacheRead, long cacheWrite, long cacheWrite1h, long output, long reasoning) {
    public static final FakeUsage ZERO = of(0, 0);

    public static FakeUsage of(long input, long output) {
        return new FakeUsage(input, 0, 0, 0, output, 0);
    }

    public FakeUsage plus(FakeUsage other) {
        return new FakeUsage(
                input + other.input,
                cacheRead + other.cacheRead,
                cacheWrite + other.cacheWrite,
                cacheWrite1h + other.cacheWrite1h,
                output + other.output,
                reasoning + other.reasoning);
    }

    /** All input, cached or not. */
    public long prompt() {
        return input + cacheRead + cacheWrite + cacheWrite1h;
    }
}
