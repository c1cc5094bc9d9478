package dev.turnout.delegation.internal.tools;

import dev.turnout.routing.internal.judge.Prompts;
import dev.turnout.wire.Part;
import dev.turnout.wire.Tool;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** A tool as the model sees it, and what running it does. */
record AgentTool(Tool definition, Action action) {
    private static final Map<String, Tool> BUILT_IN = Json.MAPPER
            .readTree(Prompts.load(AgentTool.class, "tools.json"))
            .propertyStream()
            .collect(Collectors.toUnmodifiableMap(
                    Map.Entry::getKey,
                    tool -> new Tool(
                            tool.getKey(),
                            tool.getValue().path("description").asString(),
                            tool.getValue().path("parameters").toString())));

    interface Action {
        List<Part> run(ToolArguments arguments) throws IOException, InterruptedException;
    }

    interface TextAction {
        String run(ToolArguments arguments) throws IOException, InterruptedException;
    }

    static AgentTool builtIn(String name, TextAction action) {
        Tool definition = Objects.requireNonNull(BUILT_IN.get(name), name);
        return new AgentTool(definition, arguments -> {
            arguments.allowOnly(definition);
            return List.of(new Part.Text(action.run(arguments)));
        });
    }
}
