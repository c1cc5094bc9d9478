package dev.turnout.ledger.internal;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;

/**
 * The names under which figures are summed. An absent name is empty.
 *
 * @param option the delegation option or profile whose task the turn was part of
 * @param judge whether the model was called as a judge
 */
public record SumKey(
        String route, String key, String option, String label, String provider, String model, boolean judge) {
    List<String> storedNames() {
        return Stream.of(route, key, option, label, provider, model)
                .map(StoredText::escape)
                .toList();
    }

    /** The same in every process, so that none has to look it up. */
    long id() {
        return ByteBuffer.wrap(StoredText.digest(String.join("\0", storedNames()) + judge))
                .getLong();
    }

    /** The name under which a task's label is summed. A profile may have an option's name. */
    public static String option(String label, String backend) {
        return backend.equals("profile_routes") ? label + " (profile)" : label;
    }
}
