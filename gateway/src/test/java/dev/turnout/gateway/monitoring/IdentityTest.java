package dev.turnout.gateway.monitoring;

import static dev.turnout.gateway.monitoring.Routes.SESSION;
import static dev.turnout.gateway.monitoring.Routes.verdict;
import static dev.turnout.wire.Format.OPENAI_CHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.gateway.TestClient;
import dev.turnout.gateway.TestGateway;
import dev.turnout.routing.Receipt;
import dev.turnout.wire.internal.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class IdentityTest {
    TestGateway gateway;

    @BeforeEach
    void start(@TempDir Path folder) {
        gateway = Routes.start(folder);
    }

    @AfterEach
    void stop() {
        gateway.close();
    }

    private static final List<String> SESSION_HEADERS = List.of(
            SESSION,
            "x-claude-code-session-id",
            "x-nemo-relay-session-id",
            "x-session-id",
            "x-codex-turn-metadata",
            "session-id",
            "proxy_x_session_id");
    private static final List<String> AGENT_HEADERS = List.of(
            "x-switchyard-agent-id",
            "x-claude-code-agent-id",
            "x-nemo-relay-subagent-id",
            "x-dynamo-session-id",
            "x-codex-turn-metadata",
            "thread-id");

    @Test
    void theFirstHeaderThatIsNotBlankNamesTheSession() {
        for (int first = 0; first < SESSION_HEADERS.size(); first++) {
            assertThat(ask("direct", from(first, SESSION_HEADERS, "session_id")).session())
                    .isEqualTo("id" + first);
        }
    }

    @Test
    void theFirstHeaderThatIsNotBlankNamesTheAgent() {
        for (int first = 0; first < AGENT_HEADERS.size(); first++) {
            assertThat(ask("direct", from(first, AGENT_HEADERS, "thread_id")).agent())
                    .isEqualTo("id" + first);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            strong | x-switchyard-agent-id=a
            strong | x-switchyard-agent-kind=review
            weak   | x-switchyard-is-subagent=Yes
            weak   | x-claude-code-agent-id=a
            strong | x-claude-code-agent-id=a x-switchyard-is-subagent=off
            weak   | x-openai-subagent=collab_spawn
            weak   | x-openai-subagent=review
            strong | x-openai-subagent=compact x-switchyard-is-subagent=1
            weak   | x-openai-subagent=compact x-codex-turn-metadata={"subagent_kind":"thread_spawn"}
            strong | x-codex-parent-thread-id=p
            weak   | x-codex-parent-thread-id=p x-codex-turn-metadata={"thread_source":"subagent"}
            strong | x-codex-turn-metadata={"thread_source":"subagent"}
            strong | x-codex-turn-metadata={broken
            weak   | x-parent-session-id=p
            weak   | x-opencode-parent-session-id=p
            """)
    void onlyDelegatedWorkTakesTheSubagentsPolicy(String target, String headers) {
        assertThat(ask("family", (SESSION + "=s " + headers).split("[ =]", -1)).label())
                .isEqualTo(target);
    }

    @Test
    void aSubagentDoesNotShareItsParentsLatch() {
        escalate();

        assertThat(ask("auto", SESSION, "s", "x-claude-code-agent-id", "a").label())
                .isEqualTo("weak");
        assertThat(ask("auto", SESSION, "other").label()).isEqualTo("weak");
        assertThat(ask("auto", SESSION, "s").label()).isEqualTo("strong");
    }

    @ParameterizedTest
    @ValueSource(strings = {"x-switchyard-session-final", "x-dynamo-session-final"})
    void theFinalRequestStillHasTheStateAndTheNextDoesNot(String header) {
        escalate();

        assertThat(ask("auto", SESSION, "s", header, "no").label()).isEqualTo("strong");
        assertThat(ask("auto", SESSION, "s", header, "TRUE").label()).isEqualTo("strong");
        assertThat(ask("auto", SESSION, "s").label()).isEqualTo("weak");
    }

    private void escalate() {
        gateway.provider.enqueue("judge-model", verdict(true));
        assertThat(gateway.client
                        .ask(OPENAI_CHAT, "auto", false, SESSION, "s")
                        .receipt()
                        .label())
                .isEqualTo("strong");
    }

    private Receipt ask(String route, String... headers) {
        ObjectNode body =
                TestClient.body(OPENAI_CHAT, route, false, "hello", "fine", "turn " + gateway.provider.requestCount());
        return gateway.client.post("/v1/chat/completions", body, headers).receipt();
    }

    /** All these headers: blank before the given one, and from there on each with an id of its own. */
    private static String[] from(int first, List<String> names, String codexField) {
        List<String> headers = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            String id = i < first ? " " : " id" + i + " ";
            headers.add(names.get(i));
            headers.add(
                    names.get(i).endsWith("metadata")
                            ? Json.object().put(codexField, id).toString()
                            : id);
        }
        return headers.toArray(String[]::new);
    }
}
