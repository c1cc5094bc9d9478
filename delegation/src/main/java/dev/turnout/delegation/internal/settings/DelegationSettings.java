package dev.turnout.delegation.internal.settings;

import dev.turnout.delegation.backend.Placement;
import dev.turnout.routing.Settings;
import dev.turnout.routing.internal.config.ConfigTable;
import dev.turnout.wire.internal.Json;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The section {@code delegation}, but for the backends' own tables.
 *
 * @param global {@code model}, {@code provider} and the like, and the effort and fallback chain of every backend
 * @param childTimeout of inactivity; null when off
 * @param oneshotMaxChildren 0 for no limit
 * @param compressionThresholdTokens 0 when off
 * @param maxCostUsd for a whole tree; null when there is no budget
 * @param toolsets the sets of tools that children are limited to; empty for all
 * @param ladder the options or profiles that a checked task climbs, cheapest first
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
        @Nullable BigDecimal maxCostUsd,
        List<String> ladder,
        int checkRetries,
        List<String> toolsets) {

    /** The backend that is always there. */
    public static final String DEFAULT_BACKEND = "default";

    private static final JsonNode DEFAULTS = Json.object()
            .put("backend", DEFAULT_BACKEND)
            .put("max_iterations", 250)
            .put("check_retries", 1)
            .put("max_concurrent_children", 10)
            .put("max_spawn_depth", 1)
            .put("orchestrator_enabled", true)
            .put("oneshot_max_children", 2)
            .put("max_summary_chars", 24_000)
            .put("inherit_mcp_toolsets", true)
            .put("subagent_auto_approve", false)
            .put("independent_completions", false)
            .put("worktree_isolation", false)
            .put("surface_child_process_notifications", false)
            .put("child_timeout_seconds", 0)
            .put("compression_threshold_tokens", 0);

    /** The value that a key of this section has when it is not written; a missing node if it has none. */
    public static JsonNode defaultOf(String key) {
        return DEFAULTS.path(key);
    }

    /** Reads the section of a whole file. Other sections belong to other readers, or to Hermes Agent. */
    public static DelegationSettings read(ConfigTable file) {
        if (!file.get("delegation").present()) {
            file.rejectMisspelling("delegation");
        }
        ConfigTable table = (ConfigTable) Placements.section(file, "delegation");
        String backend = Placements.text(table.get("backend")).toLowerCase(Locale.ROOT);
        int timeout = offOrAtLeast(table.get("child_timeout_seconds"), 30);
        Settings.Value budget = table.get("max_cost_usd");
        // Each backend reads its own table when it is chosen.
        table.get("backends");
        DelegationSettings settings = new DelegationSettings(
                backend.isEmpty() ? DEFAULT_BACKEND : backend,
                Placements.read(table),
                number(table, "max_iterations", 1),
                // Older releases of Hermes Agent limit children in the background by a key of their own.
                Math.min(
                        number(table, "max_concurrent_children", 1),
                        table.get("max_async_children").integerOr(Integer.MAX_VALUE, 1)),
                number(table, "max_spawn_depth", 1),
                flag(table, "orchestrator_enabled"),
                timeout == 0 ? null : Duration.ofSeconds(timeout),
                number(table, "oneshot_max_children", 0),
                number(table, "max_summary_chars", 0),
                offOrAtLeast(table.get("compression_threshold_tokens"), 16_000),
                flag(table, "inherit_mcp_toolsets"),
                flag(table, "subagent_auto_approve"),
                flag(table, "independent_completions"),
                flag(table, "worktree_isolation"),
                flag(table, "surface_child_process_notifications"),
                budget.present() ? budget.decimal(0, 1e9) : null,
                ladder(table.get("ladder")),
                number(table, "check_retries", 0),
                Placements.names(table.get("default_toolsets")));
        List<String> unread = table.unreadKeys();
        if (!unread.isEmpty()) {
            file.warn("delegation", "these keys have no effect in Turnout: " + String.join(", ", unread));
        }
        return settings;
    }

    private static List<String> ladder(Settings.Value value) {
        List<String> names =
                value.listOrEmpty().stream().map(Settings.Value::name).toList();
        if (Set.copyOf(names).size() < names.size()) {
            throw value.error("names a rung twice; remove one");
        }
        return names;
    }

    private static int number(Settings table, String key, int least) {
        return table.get(key).integerOr(DEFAULTS.required(key).intValue(), least);
    }

    private static boolean flag(Settings table, String key) {
        return table.get(key).flagOr(DEFAULTS.required(key).booleanValue());
    }

    private static int offOrAtLeast(Settings.Value value, int least) {
        int number = value.integerOr(0, 0);
        if (number != 0 && number < least) {
            throw value.error("must be at least " + least + ", or 0 to turn it off");
        }
        return number;
    }
}
