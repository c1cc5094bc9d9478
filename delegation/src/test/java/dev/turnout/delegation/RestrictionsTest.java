package dev.turnout.delegation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.routing.ConfigException;
import dev.turnout.testkit.FakeReply;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** A restriction is obeyed or refused, and never dropped. */
class RestrictionsTest extends Nursery {
    private static final FakeReply WRITE = FakeReply.call("write_file", json("{'path': 'made.txt', 'content': 'x'}"));

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'goal': 'Look', 'toolsets': ['search']}                                         | search_files
            {'tasks': [{'goal': 'Look', 'toolsets': ['Search', 'web']}]}                     | search_files
            {'tasks': [{'goal': 'Look', 'toolsets': 'terminal, search'}]}                    | search_files terminal
            {'toolsets': ['search'], 'tasks': [{'goal': 'Look', 'toolsets': ['file']}]}      | search_files
            {'toolsets': ['search'], 'tasks': [{'goal': 'Look', 'toolsets': ['hermes-cli']}]}| search_files
            {'goal': 'Look', 'toolsets': ['no-such-set']}                                    | ""
            """)
    void toolsetsOnlyNarrow(String arguments, String tools) {
        provider.enqueue("main", WRITE, FakeReply.text("done"));

        JsonNode result = only(call(arguments));

        assertThat(String.join(" ", provider.requests().getFirst().toolNames())).isEqualTo(tools);
        assertThat(result.path("tools").valueStream().map(JsonNode::asString))
                .containsExactlyElementsOf(provider.requests().getFirst().toolNames());
        assertThat(project.resolve("made.txt")).doesNotExist();
    }

    @Test
    void aChildCannotGiveItsOwnChildMoreThanItHas() throws IOException {
        configure("delegation: {max_spawn_depth: 2}");
        provider.enqueue(
                "main",
                FakeReply.call("delegate_task", json("{'goal': 'Write it', 'toolsets': ['file']}")),
                WRITE,
                FakeReply.text("could not"),
                FakeReply.text("done"));

        call("{'goal': 'Look', 'toolsets': ['search', 'delegation']}");

        assertThat(provider.requests().get(1).toolNames()).containsExactly("search_files");
        assertThat(project.resolve("made.txt")).doesNotExist();
    }

    @Test
    void aLeafCannotDelegateAndATaskMayHaveFewerTurns() throws IOException {
        configure("delegation: {max_spawn_depth: 2}");
        provider.enqueue(
                "main", FakeReply.call("delegate_task", json("{'goal': 'Do it for me'}")), FakeReply.text("done"));

        JsonNode result = only(call("{'goal': 'Look', 'role': 'leaf', 'max_iterations': 1}"));

        assertThat(lastResult(provider.requests().getLast())).contains("does not let it delegate");
        assertThat(fields(result, "exit_reason")).isEqualTo("max_iterations");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            max_cost_usd: 1                                   | directly under `delegation`
            approval: {deny: ["rm *"]}                        | did you mean `approvals`
            Terminal: {network: false}                        | did you mean `terminal`
            terminal.network: false                           | does not split a key at its dots
            network: false                                    | directly under `terminal`
            deny: ["rm *"]                                    | directly under `approvals`
            delegation: {approvals: {deny: ["rm *"]}}         | at the top level
            delegation: {max_cost: 1}                         | max_cost_usd
            terminal: {max_cost_usd: 1}                       | directly under `delegation`
            terminal: {netwrok: false}                        | did you mean `network`
            approvals: {denylist: ["rm *"]}                   | did you mean `deny`
            delegaton: {max_cost_usd: 1}                      | did you mean `delegation`
            mcp_servers: {a: {command: x, include: [read]}}   | directly under `mcp_servers.NAME.tools`
            mcp_servers: {a: {command: x, disabled: true}}    | enabled: false
            """)
    void aMisplacedOrMisspeltGuardIsAnError(String yaml, String remedy) throws IOException {
        configure(yaml);

        assertThatThrownBy(this::openHost)
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("config.yaml", "3", remedy);
    }

    @Test
    void hermesOtherSettingsStillLoad() throws IOException {
        configure("""
                toolsets: [hermes-cli]
                network: {force_ipv4: true}
                display: {compact: false}
                browser: {backend: local, command_timeout: 30}
                compression: {enabled: true, threshold: 0.5}
                auxiliary: {vision: {provider: auto, base_url: '', timeout: 120}}
                checkpoints: {enabled: true}
                command_allowlist: []
                timezone: ''
                _config_version: 23
                """);
        provider.enqueue("main", FakeReply.text("done"));

        assertThat(fields(run(), "status")).isEqualTo("completed");
    }
}
