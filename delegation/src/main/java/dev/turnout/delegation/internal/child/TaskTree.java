package dev.turnout.delegation.internal.child;

import dev.turnout.delegation.internal.check.ChangeLog;
import dev.turnout.delegation.internal.host.AgentRuntime;
import dev.turnout.delegation.internal.route.Routing;
import dev.turnout.delegation.internal.settings.DelegationSettings;
import dev.turnout.delegation.internal.snapshot.Checkpoint;
import dev.turnout.delegation.progress.SubagentEvent;
import dev.turnout.engine.internal.allowance.Budget;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What one top-level call shares with every child below it.
 *
 * @param routing the settings as they were when the call was made
 * @param session the conversation's, on every receipt
 * @param listener called on the children's threads
 */
public record TaskTree(
        String id,
        AgentRuntime host,
        Routing routing,
        String session,
        @Nullable Budget budget,
        Checkpoint checkpoint,
        ChangeLog changes,
        RunOptions options,
        Consumer<SubagentEvent> listener) {
    public DelegationSettings settings() {
        return routing.settings();
    }
}
