package dev.turnout.cli.internal.launch;

import dev.turnout.wire.internal.Json;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The list behind Codex's model picker. An entry needs Codex's own instructions, so each is made from one of its own. */
final class CodexCatalogue {
    private CodexCatalogue() {}

    /** Empty if this Codex cannot print its list. Then {@code --model} still takes every name. */
    static Optional<Path> write(GatewayConnection gateway, Map<String, String> environment, Path folder) {
        Path file = folder.resolve("models.json");
        try {
            ProcessBuilder codex = new ProcessBuilder(
                            ClientProcess.executable(new Codex(), environment), "debug", "models", "--bundled")
                    .redirectInput(new File("/dev/null"))
                    .redirectOutput(file.toFile())
                    .redirectError(ProcessBuilder.Redirect.DISCARD);
            codex.environment().clear();
            codex.environment().putAll(Map.of("PATH", environment.getOrDefault("PATH", ""), "HOME", folder.toString()));
            Process process = codex.start();
            process.onExit()
                    .completeOnTimeout(process, 10, TimeUnit.SECONDS)
                    .join()
                    .destroyForcibly();
            // The last ordinary entry is the oldest, which asks least of a model.
            JsonNode plain = Logins.read(file)
                    .path("models")
                    .valueStream()
                    .filter(entry -> entry.path("visibility").asString("").equals("list")
                            && !entry.path("use_responses_lite").asBoolean(false))
                    .reduce((earlier, later) -> later)
                    .orElse(null);
            if (plain == null) {
                return Optional.empty();
            }
            ObjectNode catalogue = Json.object();
            ArrayNode models = catalogue.putArray("models");
            gateway.choices()
                    .forEach(choice -> models.add(entry(plain.deepCopy().asObject(), choice, gateway.contextWindow())
                            .put("priority", models.size())));
            return Optional.of(Files.writeString(file, catalogue.toString()));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** Without what only OpenAI's own models can do. */
    private static ObjectNode entry(ObjectNode entry, GatewayConnection.Choice choice, int window) {
        entry.put("slug", choice.model())
                .put("display_name", choice.title())
                .put("description", choice.description())
                .put("context_window", window)
                .put("max_context_window", window)
                .put("supports_search_tool", false)
                .put("support_verbosity", false)
                .putNull("upgrade")
                .putNull("apply_patch_tool_type")
                .putNull("default_verbosity");
        entry.putArray("service_tiers");
        entry.putArray("additional_speed_tiers");
        return entry;
    }
}
