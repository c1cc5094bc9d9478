package dev.turnout.lab.internal.eval;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The task file, the marking of answers, and the journal. */
class EvalFilesTest {
    private static final TaskDefaults METHOD = new TaskDefaults(null, null, true, 50, 60);
    private static final String GOOD = "{\"id\": \"a\", \"prompt\": \"p\", \"expected\": 1}";

    @TempDir
    Path folder;

    private List<EvalTask> read(String text) throws IOException {
        return TaskFile.read(Files.writeString(folder.resolve("tasks.jsonl"), text), METHOD);
    }

    @Test
    void theWayThatAFileIsSavedChangesNothing() throws IOException {
        List<EvalTask> clean = read(GOOD + "\n{\"prompt\": \"é\", \"check\": \"true\"}\n");

        assertThat(clean).hasSize(2);
        assertThat(read("\uFEFF\r\n" + GOOD + " \r\n \r\n\r\n{\"check\":\"true\",\"prompt\":\"é\"}"))
                .isEqualTo(clean);
        assertThatThrownBy(() -> TaskFile.read(Files.writeString(folder.resolve("wide"), GOOD, UTF_16), METHOD))
                .hasMessageContaining("save it as UTF-8");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            {"prompt": "p", "expected": 1                     | not a JSON object
            {"prompt": "q", "expected": 1} {"prompt": "r"}    | not a JSON object
            {"prompt": "p"}                                   | nothing scores this task
            {"expected": 1}                                   | give a `prompt`
            {"Prompt": "p", "expected": 1}                    | did you mean `prompt`?
            {"prompt": "p", "check": "x", "worksapce": "."}   | did you mean `workspace`?
            {"prompt": "p", "check": "x", "workspace": "no"}  | is not a folder
            {"prompt": "p", "expected": [null]}               | not blank
            {"prompt": ["p"], "expected": 1}                  | must be a string
            {"id": "a", "prompt": "q", "expected": 1}         | also that of line 1
            {"expected": 1, "prompt": "p", "id": "a"}         | repeats line 1
            {"id": "b", "runs": []}                           | pass it with --from""")
    void aBadLineIsNamedByItsNumber(String line, String message) {
        assertThatThrownBy(() -> read(GOOD + "\r\n\r\n" + line))
                .hasMessageContainingAll("tasks.jsonl, line 3: ", message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            Six sevens.;42                | 42      | true
            **Answer:** 42.               | 42      | true
            The answer is $1,200.00       | 1200    | true
            ```text;Paris;```;            | paris   | true
            Sorted:;a; b                  | a;b     | true
            *                             | *       | true
            142                           | 42      | false
            -42                           | 42      | false
            4.2                           | 42      | false
            1,2                           | 12      | false
            .5                            | 5       | false
            not 42                        | 42      | false
            3.10 | "3.1" | false
            3.10 | 3.1 | true
            __init__ | init | false
            `__init__` | __init__ | true
            *args | args | false
            42;On second thoughts, 41     | 42      | false
            ~~                            | 42      | false""")
    void anAnswerIsItsLastLine(String message, String expected, boolean right) {
        assertThat(Scoring.answers(
                        message.replace(";", "\r\n"),
                        expected.matches("[\\d.-]+|\".*\"")
                                ? Json.MAPPER.readTree(expected)
                                : Json.MAPPER.stringNode(expected.replace(';', '\n'))))
                .isEqualTo(right);
    }

    @Test
    void theLastScoreCountsAndABadOneIsNone() {
        assertThat(Scoring.reported("{\"score\": 1}\n {\"score\": 0.25, \"why\": \"x\"}\r\nbye\n"))
                .hasValue(0.25);
        assertThat(Scoring.reported("{\"score\": true}")).hasValue(1);
        assertThat(Stream.of(
                        "1",
                        "{\"score\": 80}",
                        "{\"score\": \"1\"}",
                        "{\"score\": 1e999}",
                        "{\"score\": 1}\n{\"score\": NaN}"))
                .allMatch(printed -> Scoring.reported(printed).isEmpty());
    }

    @Test
    void aJournalOutlivesACrashAndHasOneWriter() throws IOException {
        Path file = folder.resolve("journal.log");
        try (Journal journal = Journal.open(file)) {
            journal.spend(new BigDecimal("0.5"));
            assertThatThrownBy(() -> Journal.open(file)).hasMessageContaining("another `turnout eval`");
        }
        Files.writeString(file, "{\"version\":1,\"usd\":-0.4", StandardOpenOption.APPEND);
        try (Journal journal = Journal.open(file)) {
            journal.spend(new BigDecimal("0.25"));
        }
        try (Journal journal = Journal.open(file)) {
            assertThat(journal.spent()).isEqualByComparingTo("0.75");
        }
        Files.writeString(file, "{\"version\":2}\n", StandardOpenOption.APPEND);
        assertThatThrownBy(() -> Journal.open(file)).hasMessageContaining("line 3");
    }
}
