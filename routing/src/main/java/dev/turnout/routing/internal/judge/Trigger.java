package dev.turnout.routing.internal.judge;

import dev.turnout.routing.Settings;
import dev.turnout.wire.Message;
import java.util.List;

/** When a classifier is asked again. */
public enum Trigger {
    EVERY_REQUEST,
    USER_TURN,
    NEW_SESSION;

    /** Reads {@code classify_trigger}, its older spelling, and {@code message_hash_fallback}. */
    public static Trigger read(Settings settings) {
        Settings.Value named = settings.get("classify_trigger");
        Settings.Value affinity = settings.get("session_affinity");
        if (named.present() && affinity.present()) {
            throw affinity.error("is the older spelling of classify_trigger: remove one of the two");
        }
        Trigger unnamed = affinity.flagOr(false) ? NEW_SESSION : EVERY_REQUEST;
        Trigger trigger = named.present() ? named.oneOf(Trigger.class) : unnamed;
        // What this asks for always holds, since a request without a session header has its session inferred.
        Settings.Value hash = settings.get("message_hash_fallback");
        if (hash.flagOr(false) && trigger == EVERY_REQUEST) {
            throw hash.error("needs classify_trigger = \"new_session\" or \"user_turn\"");
        }
        return trigger;
    }

    /** Whether this request makes an earlier choice stale. */
    public boolean firesOn(List<Message> messages) {
        return switch (this) {
            case EVERY_REQUEST -> true;
            case NEW_SESSION -> false;
            case USER_TURN ->
                messages.reversed().stream()
                        .filter(message -> !message.role().instructs())
                        .findFirst()
                        .filter(JudgeInput::fromUser)
                        .isPresent();
        };
    }
}
