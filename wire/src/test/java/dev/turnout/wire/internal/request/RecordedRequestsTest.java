package dev.turnout.wire.internal.request;

import static dev.turnout.wire.internal.request.Trip.CHAT;
import static dev.turnout.wire.internal.request.Trip.MESSAGES;
import static dev.turnout.wire.internal.request.Trip.RESPONSES;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.turnout.wire.Conversation;
import dev.turnout.wire.Format;
import dev.turnout.wire.Formats;
import dev.turnout.wire.Request;
import dev.turnout.wire.Tool;
import dev.turnout.wire.internal.ClientTool;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** What Claude Code, Codex, OpenCode and Deep Agents really send reaches every format. */
class RecordedRequestsTest {
    private static final Path RECORDINGS = Path.of(System.getProperty("turnout.shared", ""), "requests");

    static Stream<Arguments> trips() {
        return Stream.of("claude-code", "codex", "opencode", "deepagents")
                .flatMap(client -> Stream.of("first-turn", "failed-tool", "subagent")
                        .flatMap(moment -> Formats.ALL.stream().map(to -> Arguments.of(client, moment, to))));
    }

    @ParameterizedTest
    @MethodSource("trips")
    void keepsItsTextCallsAndTools(String agent, String moment, Format to) throws IOException {
        assumeTrue(Files.isDirectory(RECORDINGS), "no recordings");
        Format from = Map.of("claude-code", MESSAGES, "codex", RESPONSES).getOrDefault(agent, CHAT);
        JsonNode recording =
                Json.MAPPER.readTree(Files.readAllBytes(RECORDINGS.resolve(agent + "-" + moment + ".json")));
        ClientRequest client =
                ClientRequest.parse(from, recording.get("body").toPrettyString().getBytes(UTF_8));
        Trip trip = new Trip(Request.from(client));

        Trip.Sent sent = trip.to(to);

        Conversation before = client.conversation();
        Conversation after = ClientRequest.parse(to, sent.request().body()).conversation();
        assertThat(Gist.of(after)).isEqualTo(Gist.of(before));
        assertThat(after.tools()).isNotEmpty().hasSameSizeAs(before.tools());
        for (int i = 0; i < before.tools().size(); i++) {
            Tool offered = after.tools().get(i);
            ClientTool known = sent.request().tools().get(offered.name());
            assertThat(known == null ? offered.name() : known.name())
                    .isEqualTo(before.tools().get(i).name());
            assertThat(offered.schema()).isEqualTo(before.tools().get(i).schema());
        }
        assertThat(sent.raw()).doesNotContain("x-anthropic-billing-header", "c2lnMQ==", "ZW5jMQ==");
        assertThat(trip.recalls).isLessThanOrEqualTo(1);
        assertThat(trip.to(to).raw()).isEqualTo(sent.raw());
    }
}
