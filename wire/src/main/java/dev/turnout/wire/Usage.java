package dev.turnout.wire;

/**
 * The tokens of one call, each counted once: the four input kinds add up to the prompt.
 *
 * @param input prompt tokens that were neither read from a cache nor written to one
 * @param cacheWrite tokens written to a cache of the provider's default lifetime
 * @param cacheWrite1h tokens written to a longer-lived cache: one hour at Anthropic, and twelve at OpenAI
 * @param output all output, reasoning included
 * @param reasoning the part of the output that was reasoning
 */
public record Usage(long input, long cacheRead, long cacheWrite, long cacheWrite1h, long output, long reasoning) {
    /** Usage without caching or reasoning. */
    public static Usage of(long input, long output) {
        return new Usage(input, 0, 0, 0, output, 0);
    }

    /** All input, cached or not. */
    public long prompt() {
        return input + cacheRead + cacheWrite + cacheWrite1h;
    }
}
