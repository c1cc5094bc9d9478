package dev.turnout.acceptance.released;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.acceptance.Command;
import dev.turnout.gateway.TestClient;
import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import dev.turnout.wire.Format;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

/** Records what this build offers and stores, as a release that all later builds are held to. It replaces nothing. */
@EnabledIfSystemProperty(named = "turnout.freeze", matches = ".+")
class Freeze {
    @TempDir
    Path home;

    @TempDir
    Path project;

    @Test
    void freeze() throws IOException {
        Release release = Release.named(System.getProperty("turnout.freeze"));
        Files.createDirectories(release.folder());
        Files.writeString(home.resolve("routes.toml"), Team.ROUTES.replace("BASE_URL", "http://127.0.0.1:1/v1"));
        String created = run(Map.of(), "keys", "create", "team", "--allowance", "month=5");
        String secret = Pattern.compile("\\S{32,}")
                .matcher(created)
                .results()
                .findFirst()
                .orElseThrow()
                .group();
        run(Map.of(), "keys", "credit", "team", "2");
        delegate(secret);

        Instant now = Instant.now();
        ObjectNode facts = Json.object().put("time", now.toString()).put("secret", secret);
        try (Team team = Team.at(now, home, secret)) {
            facts.put("session", team.turn("first").session());
            ObjectNode stored = TestClient.body(Format.OPENAI_RESPONSES, "direct", false, "remember me");
            facts.set(
                    "response",
                    team.post(Format.OPENAI_RESPONSES, stored).json().path("id"));
            facts.set("records", team.records());
            Files.write(
                    release.file("api.txt"),
                    Surface.documentedApi(
                            Surface.product(), Surface.documentedCode(Path.of(System.getProperty("turnout.root")))));
            Files.write(release.file("commands.txt"), Surface.commands());
        }
        Files.copy(home.resolve("turnout.db"), release.file("turnout.db"));
        Files.writeString(release.file("ledger.json"), facts.toPrettyString() + "\n");
    }

    private void delegate(String secret) throws IOException {
        try (FakeProvider provider = FakeProvider.builder().start()) {
            provider.otherwise(request -> FakeReply.text("Done.").usage(500, 5));
            Files.writeString(
                    home.resolve("routes.toml"),
                    Team.ROUTES.replace("BASE_URL", provider.baseUrl().toString()));
            Files.writeString(home.resolve("config.yaml"), """
                    delegation:
                      backend: model_map
                      backends:
                        model_map:
                          options: [{name: fast, description: Lookups., route: direct}]
                    """);
            Path tasks = Files.writeString(
                    project.resolve("tasks.json"), "{\"tasks\": [{\"goal\": \"Look it up\", \"option\": \"fast\"}]}");
            assertThat(run(Map.of("TURNOUT_KEY", secret), "delegate", tasks.toString(), "-C", project.toString()))
                    .contains("Done.");
        }
    }

    private String run(Map<String, String> variables, String... arguments) {
        Map<String, String> all = new HashMap<>(variables);
        all.put("PROVIDER_KEY", "dummy-key");
        Command command = Command.run(home, all, arguments);
        assertThat(command.exit()).as(command.err()).isZero();
        return command.out();
    }
}
