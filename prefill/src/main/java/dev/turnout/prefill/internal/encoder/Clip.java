package dev.turnout.prefill.internal.encoder;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Shortens a prompt. */
final class Clip {
    private Clip() {}

    /** The first characters. Half a surrogate pair, which native code and providers refuse, becomes "?". */
    static String start(String text, long chars) {
        return new String(
                text.substring(0, (int) Math.min(text.length(), chars)).getBytes(UTF_8), UTF_8);
    }
}
