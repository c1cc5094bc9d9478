package dev.turnout.delegation.internal.settings;

import dev.turnout.delegation.backend.Placement;
import dev.turnout.routing.Settings;
import dev.turnout.routing.internal.config.Table;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The section {@code delegation}, but for the backends' own tables.
 *
 * @param global {@code model}, {@code provider} and the like, and the effort and fallback chain of every backend
 * @param childTimeout of inactivity; null when off
 * @param oneshotMaxChildren 0 for no limit
 * @param compressionThresholdTokens 0 when off
 * @param maxCostUsd for a whole tree; null when there is no budget
 */
public record DelegationSettings(
        String backend,
        Placement global,
        int maxIterations,
        int maxConcurrentChildren,
        int maxSpawnDepth,
        boolean orchestratorEnabled,
        @Nullable Duration childTimeout,
        int oneshotMaxChildren,
        int maxSummaryChars,
        int compressionThresholdTokens,
        boolean inheritMcpToolsets,
        boolean subagentAutoApprove,
        boolean independentCompletions,
        boolean worktreeIsolation,
        boolean surfaceChildProcessNotifications,
        @Nullable BigDecimal maxCostUsd) {

    /** The backend that is always there. */
    public static final String DEFAULT_BACKEND = "default";

    /** Reads the section of a whole file. Other sections belong to other readers, or to Hermes Agent. */
    public static DelegationSettings read(Table file) {
        if (!file.get("delegation").present()) {
            file.rejectMisspelling("delegation");
        }
        Table table = (Table) Placements.section(file, "delegation");
        String backend = Placements.text(table.get("backend")).toLowerCase(Locale.ROOT);
        int timeout = offOrAtLeast(table.get("child_timeout_seconds"), 30);
        Settings.Value budget = table.get("max_cost_usd");
        // Each backend reads its own table when it is chosen.
        table.get("backends");
        DelegationSettings settings = new DelegationSettings(
                backend.isEmpty() ? DEFAULT_BACKEND : backend,
                Placements.read(table),
                table.get("max_iterations").integerOr(250, 1),
                table.get("max_concurrent_children").integerOr(10, 1),
                table.get("max_spawn_depth").integerOr(1, 1),
                table.get("orchestrator_enabled").flagOr(true),
                timeout == 0 ? null : Duration.ofSeconds(timeout),
                table.get("oneshot_max_children").integerOr(2, 0),
                table.get("max_summary_chars").integerOr(24_000, 0),
                offOrAtLeast(table.get("compression_threshold_tokens"), 16_000),
                table.get("inherit_mcp_toolsets").flagOr(true),
                table.get("subagent_auto_approve").flagOr(false),
                table.get("independent_completions").flagOr(false),
                table.get("worktree_isolation").flagOr(false),
                table.get("surface_child_process_notifications").flagOr(false),
                budget.present() ? budget.decimal(0, 1e9) : null);
        table.rejectUnknownKeys();
        return settings;
    }

    private static int offOrAtLeast(Settings.Value value, int least) {
        int number = value.integerOr(0, 0);
        if (number != 0 && number < least) {
            throw value.error("must be at least " + least + ", or 0 to turn it off");
        }
        return number;
    }
}
