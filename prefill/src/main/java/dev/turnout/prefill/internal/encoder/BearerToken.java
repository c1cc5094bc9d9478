package dev.turnout.prefill.internal.encoder;

import dev.turnout.routing.ConfigException;

/** The value of an Authorization header. */
final class BearerToken {
    private BearerToken() {}

    /** Checks the key itself, because Java's complaint about a header would quote it. */
    static String of(String key, String variable) {
        if (!key.strip().matches("[!-~]+")) {
            throw new ConfigException("the variable " + variable + " is unset or holds no usable key; set it");
        }
        return "Bearer " + key.strip();
    }
}
