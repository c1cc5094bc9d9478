package dev.turnout.lab.internal.savings;

import dev.turnout.wire.Usage;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One model call in a transcript.
 *
 * @param ids the names under which a copy of it may turn up, in this file or another
 * @param inheritedId its name if it is a copy of a call of the conversation that this one was forked from
 * @param turn whether it is a turn of the conversation, unlike an advisor's call or a compaction
 */
record BilledCall(
        List<String> ids,
        @Nullable String inheritedId,
        String session,
        Instant time,
        String model,
        String tier,
        Usage usage,
        long searches,
        String project,
        boolean subAgent,
        boolean turn) {
    BilledCall with(Usage other) {
        return new BilledCall(ids, inheritedId, session, time, model, tier, other, searches, project, subAgent, turn);
    }
}
