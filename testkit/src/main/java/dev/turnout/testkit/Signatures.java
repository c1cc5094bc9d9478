package dev.turnout.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;

/**
 * Signatures and ids that prove which model issued them. They are checked by working them out again, so the provider
 * remembers nothing however long it runs.
 */
final class Signatures {
    private static final int LENGTH = 32;

    private Signatures() {}

    static String of(String model, String content) {
        return UUID.nameUUIDFromBytes((model + "\n" + content).getBytes(UTF_8))
                .toString()
                .replace("-", "");
    }

    /** The content followed by its signature. */
    static String wrap(String model, String content) {
        return content + of(model, content);
    }

    static boolean isWrapped(String model, String sealed) {
        return sealed.length() > LENGTH && sealed.equals(wrap(model, sealed.substring(0, sealed.length() - LENGTH)));
    }
}
