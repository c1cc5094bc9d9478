package dev.turnout.routing.internal.strategy.custom;

import static dev.turnout.routing.internal.strategy.Script.fails;
import static dev.turnout.routing.internal.strategy.Script.route;
import static dev.turnout.routing.internal.strategy.Script.says;
import static dev.turnout.routing.internal.strategy.Script.served;
import static dev.turnout.routing.internal.strategy.Script.turn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.routing.CallException.Kind;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.turn.TestRoute;
import dev.turnout.wire.Conversation;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Role;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CustomTest {
    private static final String SCHEMA = "{\"type\": \"object\", \"properties\": {\"n\": {\"type\": \"integer\"}}}";
    private static final Map<String, Object> GROUPS = Map.of(
            "default_target",
            "low",
            "models",
            Map.of(
                    "judge", List.of("judge"),
                    "any", List.of("spare", "weak", "strong"),
                    "low", List.of("weak"),
                    "high", List.of("strong")));

    private static Map<String, Object> custom(Map<String, ?> keys, Map<String, ?> more) {
        Map<String, Object> table = new HashMap<>(Map.of(
                "type", "llm_classifier",
                "mode", "custom",
                "prompt", "Choose.",
                "response_schema", SCHEMA,
                "policy", Map.of("type", "target_selector", "selector", "/pick/0")));
        table.putAll(keys);
        table.putAll(more);
        return table;
    }

    private static String pick(String name) {
        return "{\"pick\": [\"" + name + "\"]}";
    }

    @Test
    void aVerdictNamesAGroupAndAnythingElseGivesTheDefault() {
        TestRoute route = TestRoute.of(custom(GROUPS, Map.of()))
                .on(
                        "judge",
                        says(pick("high"), pick("any"), pick("judge"), "{\"pick\": [\"high\"], \"n\": \"x\"}", ""));

        assertThat(served(route, 5)).containsExactly("strong", "spare", "weak", "weak", "weak");
    }

    @Test
    void theRestOfAnyStandsInForAGroup() {
        TestRoute route = TestRoute.of(custom(GROUPS, Map.of()))
                .on("judge", says(pick("high")))
                .on("strong", fails(Kind.UNAVAILABLE, 503));

        assertThat(served(route, 1)).containsExactly("spare");
        assertThat(route.on("judge", fails(Kind.UNAVAILABLE, 500))
                        .run(turn(2))
                        .failure()
                        .status())
                .isEqualTo(500);
    }

    @Test
    void theOlderSpellingNamesTargets() {
        Map<String, ?> older =
                Map.of("classifier_target", "judge", "targets", List.of("weak", "strong"), "default_target", "weak");

        assertThat(served(TestRoute.of(custom(older, Map.of())).on("judge", says(pick("strong"), pick("high"))), 2))
                .containsExactly("strong", "weak");
    }

    @Test
    void eachSubagentIsJudgedOnceByItsAssignmentAndTheParentNever() {
        TestRoute route = TestRoute.of(Map.of(
                        "type", "passthrough",
                        "target", "spare",
                        "subagents", custom(GROUPS, Map.of("classify_trigger", "new_session"))))
                .on("judge", says(pick("high"), pick("low")));
        Conversation assignment = Conversation.of(new Message(
                Role.USER, List.of(new Part.Text("context"), new Part.Text("Find the bug."), new Part.Text(" "))));

        assertThat(Stream.of("a", "b", "a", "")
                        .map(agent -> Map.of("x-claude-code-session-id", "s", "x-claude-code-agent-id", agent))
                        .map(headers -> route.run(assignment, headers).receipt().label()))
                .containsExactly("strong", "weak", "strong", "spare");
        assertThat(route.sentTo("judge").getFirst().conversation().messages())
                .extracting(Message::text)
                .containsExactly("Choose.", "Find the bug.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            response_schema | { | holds JSON
            response_schema | [] | no wrapper
            response_schema | {"name": "a", "schema": {}} | no wrapper
            response_schema | {"$ref": "other.json"} | refers only to itself
            response_schema | {"$ref": "classpath:dev/turnout/routing/internal/judge/capability.schema.json"} | refers only to itself
            response_schema | {"pattern": "("} | valid JSON Schema
            default_target | judge | default_target
            classifier_target | judge | classifier_target
            """)
    void refusesBadSettings(String key, String value, String named) {
        assertThatThrownBy(() -> TestRoute.of(custom(GROUPS, Map.of(key, value))))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(named);
    }

    @ParameterizedTest
    @ValueSource(strings = {"http://json-schema.org/draft-07/schema#", "https://json-schema.org/draft/2020-12/schema"})
    void aSchemaMayNameItsDialectAndItsOwnDefinitions(String dialect) {
        String schema = "{\"$schema\": \"" + dialect
                + "\", \"$ref\": \"#/definitions/a\", \"definitions\": {\"a\": {\"required\": [\"n\"]}}}";
        TestRoute route = TestRoute.of(custom(GROUPS, Map.of("response_schema", schema)))
                .on("judge", says("{\"pick\": [\"high\"], \"n\": 1}", pick("high")));

        assertThat(served(route, 2)).containsExactly("strong", "weak");
    }
}
