package dev.turnout.delegation.internal.route;

import dev.turnout.delegation.backend.DelegationBackend;
import dev.turnout.delegation.backend.Placement;
import dev.turnout.delegation.backend.RefusedException;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.config.ConfigTable;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** A backend with its settings read: what it adds to the tool, and where it puts a task. */
public final class ConfiguredBackend {
    private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9_]{0,63}");

    /** The tool's own fields. The last ones are accepted, as Hermes Agent's prompts may send them, and do nothing. */
    private static final Set<String> OWN = Set.of(
            "goal",
            "context",
            "check",
            "test_first",
            "protect",
            "apply",
            "output_schema",
            "images",
            "group",
            "index",
            "role",
            "toolsets",
            "background",
            "max_iterations");

    /** No backend may let the model set these. */
    private static final Set<String> RESERVED =
            Set.of("provider", "model", "base_url", "api_key", "api_mode", "acp_command", "acp_args");

    private final String name;
    private final DelegationBackend.Policy policy;
    private final Map<String, DelegationBackend.Parameter> parameters = new LinkedHashMap<>();
    private final String guidance;

    ConfiguredBackend(String name, DelegationBackend backend, ConfigTable settings) {
        this.name = name;
        try {
            this.policy = backend.configure(settings);
            policy.parameters().forEach(this::declare);
            this.guidance = policy.guidance().strip();
        } catch (ConfigException e) {
            throw e;
        } catch (RuntimeException | LinkageError e) {
            throw new ConfigException(
                    "it threw " + e.getClass().getName() + " while reading its settings; update its plugin", e);
        }
        settings.rejectUnknownKeys();
    }

    public List<DelegationBackend.Parameter> parameters() {
        return List.copyOf(parameters.values());
    }

    String guidance() {
        return guidance;
    }

    boolean declares(String parameter) {
        return parameters.containsKey(parameter);
    }

    /** The first of a task's fields that neither the tool nor this backend has. */
    Optional<String> stranger(JsonNode task) {
        return task.propertyNames().stream()
                .filter(field -> !OWN.contains(field) && !declares(field) && given(task.path(field)))
                .findFirst();
    }

    /** Where the backend puts a task that gives it these arguments. */
    public Placement place(int index, JsonNode task) throws RefusedException {
        Map<String, String> arguments = new HashMap<>();
        for (DelegationBackend.Parameter parameter : parameters.values()) {
            JsonNode value = task.path(parameter.name());
            if (given(value)) {
                arguments.put(parameter.name(), checked(parameter, value));
            }
        }
        String context = given(task.path("context")) ? task.path("context").asString("") : null;
        Placement placement;
        try {
            placement = policy.place(
                    new DelegationBackend.Task(index, task.path("goal").asString(""), context, arguments));
        } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError e) {
            // Its message is not ours to show: it could hold one of the backend's keys.
            throw new RefusedException(
                    "the backend `" + name + "` threw " + e.getClass().getName() + "; update its plugin");
        }
        if (placement == null) {
            throw new RefusedException("the backend `" + name + "` returned no route; update its plugin");
        }
        return placement;
    }

    /** Models that must fill in every field send null or nothing for one that they do not mean. */
    private static boolean given(JsonNode value) {
        return !value.isMissingNode()
                && !value.isNull()
                && !(value.isString() && value.stringValue().isBlank());
    }

    private static String checked(DelegationBackend.Parameter parameter, JsonNode value) throws RefusedException {
        List<String> choices = parameter.choices();
        if (value.isString() && (choices.isEmpty() || choices.contains(value.stringValue()))) {
            return value.stringValue();
        }
        throw new RefusedException("`" + parameter.name() + "` cannot be " + shown(value.toString()) + "; use "
                + (choices.isEmpty() ? "text" : "one of: " + String.join(", ", choices)));
    }

    static String shown(String text) {
        return text.length() > 80 ? text.substring(0, 80) + "..." : text;
    }

    private void declare(DelegationBackend.Parameter parameter) {
        String field = parameter.name();
        if (!NAME.matcher(field).matches()
                || OWN.contains(field)
                || RESERVED.contains(field)
                || parameters.put(field, parameter) != null) {
            throw new ConfigException("it declares the parameter `" + field
                    + "`, which is reserved, repeated or not of the form " + NAME + "; update its plugin");
        }
    }
}
