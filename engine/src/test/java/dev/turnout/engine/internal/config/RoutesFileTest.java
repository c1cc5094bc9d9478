package dev.turnout.engine.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.turnout.routing.ConfigException;
import dev.turnout.routing.Target;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.protocol.Protocol;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RoutesFileTest {
    static final String GOOD = """
            schema_version = 1
            [llm_clients.local]
            format = "openai_chat"
            base_url = "http://localhost:1/v1"
            api_key_env = "KEY"
            [targets.weak]
            id = "small"
            llm_client = "local"
            [routes.auto]
            id = "auto"
            type = "passthrough"
            target = "weak"
            """;

    @TempDir
    Path folder;

    private RoutesConfig load(String text) throws IOException {
        return new RoutesFile(Files.writeString(folder.resolve("routes.toml"), text), Map.of("KEY", " sk-1234\r"))
                .load();
    }

    @Test
    void theReferenceDeploymentLoadsAsItStands() {
        Path file = Path.of(System.getProperty("turnout.shared"), "examples", "escalation.toml");
        assumeTrue(Files.exists(file), "the reference file is not here");

        RoutesConfig config = new RoutesFile(
                        file, Map.of("NVIDIA_API_KEY", "a", "ANTHROPIC_API_KEY", "b", "GOOGLE_API_KEY", "c"))
                .load();

        assertThat(config.routes().find("switchyard").orElseThrow().everyTarget())
                .extracting(Target::name)
                .containsExactlyInAnyOrder("weak", "strong", "judge");
        assertThat(config.targets().get("strong").price().orElseThrow().cost(Usage.of(1_000_000, 0)))
                .isEqualByComparingTo("5");
    }

    @Test
    void aFileSavedOnWindowsReadsTheSame() throws IOException {
        RoutesConfig config =
                load("\uFEFF\n" + GOOD.replace("openai_chat", "OpenAI_Chat").replace("\n", "\r\n"));

        assertThat(config.clients()).isEqualTo(load(GOOD).clients());
        assertThat(config.clients().get("local").keys().getFirst().value()).isEqualTo("sk-1234");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            base_url|base_ulr|line 4: llm_clients.local.base_ulr: unknown key `base_ulr`; did you mean `base_url`?
            api_key_env|api_key|line 5: llm_clients.local.api_key: unknown key `api_key`; did you mean `api_key_env`?
            llm_clients.|llm_client.|line 2: llm_client: unknown key `llm_client`; did you mean `llm_clients`?
            openai_chat|openai-chat|line 3: llm_clients.local.format: unknown value `openai-chat`; did you mean `openai_chat`?
            "passthrough"|"pasthrough"|line 11: routes.auto.type: unknown value `pasthrough`; did you mean `passthrough`?
            target = "weak"|target = "waek"|line 12: routes.auto.target: unknown target `waek`; did you mean `weak`?
            "KEY"|"UNSET_KEY"|line 5: llm_clients.local.api_key_env: the environment variable UNSET_KEY is unset or blank
            http://|~~|line 4: llm_clients.local.base_url: must be a whole address
            = 1|= "1"|failed to parse TOML: line 1: schema_version: must be a whole number
            id = "auto"|id = auto|failed to parse TOML: line 10: column
            id = "small"|id = " small"|line 7: targets.weak.id: must not begin or end with a space
            id = "small"|~~|line 6: targets.weak.id: is required
            """)
    void aFaultIsNamedWithItsPlaceAndRemedy(String right, String wrong, String message) {
        assertThatThrownBy(() -> load(GOOD.replace(right, wrong)))
                .isInstanceOf(ConfigException.class)
                .hasMessageStartingWith("invalid server config " + folder.resolve("routes.toml") + ": ")
                .hasMessageContaining(message);
    }

    @Test
    void oneModelMayServeAsSeveralTargets() throws IOException {
        assertThat(load(GOOD + "[targets.twin]\nid = 'small'\nllm_client = 'local'\nreasoning_effort = 'low'")
                        .targets())
                .containsKeys("weak", "twin");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            [llm_clients.local.extra_headers]/Authorization = "x"|Turnout sets itself
            [routes.again]/id = "auto"/type = "noop"|`auto` already reaches the route `auto`
            [targets.weak.price]/input = -1/output = 1|must be at least 0
            [targets.weak.price]/input = nan/output = 1|must be a finite number
            """)
    void entriesThatContradictEachOtherAreRefused(String addition, String message) {
        assertThatThrownBy(() -> load(GOOD + addition.replace('/', '\n'))).hasMessageContaining(message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"\"sk-Pasted0123\"", "sk-Pasted0123", "\"sk-Pasted0123", "[\"KEY\", \"sk-Pasted0123\"]"})
    void aKeyPastedIntoTheFileIsNotRepeated(String value) {
        assertThatThrownBy(() -> load(GOOD.replace("\"KEY\"", value)))
                .hasMessageContaining("line 5")
                .hasMessageNotContaining("Pasted");
    }

    @ParameterizedTest
    @CsvSource({
        "openai_chat, http://h/v1/, http://h/v1/chat/completions",
        "openai_chat, http://h, http://h/chat/completions",
        "openai_chat, http://h/x/responses?api-version=1, http://h/x/chat/completions?api-version=1",
        "openai_responses, http://h/v1/chat/completions, http://h/v1/responses",
        "anthropic_messages, http://h/anthropic, http://h/anthropic/v1/messages",
        "anthropic_messages, http://h/v1, http://h/v1/messages",
        "anthropic_messages, http://h/v1/messages, http://h/v1/messages",
        "openai_chat, http://my_model:8000/v1, http://my_model:8000/v1/chat/completions"
    })
    void theEndpointFollowsFromTheBase(String format, String base, URI endpoint) throws IOException {
        RoutesConfig config = load(GOOD.replace("openai_chat", format).replace("http://localhost:1/v1", base));

        assertThat(config.clients().get("local").endpoint(Protocol.Operation.GENERATE, ""))
                .isEqualTo(endpoint);
    }

    @ParameterizedTest
    @CsvSource({
        "auto, auto",
        "claude-haiku-5, auto",
        "claude-3-haiku-1, auto",
        "claude-opus, claude",
        "claude-haiku, claude",
        "gpt, rest"
    })
    void theMostSpecificAliasWins(String model, String route) throws IOException {
        RoutesConfig config = load(GOOD + """
                aliases = ["claude-*haiku-*"]
                [routes]
                rest = { id = "rest", type = "noop", aliases = ["*"] }
                claude = { id = "claude", type = "noop", aliases = ["claude-*"] }
                """);

        assertThat(config.routes().find(model).orElseThrow().id()).isEqualTo(route);
    }

    @Test
    void anthropicsCachePricesFollowFromTheInputPrice() throws IOException {
        RoutesConfig config = load(
                GOOD.replace("openai_chat", "anthropic_messages") + "[targets.weak.price]\ninput = 3\noutput = 15");

        assertThat(config.targets().get("weak").price().orElseThrow().cost(new Usage(0, 0, 400, 600, 0, 0)))
                .isEqualByComparingTo("0.0051");
    }
}
