package dev.turnout.delegation.internal.settings;

import dev.turnout.delegation.backend.Placement;
import dev.turnout.engine.internal.config.Secret;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.config.ConfigTable;
import dev.turnout.routing.internal.io.TextFiles;
import dev.turnout.wire.internal.Json;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** One agent's files: its config, secrets, persona and skills. Safe to share between threads. */
public final class Profile {
    private final String name;
    private final ConfigFile file;
    private final Map<String, String> dotEnv;
    private final Map<String, String> variables;

    Profile(String name, ConfigFile file, Map<String, String> environment) {
        file.checkGuards();
        this.name = name;
        this.file = file;
        this.dotEnv = DotEnv.read(folder().resolve(".env"));
        this.variables = DotEnv.over(environment, folder());
    }

    public String name() {
        return name;
    }

    public Path folder() {
        return file.path().toAbsolutePath().resolveSibling("");
    }

    public ConfigFile file() {
        return file;
    }

    /** The whole of {@code config.yaml}, as a new table for one thread to read. */
    public ConfigTable settings(Consumer<String> warnings) {
        return file.settings(warnings);
    }

    /** The profile's {@code .env} alone. */
    public Map<String, String> dotEnv() {
        return dotEnv;
    }

    /** The {@code .env}; for the launcher, and no other profile, over the process's environment. */
    public Map<String, String> variables() {
        return variables;
    }

    /** The text of {@code SOUL.md}, or nothing. */
    public String soul() {
        return TextFiles.read(folder().resolve("SOUL.md")).strip();
    }

    /** The folder of skills, which need not exist. */
    public Path skills() {
        return folder().resolve("skills");
    }

    /** The agent's own model, effort, tier and fallback chain. */
    public Placement placement(Consumer<String> warnings) {
        return Placements.agent(settings(warnings));
    }

    /**
     * A provider's API keys in {@code auth.json}, by priority. Logins and dead entries are left out.
     *
     * @param baseUrl whether an entry with this {@code base_url}, which may be blank, can be used
     */
    public List<Secret> pool(String provider, Predicate<String> baseUrl) {
        Path auth = folder().resolve("auth.json");
        JsonNode entries;
        try {
            entries = Json.MAPPER
                    .readTree(TextFiles.read(auth))
                    .path("credential_pool")
                    .path(provider);
        } catch (JacksonException e) {
            int line = e.getLocation() == null ? 1 : e.getLocation().getLineNr();
            throw new ConfigException(auth + ": line " + line + ": not JSON; mend or remove the file");
        }
        List<String> keys = entries.valueStream()
                .filter(entry -> entry.path("auth_type").asString("api_key").equals("api_key"))
                .filter(entry -> !entry.path("last_status").asString("").equals("dead"))
                .filter(entry -> baseUrl.test(entry.path("base_url").asString("")))
                .sorted(Comparator.comparingInt(entry -> entry.path("priority").asInt(0)))
                .map(entry -> entry.path("access_token").asString("").strip())
                .filter(key -> !key.isEmpty())
                .toList();
        return IntStream.range(0, keys.size())
                .mapToObj(i -> new Secret("auth.json key " + (i + 1), keys.get(i)))
                .toList();
    }

    @Override
    public String toString() {
        return name;
    }
}
