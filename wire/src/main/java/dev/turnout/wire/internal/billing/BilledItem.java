package dev.turnout.wire.internal.billing;

import java.util.Locale;

/** Something that a provider bills apart from text tokens: the uses of one of its tools, or tokens of another kind. */
public enum BilledItem {
    WEB_SEARCH,
    FILE_SEARCH,
    SOCIAL_SEARCH,
    CODE_EXECUTION,
    IMAGE_GENERATION,
    AUDIO_INPUT,
    AUDIO_OUTPUT,
    IMAGE_INPUT,
    IMAGE_OUTPUT;

    /** Its name on a receipt. */
    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
