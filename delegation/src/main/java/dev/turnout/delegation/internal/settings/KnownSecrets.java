package dev.turnout.delegation.internal.settings;

import dev.turnout.engine.internal.config.Secrets;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.io.TextFiles;
import dev.turnout.wire.internal.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * Every secret that this process has seen in its settings. One that is taken out of them stays known, since it may
 * still be valid. Safe to share between threads.
 */
public final class KnownSecrets {
    private volatile Secrets all = Secrets.NONE;

    public Secrets all() {
        return all;
    }

    public String redact(String text) {
        return all.redact(text);
    }

    public synchronized void learn(Secrets more) {
        all = all.and(more.withoutPlaceholders());
    }

    /** Reads the environment and every profile, whether or not a child will run as that profile. */
    public void learnFrom(Home home) {
        learn(Secrets.NONE.andVariables(home.environment()));
        for (String name : home.profileNames()) {
            Path folder = home.folderOf(name);
            Map<String, String> variables = new HashMap<>(home.environment());
            // Each file counts by itself. One that cannot be read is reported by whatever needs its settings.
            unlessBroken(() -> variables.putAll(DotEnv.read(folder.resolve(".env"))));
            learn(Secrets.NONE.andVariables(variables));
            unlessBroken(() ->
                    learnFrom(ConfigFile.read(folder.resolve("config.yaml")).get(List.of()), variables));
            unlessBroken(() -> learnFrom(Json.MAPPER.readTree(TextFiles.read(folder.resolve("auth.json"))), Map.of()));
        }
    }

    private void learnFrom(JsonNode file, Map<String, String> variables) {
        List<String> values = new ArrayList<>(SecretFields.in(file).values());
        values.removeIf(value -> value.contains("${"));
        for (String field : List.of("key_env", "api_key_env")) {
            file.findValuesAsString(field).forEach(name -> values.add(variables.getOrDefault(name, "")));
        }
        learn(Secrets.NONE.andValues(values));
    }

    private static void unlessBroken(Runnable reading) {
        try {
            reading.run();
        } catch (ConfigException | JacksonException broken) {
            // It gives Turnout no secret.
        }
    }
}
