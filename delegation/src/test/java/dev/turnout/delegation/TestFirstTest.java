package dev.turnout.delegation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.testkit.FakeReply;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class TestFirstTest extends Laddered {
    private static final String GOOD = "grep -qx 42 answer.txt || { echo wanted 42; exit 1; }";

    private void writes(String... tests) {
        for (String test : tests) {
            provider.enqueue(
                    "small",
                    shell("echo '" + test + "' > test_new.sh; echo stray >> notes.txt")
                            .usage(1000, 0),
                    FakeReply.text(json("{'command': 'sh test_new.sh'}")).usage(1000, 0));
        }
    }

    private JsonNode runTestFirst() {
        return run(task("true").put("test_first", true));
    }

    @Test
    void theSolverNeverSeesTheTestWhichJoinsTheCheckAndLands() throws Exception {
        writes(GOOD);
        goes("small", "ls; echo 1 > answer.txt", "ls; " + FIX);

        JsonNode result = runTestFirst();

        assertThat(printedTo("small")).doesNotContain("test_new.sh");
        assertThat(provider.requests().getLast().userTexts().getLast()).contains("wanted 42");
        assertThat(fields(result, "verification", "check/command", "test_first/cost_usd", "cost_usd"))
                .isEqualTo("verified true && sh test_new.sh 0.002 0.006");
        assertThat(sh("git status --short")).isEqualTo(" M answer.txt\n?? test_new.sh\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"true", "if then fi (", "no-such-program"})
    void aTestThatProvesNothingGetsOneRetryAndThenFailsTheTask(String test) throws Exception {
        writes(test, test);

        assertThat(fields(runTestFirst(), "status", "failure_reason", "attempts"))
                .isEqualTo("failed test_first_failed []");
        assertThat(provider.requestCount()).isEqualTo(4);
        assertThat(sh("git status --short")).isEmpty();
    }

    @Test
    void aTestThatTwoRungsFailMayBeWrong() throws Exception {
        ladder("  check_retries: 0");
        write(
                home.resolve("config.yaml"),
                Files.readString(home.resolve("config.yaml")).replace("[fast, deep]", "[fast, deep, private]"));
        writes("true", "exit 1");
        goes("small", FIX);
        goes("large", FIX);

        JsonNode result = runTestFirst();

        assertThat(fields(result, "exit_reason", "applied", "error"))
                .startsWith("check_failed false")
                .contains("may be wrong");
        assertThat(List.of("diff", "earlier_diffs/0"))
                .allSatisfy(patch ->
                        assertThat(Path.of(fields(result, patch))).content().contains("+42"));
        assertThat(provider.requests("own")).isEmpty();
        assertThat(sh("git status --short")).isEmpty();
    }
}
