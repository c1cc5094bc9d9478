package dev.turnout.routing.internal.turn;

import dev.turnout.routing.Call;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A model call as its host runs it. */
public interface HostCall extends Call, PaidCall {
    /** What had to be dropped or altered on the way there and back. */
    default List<String> changes() {
        return List.of();
    }

    /** The reasoning effort that was sent, or null for the provider's default. */
    default @Nullable String reasoningEffort() {
        return null;
    }

    /** The model that the provider itself fell back to, or null if the target's own model ran. */
    default @Nullable String fallbackModel() {
        return null;
    }

    default String serviceTier() {
        return "normal";
    }
}
