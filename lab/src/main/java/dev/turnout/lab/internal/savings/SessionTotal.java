package dev.turnout.lab.internal.savings;

import dev.turnout.wire.Usage;
import java.time.Instant;
import java.util.Map;

/**
 * Claude Code's running total for a session. It includes calls that leave no reply in a transcript: compactions, titles
 * and the like.
 *
 * @param lineage shared by a session and its forks, which inherit its total
 */
record SessionTotal(String lineage, Instant time, String project, Map<String, Usage> byModel) {
    long tokens() {
        return byModel.values().stream()
                .mapToLong(usage -> usage.prompt() + usage.output())
                .sum();
    }
}
