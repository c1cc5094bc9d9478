package dev.turnout.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class LadderReplayTest {
    @TempDir
    Path home;

    private JsonNode replay(Path recording, String... flags) {
        Command replay = Command.run(
                home,
                Map.of(),
                Stream.concat(Stream.of("replay", recording.toString(), "--json"), Stream.of(flags))
                        .toArray(String[]::new));
        assertThat(replay.exit()).as(replay.err()).isZero();
        return Json.MAPPER.readTree(replay.out());
    }

    private static List<String> rows(JsonNode found) {
        return found.path("policies")
                .valueStream()
                .map(row -> String.format(
                        Locale.ROOT,
                        "%s %.1f %.3f",
                        row.path("name").asString(),
                        100 * row.path("score").doubleValue(),
                        row.path("cost_usd_per_task").decimalValue()))
                .toList();
    }

    /** The cheap model is right, wrong and caught, or wrong and passed. The middle one is dear and never right. */
    private Path recording() throws IOException {
        String task =
                "{'id':'%s','messages':[{'role':'user','content':'x'}],'runs':[{'model':'a','score':%d,'cost_usd':1,'check_passed':%s},{'model':'b','score':0,'cost_usd':5},{'model':'c','score':1,'cost_usd':10}]}\n";
        return Files.writeString(
                home.resolve("runs.jsonl"),
                (task.formatted("t1", 1, true)
                                + task.formatted("t2", 1, true)
                                + task.formatted("t3", 0, false)
                                + task.formatted("t4", 0, true))
                        .replace('\'', '"'));
    }

    @Test
    void recordedChecksCountAndWithoutThemAPerfectOneIsABound() throws IOException {
        JsonNode recorded = replay(recording(), "--ladder", "A,c");
        assertThat(rows(recorded))
                .containsExactly("a 50.0 1.000", "c 100.0 10.000", "ladder 75.0 3.500", "random 63.9 3.500");
        assertThat(recorded.at("/policies/2/bound").booleanValue()).isFalse();

        JsonNode three = replay(recording(), "--ladder", "a,b,c");
        assertThat(rows(three)).endsWith("ladder 75.0 4.750", "random 70.8 4.750");
        assertThat(three.at("/policies/3/bound").booleanValue()).isTrue();
    }

    @Test
    void aSimulatedCheckGivesExpectedValuesAndIsCalledSo() throws IOException {
        Path page = home.resolve("page.html");

        JsonNode found = replay(
                recording(),
                "--ladder",
                "a,c",
                "--false-accept",
                "0.5",
                "--false-reject",
                "0.2",
                "--html",
                page.toString());

        assertThat(rows(found)).contains("ladder 68.0 4.500");
        assertThat(page).content().contains("as its check weakens (simulated)", "count the check as free");
        assertThat(Command.run(
                                home,
                                Map.of(),
                                "replay",
                                recording().toString(),
                                "--ladder",
                                "a,c",
                                "--false-accept",
                                "25")
                        .err())
                .contains("from 0 to 1");
    }

    @ParameterizedTest
    @CsvSource({"0, ladder 86.9 0.330", "0.25, ladder 83.7 0.257", "0.8, ladder 76.8 0.097"})
    void theFiguresOnSweBenchAreThoseOfTheDocs(String falseAccept, String row) {
        Path runs = Path.of(System.getProperty("turnout.shared"), "data", "coding", "swebench-outcomes.jsonl.gz");
        assumeTrue(Files.exists(runs), "the public runs are not here");

        assertThat(rows(replay(runs, "--ladder", "deepseek-v4-pro,claude-opus-4-8", "--false-accept", falseAccept)))
                .startsWith("deepseek-v4-pro 74.3 0.039", "claude-opus-4-8 84.1 0.708", row);
    }
}
