package dev.turnout.delegation.internal.check;

import dev.turnout.delegation.internal.agent.CancellationToken;
import dev.turnout.delegation.internal.snapshot.FileChange;
import dev.turnout.delegation.internal.snapshot.Snapshot;
import dev.turnout.delegation.internal.tools.ToolPolicy;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a task's work must pass: its own command, a test that was written for it, or both.
 *
 * @param policy that of the terminal in which they run
 */
public record Check(
        Workspace workspace,
        ToolPolicy policy,
        CancellationToken cancellation,
        @Nullable String command,
        @Nullable NewTest test) {
    /** How some changes fared. {@code onlyTestFailed} says that nothing but the new test speaks against them. */
    public record Outcome(CheckResult result, boolean onlyTestFailed) {}

    public Check with(NewTest written) {
        return new Check(workspace, policy, cancellation, command, written);
    }

    public List<String> commands() {
        return Stream.concat(Stream.ofNullable(command), Stream.ofNullable(test).map(NewTest::command))
                .toList();
    }

    /** All that lands with these changes. */
    public Protection.Diff landing(Protection.Diff diff) {
        return test == null ? diff : diff.and(test.files());
    }

    /** Runs one command on a fresh copy of the original files with these changes. */
    public CheckResult run(String line, List<FileChange> changes) throws IOException {
        return run(line, workspace.original(), changes);
    }

    /** Checks a snapshot with an attempt's changes. The task's own command would often run the new test too. */
    public Outcome judge(Snapshot base, Protection.Diff diff) throws IOException {
        List<FileChange> all = landing(diff).changes();
        CheckResult ofTest = test == null ? null : run(test.command(), base, all);
        if (command == null) {
            return new Outcome(Objects.requireNonNull(ofTest), !ofTest.passed());
        }
        if (ofTest != null && !ofTest.passed()) {
            CheckResult without = run(command, base, diff.changes());
            return new Outcome(without.passed() ? ofTest : without, without.passed());
        }
        CheckResult own = run(command, base, all);
        return new Outcome(
                own.passed() ? new CheckResult(String.join(" && ", commands()), 0, own.output()) : own, false);
    }

    private CheckResult run(String line, Snapshot base, List<FileChange> changes) throws IOException {
        return CheckResult.of(line, workspace.run(line, base, changes, policy, cancellation));
    }
}
