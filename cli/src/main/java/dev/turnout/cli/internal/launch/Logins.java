package dev.turnout.cli.internal.launch;

import dev.turnout.wire.internal.Json;
import java.nio.file.Path;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Finds the files in which clients note how their user has logged in. */
public final class Logins {
    private Logins() {}

    public static Path home(Map<String, String> environment) {
        return folder(environment, "HOME", Path.of(System.getProperty("user.home")));
    }

    public static Path folder(Map<String, String> environment, String variable, Path otherwise) {
        String named = environment.getOrDefault(variable, "");
        return named.isBlank() ? otherwise : Path.of(named);
    }

    /** A file that is absent or damaged holds no login, for the client or for us. */
    static JsonNode read(Path file) {
        try {
            return Json.MAPPER.readTree(file);
        } catch (JacksonException e) {
            return Json.MAPPER.missingNode();
        }
    }
}
