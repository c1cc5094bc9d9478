package dev.turnout.gateway.monitoring;

import static dev.turnout.gateway.monitoring.Routes.json;
import static dev.turnout.gateway.monitoring.Routes.outage;
import static dev.turnout.gateway.monitoring.Routes.verdict;
import static dev.turnout.wire.Format.OPENAI_CHAT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.gateway.TestGateway;
import dev.turnout.gateway.internal.monitoring.RoutingLog;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.Receipt;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class RoutingLogTest {
    TestGateway gateway;

    @BeforeEach
    void start(@TempDir Path folder) {
        gateway = Routes.start(folder);
    }

    @AfterEach
    void stop() {
        gateway.close();
    }

    @Test
    void appendsALineForEachCompletedCall(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("routing.jsonl"), "{}\n");
        gateway.provider.enqueue("weak-model", outage()).enqueue("judge-model", verdict(true));
        Receipt receipt;
        try (RoutingLog log = new RoutingLog(file)) {
            gateway.gateway.engine().observe(log);
            receipt = gateway.client
                    .ask(
                            OPENAI_CHAT,
                            "auto",
                            true,
                            "proxy_x_session_id",
                            "s",
                            "x-switchyard-origin",
                            "harness",
                            "x-switchyard-intake-task",
                            "say \"hi\"",
                            "x-switchyard-trial-id",
                            "7")
                    .receipt();
        }

        List<JsonNode> lines = Files.readAllLines(file).stream()
                .skip(1)
                .map(Json.MAPPER::readTree)
                .toList();
        assertThat(lines)
                .extracting(line ->
                        line.get("model").stringValue() + "/" + line.get("tier").stringValue())
                .containsExactly("weak-model/classifier", "judge-model/classifier", "strong-model/");
        String time = ((ObjectNode) lines.getLast()).remove("ts").stringValue();
        assertThat(time).matches(".*T.*\\.\\d{3}Z");
        assertThat(Instant.parse(time)).isAfterOrEqualTo(receipt.time());
        assertThat(lines.getLast()).isEqualTo(json("""
                {'route_id': 'auto', 'algorithm': 'llm_task_classifier', 'origin': 'harness', 'task': 'say \\'hi\\'',
                 'trial_id': '7', 'session_id': 's', 'turn_id': null, 'model': 'strong-model', 'tier': '',
                 'prompt_tokens': 100, 'cached_tokens': 30, 'cache_creation_tokens': 0, 'completion_tokens': 10,
                 'reasoning_tokens': 4, 'total_tokens': 110}"""));
    }

    @Test
    void aFileThatWasMovedAwayIsStartedAgain(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("logs/routing.jsonl");
        try (RoutingLog log = new RoutingLog(file)) {
            gateway.gateway.engine().observe(log);
            Files.move(file, folder.resolve("old.jsonl"));
            gateway.client.ask(OPENAI_CHAT, "direct", false);
        }

        assertThat(Files.readAllLines(file)).hasSize(1);
    }

    @Test
    void aFileThatCannotBeWrittenIsRefusedAtTheStart(@TempDir Path folder) {
        assertThatThrownBy(() -> new RoutingLog(folder))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("--routing-log-file " + folder);
    }
}
