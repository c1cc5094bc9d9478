package dev.turnout.cli.internal.settings;

import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.delegation.internal.editor.KeyMask;
import dev.turnout.delegation.internal.editor.SettingsEdit;
import dev.turnout.delegation.internal.route.Routing;
import dev.turnout.delegation.internal.settings.ConfigFile;
import dev.turnout.delegation.internal.settings.DelegationSettings;
import dev.turnout.delegation.internal.settings.YamlOutput;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.config.Suggestions;
import dev.turnout.wire.internal.Json;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

/** {@code turnout config}. */
@Command(name = "config", description = "Reads and changes config.yaml, keeping its comments.")
public final class ConfigCommand extends SettingsCommand {
    private static final List<String> SECTIONS = List.of(
            "model",
            "agent",
            "delegation",
            "fallback_providers",
            "credential_pool_strategies",
            "plugins",
            "terminal",
            "approvals",
            "mcp_servers");

    /** Keys whose value is text even when it looks like a number or a list. */
    private static final Set<String> TEXT = Set.of("api_key", "name", "description", "default", "route");

    public ConfigCommand(ProcessEnvironment processEnvironment) {
        super(processEnvironment);
    }

    @Command(description = "Prints a value, or the whole file. Keys are masked.")
    void get(
            @Parameters(paramLabel = "KEY", arity = "0..1", description = "Such as delegation.backend.") @Nullable
                    String key) {
        List<String> path = key == null ? List.of() : path(key);
        JsonNode value = home().config().get(path);
        if (value.isMissingNode() && path.size() == 2 && path.getFirst().equals("delegation")) {
            value = DelegationSettings.defaultOf(path.getLast());
        }
        if (value.isMissingNode()) {
            throw new ConfigException(key + " is not set in " + home().config());
        }
        JsonNode shown = KeyMask.hide(path, value);
        out().println(
                        shown.isString()
                                ? shown.stringValue()
                                : YamlOutput.block(shown, 0).stripTrailing());
    }

    @Command(description = "Sets a value. A change that would break the file is refused.")
    void set(
            @Parameters(paramLabel = "KEY", description = "Such as delegation.max_iterations. In a list, count from 0.")
                    String key,
            @Parameters(
                            paramLabel = "VALUE",
                            description = "Text, a number, true, false, [a, b] or {k: v}; null removes the key.")
                    String typed) {
        List<String> path = path(key);
        ConfigFile before = home().config();
        ConfigFile after =
                new SettingsEdit(before).set(path, value(path.getLast(), typed)).finish();
        Optional<String> fault = fault(after);
        // A file with two faults has to be mendable one at a time.
        if (fault.isPresent() && fault(before).isEmpty()) {
            throw new ConfigException("Nothing was saved: " + fault.get());
        }
        save(after);
        if (!SECTIONS.contains(path.getFirst())) {
            warn("Turnout does not read `" + path.getFirst() + "`; " + Suggestions.remedy(path.getFirst(), SECTIONS));
        }
        out().println("Saved " + key + " in " + after + ".");
    }

    private Optional<String> fault(ConfigFile file) {
        try {
            Routing.draft(home(), file);
            return Optional.empty();
        } catch (ConfigException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    private static @Nullable JsonNode value(String key, String typed) {
        boolean literal = typed.matches("(?i)true|false|-?\\d[\\d.]*|(?s)[\\[{].*") && !TEXT.contains(key);
        return literal || typed.equals("null")
                ? ConfigFile.value(typed)
                : Json.object().stringNode(typed);
    }

    private static List<String> path(String key) {
        List<String> path = List.of(key.replaceAll("\\[(\\d+)]", ".$1").split("\\.", -1));
        if (path.contains("")) {
            throw new ConfigException("`" + key + "` is not a key; write one like delegation.backend");
        }
        return path;
    }
}
