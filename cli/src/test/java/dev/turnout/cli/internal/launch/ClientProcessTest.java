package dev.turnout.cli.internal.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.engine.internal.config.RoutesFile;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ClientProcessTest {
    @TempDir
    Path scratch;

    private static final GatewayConnection GATEWAY =
            new GatewayConnection("http://127.0.0.1:4000", "gateway-key", "my \"route\"", 64_000);

    @TempDir
    Path home;

    @TempDir
    Path bin;

    private final Map<String, String> environment = new HashMap<>();
    private final List<String> warnings = new ArrayList<>();

    @BeforeEach
    void installClients() throws IOException {
        for (ClientLauncher client : ClientLauncher.ALL) {
            Path program = Files.writeString(bin.resolve(client.program()), """
                    #!/bin/sh
                    printf '%s\\n' "$@" > "$0.arguments"
                    export -p > "$0.environment"
                    exit 7
                    """);
            Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("rwx------"));
        }
        Files.writeString(bin.resolve("routes.toml"), """
                [llm_clients.one]
                api_key_env = "ONE_KEY"
                [llm_clients.pool]
                api_key_env = ["POOL_KEY", "NOT_SET_HERE"]
                [decision_clients.two]
                api_key_env = "DECISION_KEY"
                [keys.admin]
                secret_env = "ADMIN_KEY"
                """);
        environment.putAll(Map.of("HOME", home.toString(), "PATH", bin.toString()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"claude", "codex", "opencode"})
    void theChildGetsItsArgumentsAndNoKeyButTheGateways(String program) throws Exception {
        for (String name : List.of("ONE_KEY", "POOL_KEY", "DECISION_KEY", "ADMIN_KEY", "TURNOUT_STORE")) {
            environment.put(name, "secret-" + name);
        }
        environment.putAll(Map.of("A_COPY", "secret-ONE_KEY", "EDITOR", "kept"));

        int status = launch(program, "-p", "two words; $HOME").run();

        assertThat(status).isEqualTo(7);
        assertThat(Files.readString(bin.resolve(program + ".arguments")))
                .endsWith("-p\ntwo words; $HOME\n")
                .doesNotContain("gateway-key");
        assertThat(Files.readString(bin.resolve(program + ".environment")))
                .contains("kept", "gateway-key")
                .doesNotContain("secret-");
        assertThat(home).isEmptyDirectory();
        assertThat(warnings).isEmpty();
    }

    @Test
    void claudeIsToldInAWayThatOutranksItsSettingsFile() {
        environment.putAll(Map.of("ANTHROPIC_API_KEY", "own", "CLAUDE_CODE_USE_BEDROCK", "1"));

        ClientProcess launch = launch("claude");

        JsonNode settings = Json.MAPPER.readTree(launch.command().get(2)).get("env");
        assertThat(settings.get("ANTHROPIC_BASE_URL").asString()).isEqualTo(GATEWAY.origin());
        assertThat(settings.get("ANTHROPIC_DEFAULT_HAIKU_MODEL").asString()).isEqualTo(GATEWAY.route());
        assertThat(launch.environment())
                .containsEntry("CLAUDE_CODE_MAX_CONTEXT_TOKENS", "64000")
                .containsEntry("CLAUDE_CODE_USE_BEDROCK", "0")
                .doesNotContainKey("ANTHROPIC_API_KEY");
    }

    @Test
    void codexGetsAProviderOfItsOwnWithQuotedValues() {
        assertThat(launch("codex").command())
                .containsSequence("-c", "model=\"my \\\"route\\\"\"")
                .contains(
                        "model_context_window=64000", "model_providers.turnout.base_url=\"http://127.0.0.1:4000/v1\"");
    }

    @Test
    void openCodeKeepsAnInlineConfigOfTheUsers() {
        environment.put("OPENCODE_CONFIG_CONTENT", "{\"provider\":{\"mine\":{}}, /* note */ \"model\":\"mine/x\",}");

        JsonNode config = Json.MAPPER.readTree(launch("opencode").environment().get("OPENCODE_CONFIG_CONTENT"));

        assertThat(config.get("provider").propertyNames()).containsExactly("mine", "turnout");
        assertThat(config.get("model").asString()).isEqualTo("turnout/" + GATEWAY.route());
        environment.put("OPENCODE_CONFIG_CONTENT", "[");
        assertThatThrownBy(() -> launch("opencode")).hasMessageContaining("is not a JSON object");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            claude   | .claude.json                    | {"oauthAccount":{}}        | {"primaryApiKey":"k"}
            codex    | .codex/auth.json                | {"tokens":{}}              | {"tokens":null}
            opencode | .local/share/opencode/auth.json | {"a":{"type":"oauth"}}     | {"a":{"type":"api"}}
            """)
    void warnsOnlyWhenASubscriptionIsSetAside(String program, String file, String subscribed, String metered)
            throws IOException {
        Files.createDirectories(home.resolve(file).getParent());
        for (String login : List.of(metered, "damaged {", subscribed)) {
            assertThat(warnings).isEmpty();
            Files.writeString(home.resolve(file), login);
            launch(program);
        }

        assertThat(warnings).singleElement().asString().contains("subscription", "billed by the token");
    }

    @Test
    void saysSoWhenItCannotKnowWhichKeysToWithhold() throws IOException {
        Files.delete(bin.resolve("routes.toml"));

        launch("codex");

        assertThat(warnings).singleElement().asString().contains("--config");
    }

    @Test
    void namesThePackageOfAMissingClient() {
        environment.put("PATH", home.toString());

        assertThatThrownBy(() -> launch("codex")).hasMessageContaining("npm install -g @openai/codex");
    }

    private ClientProcess launch(String program, String... arguments) {
        RoutesFile routes = new RoutesFile(bin.resolve("routes.toml"), environment);
        return ClientProcess.of(
                ClientLauncher.named(program),
                GATEWAY,
                Stream.of(arguments).toList(),
                routes,
                routes.environment(),
                scratch,
                warnings::add);
    }
}
