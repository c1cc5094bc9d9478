package dev.turnout.cli.internal.settings;

import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Option;

/** The flags that describe one option of {@code model_map}. An empty value removes its key. */
final class RouteFields {
    private final Map<String, String> fields = new LinkedHashMap<>();

    @Option(names = "--description", paramLabel = "TEXT", description = "When the model should pick it.")
    void description(String value) {
        fields.put("description", value);
    }

    @Option(names = "--provider", paramLabel = "ID", description = "Such as openrouter, anthropic or custom.")
    void provider(String value) {
        fields.put("provider", value);
    }

    @Option(names = "--model", paramLabel = "ID", description = "The provider's name for the model.")
    void model(String value) {
        fields.put("model", value);
    }

    @Option(names = "--base-url", paramLabel = "URL", description = "The address of a server of your own.")
    void baseUrl(String value) {
        fields.put("base_url", value);
    }

    @Option(
            names = "--key-env",
            paramLabel = "NAME",
            description = "The variable that holds its key. It replaces a saved key.")
    void keyEnv(String value) {
        fields.put("key_env", value);
    }

    @Option(
            names = "--api-mode",
            paramLabel = "MODE",
            description = "chat_completions, codex_responses or anthropic_messages.")
    void apiMode(String value) {
        fields.put("api_mode", value);
    }

    @Option(
            names = "--route",
            paramLabel = "ID",
            description = "A route of the routes file, in place of a provider and model.")
    void route(String value) {
        fields.put("route", value);
    }

    @Option(names = "--reasoning-effort", paramLabel = "LEVEL", description = "From none to ultra.")
    void reasoningEffort(String value) {
        fields.put("reasoning_effort", value);
    }

    @Option(names = "--service-tier", paramLabel = "TIER", description = "normal, fast or ultrafast.")
    void serviceTier(String value) {
        fields.put("service_tier", value);
    }

    Map<String, String> given() {
        return fields;
    }
}
