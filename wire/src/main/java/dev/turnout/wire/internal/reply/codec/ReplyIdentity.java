package dev.turnout.wire.internal.reply.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;

/**
 * The model and time that a reply shows, and the ids minted for it.
 *
 * @param seed unique to the attempt
 */
public record ReplyIdentity(String model, String seed, long created) {
    /** Whether Turnout made an id, so that no provider knows it. */
    public static boolean isMinted(String id) {
        return id.contains("_turnout_");
    }

    /** An id that is short, safe in every format, and the same for the same seed. */
    public String id(String prefix) {
        return prefix + "turnout_" + digest(seed);
    }

    /** The id of the reply's item or call of that number. */
    public String id(String prefix, int number) {
        return prefix + "turnout_" + digest(number + ":" + seed);
    }

    // With its prefix an id must fit the 40 characters that Chat allows a call id.
    private static String digest(String text) {
        return UUID.nameUUIDFromBytes(text.getBytes(UTF_8))
                .toString()
                .replace("-", "")
                .substring(0, 24);
    }
}
