package dev.turnout.delegation.internal.route;

import dev.turnout.delegation.backend.DelegationBackend;
import dev.turnout.delegation.internal.settings.DelegationSettings;
import dev.turnout.routing.internal.judge.Prompts;
import dev.turnout.wire.Tool;
import dev.turnout.wire.internal.Json;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What the model is told of {@code delegate_task}. It never names a provider, a model, a key or the backend. */
public final class ToolDefinition {
    public static final String NAME = "delegate_task";

    private static final String DESCRIPTION = Prompts.load(ToolDefinition.class, "delegate_task.md");
    private static final String SCHEMA = Prompts.load(ToolDefinition.class, "delegate_task.schema.json");

    private static final String CHECK = Prompts.load(ToolDefinition.class, "check.md");
    private static final String CHECK_SCHEMA = Prompts.load(ToolDefinition.class, "check.schema.json");

    private ToolDefinition() {}

    static Tool of(
            DelegationSettings settings,
            List<DelegationBackend.Parameter> parameters,
            String guidance,
            boolean ladder) {
        JsonNode schema = Json.MAPPER.readTree(SCHEMA);
        ObjectNode fields = schema.withObject("/properties/tasks/items/properties");
        if (!settings.independentCompletions()) {
            fields.remove("group");
        }
        if (ladder) {
            fields.setAll(Json.MAPPER.readTree(CHECK_SCHEMA).asObject());
        }
        for (DelegationBackend.Parameter parameter : parameters) {
            ObjectNode field = fields.putObject(parameter.name()).put("type", "string");
            parameter
                    .choices()
                    .forEach(choice -> field.withArrayProperty("enum").add(choice));
            field.put("description", parameter.description());
        }
        boolean nests = settings.orchestratorEnabled() && settings.maxSpawnDepth() > 1;
        String description = DESCRIPTION
                .replace("{most}", String.valueOf(settings.maxConcurrentChildren()))
                .replace(
                        "{nesting}",
                        nests
                                ? "may delegate in turn, " + settings.maxSpawnDepth() + " levels deep in all"
                                : "cannot delegate");
        return new Tool(
                NAME,
                Stream.of(description, ladder ? CHECK : "", guidance)
                        .filter(part -> !part.isEmpty())
                        .collect(Collectors.joining("\n\n")),
                schema.toString());
    }
}
