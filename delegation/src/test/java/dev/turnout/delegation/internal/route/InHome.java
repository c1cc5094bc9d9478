package dev.turnout.delegation.internal.route;

import dev.turnout.delegation.backend.RefusedException;
import dev.turnout.delegation.internal.settings.ConfigFile;
import dev.turnout.delegation.internal.settings.Home;
import dev.turnout.engine.internal.config.RoutesFile;
import dev.turnout.engine.internal.config.Secret;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** A home folder to write settings into. Routes are only resolved here; nothing is sent anywhere. */
abstract class InHome {
    static final String AGENT = "model: {default: parent, provider: openrouter}\n";

    @TempDir
    Path folder;

    final Map<String, String> environment = new HashMap<>(Map.of(
            "OPENROUTER_API_KEY",
            "launcher-or",
            "ANTHROPIC_API_KEY",
            "launcher-ant",
            "OPENAI_API_KEY",
            "launcher-oa",
            "XAI_API_KEY",
            "launcher-x"));

    void write(String name, String text) {
        try {
            Files.createDirectories(folder.resolve(name).getParent());
            Files.writeString(folder.resolve(name), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Routing load(String config) {
        write("config.yaml", config);
        Path routes = folder.resolve("routes.toml");
        return Routing.load(
                new Home(folder, environment), Files.exists(routes) ? new RoutesFile(routes, environment) : null);
    }

    /** A model map whose one option, the default, has these keys. */
    static String option(String keys) {
        return "delegation:\n  backend: model_map\n  backends: {model_map: {default: x, options: [{name: x, description: d, "
                + keys + "}]}}\n";
    }

    static ChildRoute route(Routing routing, String task) throws RefusedException {
        return routing.route(0, json(task), routing.root());
    }

    static String refusal(Routing routing, String task) {
        try {
            throw new AssertionError("routed to " + route(routing, task).legs());
        } catch (RefusedException e) {
            return e.getMessage();
        }
    }

    static JsonNode json(String yaml) {
        return ConfigFile.value(yaml);
    }

    static List<String> models(ChildRoute route) {
        return route.legs().stream()
                .map(leg -> leg.target().provider() + "/" + leg.target().model())
                .toList();
    }

    static List<String> keys(ChildRoute route) {
        return route.legs().stream()
                .flatMap(leg -> leg.target().client().keys().stream())
                .map(Secret::value)
                .toList();
    }
}
