package dev.turnout.delegation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.ledger.internal.Sums;
import dev.turnout.ledger.internal.Totals;
import dev.turnout.testkit.FakeReply;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class LadderTest extends Laddered {
    @Test
    void cheapWorkThatPassesLandsAndTheStrongModelIsNeverPaid() throws Exception {
        goes("small", FIX + "; rm notes.txt; printf 'a\\0b' > new.bin");

        JsonNode result = run(task(CHECK));

        assertThat(fields(result, "status", "verification", "applied", "check/exit_status", "files_changed"))
                .isEqualTo(json("completed verified true 0 ['answer.txt','new.bin','notes.txt']"));
        assertThat(attempts(result)).containsExactly("fast small 0.002 true");
        assertThat(sh("git status --short")).isEqualTo(" M answer.txt\n D notes.txt\n?? new.bin\n");
        assertThat(sh("git apply --reverse " + fields(result, "diff") + "; git status --short"))
                .isEmpty();
    }

    @Test
    void aFailureEarnsARetryAndThenTheNextRungStartsAfresh() throws Exception {
        goes("small", "echo 1 > answer.txt; touch litter", "echo 2 > answer.txt");
        goes("large", "ls; cat answer.txt; " + FIX);

        JsonNode result = run(task(CHECK));

        assertThat(provider.requests("small").getLast().userTexts().getLast()).contains("FAIL: got 1");
        assertThat(provider.requests("large").getFirst().userTexts())
                .singleElement()
                .asString()
                .contains("earlier attempt", "FAIL: got 2");
        assertThat(printedTo("large")).endsWith("0\n").doesNotContain("litter");
        assertThat(attempts(result)).containsExactly("fast small 0.004 false", "deep large 0.1 true");
        assertThat(fields(result, "route/label", "route/model", "cost_usd", "verification"))
                .isEqualTo("deep large 0.104 verified");
        assertThat(sh("git status --short")).isEqualTo(" M answer.txt\n");
    }

    @Test
    void whenEveryRungFailsTheFilesAreUntouched() throws Exception {
        ladder("  check_retries: 0");
        goes("small", "echo 1 > answer.txt");
        goes("large", "echo 2 > answer.txt; git commit -qam mine");

        JsonNode result = run(task(CHECK));

        assertThat(fields(result, "status", "exit_reason", "verification", "applied", "check/output"))
                .isEqualTo("failed check_failed failed false FAIL: got 2");
        assertThat(sh("git status --short; git log --format=%s")).isEqualTo("first\n");
        assertThat(Path.of(fields(result, "diff"))).content().contains("+2");
    }

    @ParameterizedTest
    @CsvSource({
        "no-such-program, check_cannot_run",
        "./notes.txt, check_cannot_run",
        "sleep 60, check_cannot_run",
        "git reset --hard, check_refused",
        "curl example, check_refused"
    })
    void aCheckThatCannotRunFailsBeforeAnyModelIsPaid(String check, String reason) throws IOException {
        ladder("terminal: {timeout: 1}\napprovals: {deny: ['curl *']}");

        assertThat(fields(run(task(check)), "status", "failure_reason", "cost_usd"))
                .isEqualTo("failed " + reason + " 0");
        assertThat(provider.requestCount()).isZero();
    }

    @Test
    void aCheckThatPassedBeforeProvesLittleAndNeverPassesIdleness() {
        goes("small", "true", "true");
        goes("large", "echo six >> notes.txt");

        JsonNode result = run(task("true"));

        assertThat(attempts(result)).map(line -> line.endsWith("true")).containsExactly(false, true);
        assertThat(fields(result, "verification", "applied")).isEqualTo("no_regression true");
    }

    @ParameterizedTest
    @CsvSource({"deep, large", "private, own"})
    void aTaskBeginsAtItsOwnRungAndOneOffTheLadderStaysThere(String option, String model) {
        goes(model, "echo 1 > answer.txt", "echo 2 > answer.txt");

        assertThat(run(task(CHECK).put("option", option)).path("attempts").findValuesAsString("model"))
                .containsExactly(model);
    }

    @Test
    void runningOutOfTurnsClimbs() {
        provider.always("small", FakeReply.text("Still looking.").andCall("skills_list", "{}"));
        goes("large", FIX);

        assertThat(fields(run(task(CHECK).put("max_iterations", 2)), "route/label", "verification"))
                .isEqualTo("deep verified");
        assertThat(provider.requests("small")).hasSize(3);
    }

    @Test
    void aMissedSchemaClimbs() {
        goes("small", FIX);
        provider.enqueue("small", FakeReply.text("Still prose.")).enqueue("large", shell(FIX), FakeReply.text("{}"));

        JsonNode result = run(task(CHECK).set("output_schema", Json.object().put("type", "object")));

        assertThat(fields(result, "route/label", "schema_valid", "schema_errors", "applied"))
                .isEqualTo("deep true - true");
    }

    @Test
    void aSpentBudgetNeverClimbs() throws Exception {
        ladder("  max_cost_usd: 0.05");
        provider.enqueue("small", shell("echo 1 > answer.txt").usage(49_000, 0));

        JsonNode result = run(task(CHECK));

        assertThat(fields(result, "status", "exit_reason", "applied")).isEqualTo("interrupted max_cost_usd false");
        assertThat(provider.requests("large")).isEmpty();
        assertThat(read("answer.txt")).isEqualTo("0");
    }

    @Test
    void withoutALadderACheckWorksOnOneModelAndIsNotOffered() throws IOException {
        root();
        assertThat(host.routing().tool().schema()).contains("test_first");
        assertThat(host.routing().tool().description()).contains("fails now");
        configure("");
        goes("main", FIX);

        assertThat(host.routing().tool().toString()).doesNotContain("test_first", "verification");
        assertThat(fields(run(task(CHECK)), "verification", "model")).isEqualTo("verified main");
    }

    @Test
    void aMisspeltRungAndAMisusedFieldAreErrors() throws IOException {
        assertThat(fields(call("{'goal': 'Look around', 'apply': false}"), "error"))
                .contains("apply needs a `check`");
        write(
                home.resolve("config.yaml"),
                Files.readString(home.resolve("config.yaml")).replace("[fast, deep]", "[fast, depe]"));

        assertThat(fields(call("{'goal': 'Look around'}"), "error")).contains("ladder", "did you mean `deep`");
    }

    @Test
    void anUncheckedTaskWorksInPlaceAndSaysWhatItChanged() throws Exception {
        provider.enqueue(
                "main",
                shell("echo 7 > answer.txt; mv notes.txt moved.txt"),
                FakeReply.call("write_file", json("{'path': '.venv/x', 'content': 'x'}")),
                FakeReply.text("done"));

        JsonNode result = run();

        assertThat(fields(result, "verification", "check", "applied", "attempts/0/passed", "files_changed"))
                .isEqualTo(json("unchecked null true null ['.venv/x','answer.txt','moved.txt','notes.txt']"));
        assertThat(sh("git apply --reverse " + fields(result, "diff") + "; git status --short"))
                .isEmpty();
    }

    @Test
    void eachRungIsSummedUnderItsOwnOptionAndOnlyKeptWorkSaves() {
        goes("small", "echo six >> notes.txt", "echo 1 > answer.txt", "echo 2 > answer.txt");
        goes("large", FIX);
        run(task("grep six notes.txt"));
        run(task(CHECK));

        Map<String, Sums> options = host.engine().ledger().totals().byHead(Totals.Scope.ALL).stream()
                .collect(Collectors.toMap(entry -> entry.getKey().option(), Map.Entry::getValue, Sums::plus));

        Sums fast = options.get("fast");
        assertThat(fast.share(Sums.Count.PASSED_ATTEMPTS, Sums.Count.CHECKED_ATTEMPTS))
                .isEqualTo(0.5);
        assertThat(fast.count(Sums.Count.VERIFIED_TASKS)).isOne();
        assertThat(List.of(
                        fast.usd(Sums.Money.COST),
                        fast.usd(Sums.Money.CHECKED_COST),
                        fast.usd(Sums.Money.BASELINE),
                        options.get("deep").usd(Sums.Money.COST)))
                .map(BigDecimal::toPlainString)
                .containsExactly("0.006", "0.006", "0.1", "0.1");
    }
}
