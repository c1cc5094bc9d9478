package dev.turnout.delegation.internal.settings;

import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.config.ConfigNode;
import dev.turnout.routing.internal.config.ConfigSource;
import dev.turnout.routing.internal.config.Suggestions;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Refuses a {@code config.yaml} in which a guard, meaning a setting that restricts, would have no effect because it is
 * misspelt or stands in the wrong place. The file may hold any of Hermes Agent's many settings, which Turnout does not
 * read, so an unknown key cannot be an error. Instead, each key is compared with the guards in {@link #GUARDS}.
 */
final class GuardCheck {
    /** Where a key with a guard's name can be nothing but that guard. The commoner the word, the smaller its reach. */
    private enum Reach {
        /** Only in the guard's own section. */
        OWN_SECTION,
        /** Also without any indent, and deeper in its own section. */
        TOP_LEVEL,
        /** Also at any depth in the sections that Turnout reads. */
        SECTIONS,
        /** Also among the keys that a user chooses there, such as variables. */
        ANYWHERE
    }

    /** A guard, and the keys of the table that it belongs in. Among those, {@code *} is a name or a list's position. */
    private record Guard(List<String> section, String key, Reach reach) {
        boolean belongsIn(List<String> path) {
            return path.size() == section.size() && isWithin(path);
        }

        boolean isWithin(List<String> path) {
            for (int i = 0; i < section.size(); i++) {
                if (i == path.size()
                        || !(section.get(i).equals("*") || section.get(i).equals(path.get(i)))) {
                    return false;
                }
            }
            return true;
        }

        String place() {
            return section.isEmpty()
                    ? "at the top level, without an indent"
                    : "directly under `" + String.join(".", section).replace("*", "NAME") + "`";
        }
    }

    private static final List<String> GUARDED_SECTIONS =
            List.of("delegation", "terminal", "approvals", "mcp_servers", "plugins");
    private static final List<String> OTHER_SECTIONS =
            List.of("model", "agent", "fallback_providers", "providers", "custom_providers");

    private static final List<Guard> GUARDS = Stream.of(
                    guards("", Reach.OWN_SECTION, GUARDED_SECTIONS.toArray(String[]::new)),
                    guards(
                            "delegation",
                            Reach.ANYWHERE,
                            "max_cost_usd",
                            "max_concurrent_children",
                            "max_spawn_depth",
                            "orchestrator_enabled",
                            "child_timeout_seconds",
                            "oneshot_max_children",
                            "inherit_mcp_toolsets",
                            "subagent_auto_approve",
                            "worktree_isolation"),
                    guards("delegation", Reach.SECTIONS, "max_iterations", "ladder", "check_retries"),
                    guards("terminal", Reach.ANYWHERE, "env_passthrough"),
                    guards("terminal", Reach.SECTIONS, "network", "read_only", "home_mode"),
                    guards("terminal", Reach.TOP_LEVEL, "backend", "cwd", "timeout"),
                    guards("approvals", Reach.SECTIONS, "deny"),
                    guards("approvals", Reach.TOP_LEVEL, "mode"),
                    guards("plugins", Reach.TOP_LEVEL, "enabled", "disabled"),
                    guards("mcp_servers.*", Reach.OWN_SECTION, "enabled", "tools"),
                    guards("mcp_servers.*.tools", Reach.TOP_LEVEL, "include", "exclude"),
                    // Without its base_url, a proxy's key would go to the provider itself.
                    guards("model", Reach.OWN_SECTION, "base_url"),
                    guards("fallback_providers.*", Reach.OWN_SECTION, "base_url"))
            .flatMap(List::stream)
            .toList();

    /** What people write that is too far from the guard's name to count as a slip of the finger. */
    private static final Map<String, String> SHORT_FORMS = Map.of(
            "maxcost", "max_cost_usd",
            "maxusd", "max_cost_usd",
            "denied", "deny");

    /** Tables that belong to plugins, which may call their settings anything. */
    private static final Pattern PLUGIN_SETTINGS =
            Pattern.compile("plugins\\.[^.]+|delegation\\.backends\\.(?!(model_map|profile_routes)$).+");

    /** Tables whose keys the user chooses, or a provider: variables, headers and the fields of a request. */
    private static final Pattern FREE_KEYS =
            Pattern.compile("mcp_servers(\\..+\\.(env|headers))?|.*\\.request_overrides(\\..+)?|terminal\\.docker_env");

    private final ConfigSource origin;

    GuardCheck(ConfigSource origin) {
        this.origin = origin;
    }

    void check(ConfigNode.Mapping file) {
        check(file, List.of());
    }

    private void check(ConfigNode node, List<String> path) {
        if (node instanceof ConfigNode.Sequence list) {
            for (int i = 0; i < list.items().size(); i++) {
                check(list.items().get(i), SecretFields.below(path, i));
            }
        } else if (node instanceof ConfigNode.Mapping table
                && !PLUGIN_SETTINGS.matcher(String.join(".", path)).matches()) {
            for (Map.Entry<String, ConfigNode> entry : table.entries().entrySet()) {
                checkKey(path, entry.getKey(), entry.getValue());
                check(entry.getValue(), SecretFields.below(path, entry.getKey()));
            }
        }
    }

    private void checkKey(List<String> path, String key, ConfigNode value) {
        List<Guard> here =
                GUARDS.stream().filter(guard -> guard.belongsIn(path)).toList();
        if (here.stream().anyMatch(guard -> guard.key().equals(key))) {
            return;
        }
        Optional<String> problem = dotted(key)
                .or(() -> misplacedSection(path, key, value))
                .or(() -> misspelt(path, key, here))
                .or(() -> misplaced(path, key, value));
        if (problem.isPresent()) {
            throw error(path, key, value, problem.get());
        }
    }

    /** Such as {@code terminal.network: false}, which is how the docs and {@code turnout config set} name a key. */
    private static Optional<String> dotted(String key) {
        List<String> parts = List.of(key.split("\\.", -1));
        return GUARDS.stream()
                .filter(guard -> parts.size() > 1
                        && !guard.section().isEmpty()
                        && guard.section().getFirst().equalsIgnoreCase(parts.getFirst())
                        && resembles(parts.getLast(), guard.key()))
                .findFirst()
                .map(guard -> "YAML does not split a key at its dots; write `" + guard.key() + "` " + guard.place());
    }

    /** Hermes Agent uses the sections' names elsewhere too, so there a misplaced one is known by the guards in it. */
    private static Optional<String> misplacedSection(List<String> path, String key, ConfigNode value) {
        if (path.isEmpty() || path.equals(List.of("mcp_servers")) || !(value instanceof ConfigNode.Mapping table)) {
            return Optional.empty();
        }
        return GUARDED_SECTIONS.stream()
                .filter(section -> same(key, section))
                .filter(section -> (isRead(path) && !hasFreeKeys(path)) || holdsGuardOf(section, table))
                .findFirst()
                .map(section -> "has no effect here; write `" + section + "` at the top level, without an indent");
    }

    private static boolean holdsGuardOf(String section, ConfigNode.Mapping table) {
        return GUARDS.stream()
                .filter(guard ->
                        guard.belongsIn(List.of(section)) && !guard.key().equals("enabled"))
                .anyMatch(guard -> table.entries().containsKey(guard.key()));
    }

    private static Optional<String> misspelt(List<String> path, String key, List<Guard> here) {
        if (key.equalsIgnoreCase("disabled")
                && path.size() == 2
                && path.getFirst().equals("mcp_servers")) {
            return Optional.of("unknown key `" + key + "`; turn a server off with `enabled: false`");
        }
        // Inside a guard's own section, a longer form of its name, such as `denylist`, can mean nothing else.
        return here.stream()
                .filter(guard -> resembles(key, guard.key())
                        || (!path.isEmpty() && letters(key).startsWith(letters(guard.key()))))
                .min((a, b) -> Boolean.compare(!same(key, a.key()), !same(key, b.key())))
                .map(guard -> "unknown key `" + key + "`; did you mean `" + guard.key() + "`?");
    }

    private static Optional<String> misplaced(List<String> path, String key, ConfigNode value) {
        return GUARDS.stream()
                .filter(guard -> isMeant(guard, path, key, value))
                .findFirst()
                .map(guard -> "has no effect here; write `" + guard.key() + "` " + guard.place());
    }

    private static boolean isMeant(Guard guard, List<String> path, String key, ConfigNode value) {
        boolean table = value instanceof ConfigNode.Mapping;
        if (isInServer(guard, path)) {
            return key.equals(guard.key()) && (!table || !path.equals(List.of("mcp_servers")));
        }
        // Apart from a server's `tools`, no guard is a table, whereas Hermes Agent's own `network` is.
        if (table) {
            return false;
        }
        if (hasFreeKeys(path)) {
            return guard.reach() == Reach.ANYWHERE && key.equals(guard.key());
        }
        if (!path.isEmpty() && !isRead(path)) {
            // The section is Hermes Agent's, which may use any name but those that Turnout has added.
            return (guard.key().equals("max_cost_usd") && same(key, guard.key()))
                    || (same(key, guard.key()) && isSandbox(guard, value));
        }
        return switch (guard.reach()) {
            case OWN_SECTION -> false;
            case TOP_LEVEL ->
                same(key, guard.key()) && (path.isEmpty() || guard.isWithin(path) || isSandbox(guard, value));
            case SECTIONS, ANYWHERE -> resembles(key, guard.key());
        };
    }

    /** Many sections have a {@code backend}, but only the terminal's can be this one. */
    private static boolean isSandbox(Guard guard, ConfigNode value) {
        return guard.key().equals("backend") && value.plain().toString().equalsIgnoreCase("bubblewrap");
    }

    /** Whether this is a guard of an MCP server, and the place one to which a wrong indent would bring it. */
    private static boolean isInServer(Guard guard, List<String> path) {
        if (path.isEmpty()
                || guard.section().isEmpty()
                || !guard.section().getFirst().equals("mcp_servers")) {
            return false;
        }
        return path.equals(List.of("tools"))
                ? guard.section().size() == 3
                : path.getFirst().equals("mcp_servers")
                        // Hermes Agent gives a server further tables, such as `sampling`, with an `enabled` of their
                        // own.
                        && (path.size() <= 2 || hasFreeKeys(path) || path.get(2).equals("tools"));
    }

    static boolean isRead(List<String> path) {
        return !path.isEmpty()
                && (GUARDED_SECTIONS.contains(path.getFirst()) || OTHER_SECTIONS.contains(path.getFirst()));
    }

    private static boolean hasFreeKeys(List<String> path) {
        return FREE_KEYS.matcher(String.join(".", path)).matches();
    }

    private static boolean resembles(String key, String name) {
        return name.equals(SHORT_FORMS.get(letters(key)))
                || Suggestions.nearest(letters(key), List.of(letters(name))).isPresent();
    }

    private static boolean same(String key, String name) {
        return letters(key).equals(letters(name));
    }

    /** Without letter case, dashes, underscores, or the no-break spaces that come with text pasted from a page. */
    private static String letters(String key) {
        return key.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\d]", "");
    }

    private ConfigException error(List<String> path, String key, ConfigNode value, String problem) {
        return origin.shapeError(value.line(), String.join(".", SecretFields.below(path, key)), problem);
    }

    private static List<Guard> guards(String section, Reach reach, String... keys) {
        List<String> path = section.isEmpty() ? List.of() : List.of(section.split("\\."));
        return Stream.of(keys).map(key -> new Guard(path, key, reach)).toList();
    }
}
