package dev.turnout.delegation.internal.child;

import dev.turnout.delegation.internal.check.Check;
import dev.turnout.delegation.internal.check.CheckResult;
import dev.turnout.delegation.internal.check.Landing;
import dev.turnout.delegation.internal.check.NewTest;
import dev.turnout.delegation.internal.check.Protection;
import dev.turnout.delegation.internal.check.Workspace;
import dev.turnout.delegation.internal.host.AgentRuntime;
import dev.turnout.delegation.internal.route.ChildRoute;
import dev.turnout.delegation.internal.task.CheckSpec;
import dev.turnout.delegation.internal.task.OutputSchema;
import dev.turnout.delegation.internal.tools.ToolAccess;
import dev.turnout.delegation.internal.tools.ToolPolicy;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.internal.judge.Prompts;
import dev.turnout.wire.Message;
import dev.turnout.wire.Role;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * A checked task from its first check to its landing: each rung works in a copy of its own, until the check passes or
 * there is no higher rung.
 */
final class CheckedRun {
    private static final String TEST_FIRST = Prompts.load(CheckedRun.class, "test-first.md");

    /** When this many rungs fail nothing but the new test, the test is in doubt. */
    private static final int RUNGS_AGAINST_A_TEST = 2;

    /**
     * How one rung's work ended.
     *
     * @param result null if the work was not checked
     * @param shortfall why it is not good enough; null if it is
     */
    private record Attempt(
            ChildOutcome outcome,
            Protection.Diff diff,
            @Nullable CheckResult result,
            boolean onlyTestFailed,
            @Nullable String shortfall) {
        boolean passed() {
            return result != null && result.passed() && !diff.changes().isEmpty();
        }
    }

    /** Ends the task before any attempt. */
    private static final class Abandoned extends Exception {
        private static final long serialVersionUID = 1;

        private final transient ChildOutcome outcome;

        Abandoned(ChildOutcome outcome) {
            super(null, null, false, false);
            this.outcome = outcome;
        }
    }

    private final Child child;
    private final CheckSpec spec;
    private final Path directory;
    private final ChildRun.Delegator delegator;
    private final ObjectNode details;
    private final CheckReport report;
    private final AgentRuntime host;

    /** The check's run on the untouched files. With a new test, that is the test's. */
    private @Nullable CheckResult untouched;

    CheckedRun(Child child, CheckSpec spec, Path directory, ChildRun.Delegator delegator, ObjectNode details) {
        this.child = child;
        this.spec = spec;
        this.directory = directory;
        this.delegator = delegator;
        this.details = details;
        this.report = new CheckReport(child, details);
        this.host = child.tree.host();
    }

    ChildOutcome run() throws IOException {
        child.status.doing(Watchdog.Phase.WAITING, "copying the files");
        try (Workspace workspace = Workspace.open(host, directory)) {
            Check check = new Check(workspace, policy(child.route()), child.cancellation, spec.command(), null);
            checkUntouched(check);
            boolean weak = untouched != null && untouched.passed();
            if (spec.testFirst() || (weak && child.tree.options().testFirstIfPassing())) {
                check = check.with(writeTest(check));
            }
            return climb(check);
        } catch (Abandoned e) {
            return e.outcome;
        }
    }

    private void checkUntouched(Check check) throws IOException, Abandoned {
        String command = spec.command();
        Optional<String> objection = objection(check, Objects.requireNonNullElse(command, "true"));
        if (objection.isPresent()) {
            throw new Abandoned(
                    report.failed(null, "check_refused", "The check cannot be used: " + objection.get() + "."));
        }
        if (command != null) {
            CheckResult result = check.run(command, List.of());
            stopIfAsked();
            untouched = result;
            report.checked(result);
            child.status.progress(
                    "On the untouched files, the check " + result.ending() + "." + CheckReport.lastLine(result));
            if (result.couldNotRun()) {
                throw new Abandoned(
                        report.failed(
                                null,
                                "check_cannot_run",
                                "The check " + result.ending()
                                        + " on the untouched files, so no model was called. Correct the command, or raise terminal.timeout if it needs longer."));
            }
        }
    }

    private Optional<String> objection(Check check, String command) throws IOException {
        Workspace workspace = check.workspace();
        boolean external = child.tree.options().agent() != null;
        for (ToolPolicy policy : Stream.concat(
                        child.ladder().rungs().stream(),
                        Stream.of(child.ladder().first()))
                .map(this::policy)
                .distinct()
                .toList()) {
            Optional<String> objection = external && !(policy.sandboxed() && policy.network())
                    ? Optional.of(
                            "another agent runs only in the sandbox, and needs its network to reach the gateway. Remove terminal.backend and terminal.network from the settings")
                    : workspace.objection(policy, command);
            if (objection.isPresent()) {
                return objection;
            }
        }
        return host.toolboxes()
                .refusal(
                        check.policy(),
                        command,
                        workspace.directory(),
                        child.tree.settings().subagentAutoApprove());
    }

    /** The lowest rung writes a test that fails for the missing behaviour. It gets one more go if it does not. */
    private NewTest writeTest(Check check) throws IOException, Abandoned {
        Workspace workspace = check.workspace();
        Protection protection = new Protection(workspace, child.task.goal(), check.commands(), List.of());
        child.moveTo(child.ladder().first());
        child.status.progress("Writing a test first, on " + describe(child.route()) + ".");
        NewTest test = null;
        try (Workspace.Copy copy = workspace.copy(policy(child.route()));
                Worker worker = worker(workspace, copy, TEST_FIRST, null)) {
            Message message = TaskPrompt.ofTest(child.task);
            for (int go = 0; ; go++) {
                ChildOutcome outcome = worker.work(message);
                if (!outcome.finished()) {
                    throw new Abandoned(outcome);
                }
                String command = NewTest.commandIn(Objects.requireNonNullElse(outcome.summary(), ""));
                test = new NewTest(command, protection.newTests(copy.changes(), command));
                Optional<String> flaw = flaw(check, test);
                stopIfAsked();
                if (flaw.isEmpty()) {
                    child.status.progress("The new test fails on the untouched files, as it should: " + command);
                    return test;
                }
                child.status.progress("The new test is of no use: " + flaw.get() + ".");
                if (go > 0) {
                    throw new Abandoned(
                            report.failed(
                                    outcome.summary(),
                                    "test_first_failed",
                                    "No usable test was written: " + flaw.get()
                                            + ". Give the task a check that fails now, or say more about the behaviour that is wanted."));
                }
                message = Message.of(
                        Role.USER,
                        TaskPrompt.failure(
                                "That test is of no use: " + flaw.get() + ". Mend it, and answer with the JSON again.",
                                untouched,
                                List.of()));
            }
        } finally {
            report.wroteTest(test, child.receiptBuilder.end(null, false));
        }
    }

    private Optional<String> flaw(Check check, NewTest test) throws IOException {
        untouched = null;
        if (test.files().isEmpty() || test.command().isEmpty()) {
            return Optional.of(test.files().isEmpty() ? "there is no new test file" : "the answer gives no command");
        }
        Optional<String> objection = objection(check, test.command());
        if (objection.isPresent()) {
            return objection;
        }
        CheckResult result = check.run(test.command(), test.files());
        untouched = result;
        report.checked(result);
        return test.flaw(result);
    }

    private ChildOutcome climb(Check check) throws IOException, Abandoned {
        Protection protection = new Protection(check.workspace(), child.task.goal(), check.commands(), spec.protect());
        List<ChildRoute> rungs = child.ladder().rungs();
        String note = "";
        int againstTest = 0;
        for (int rung = 0; ; rung++) {
            child.moveTo(rungs.get(rung));
            child.status.progress(
                    "Attempt " + (rung + 1) + " of at most " + rungs.size() + ", on " + describe(child.route()) + ".");
            Attempt attempt = attempt(check, protection, note);
            ChildOutcome outcome = attempt.outcome();
            againstTest += attempt.onlyTestFailed() ? 1 : 0;
            boolean doubtful = againstTest == RUNGS_AGAINST_A_TEST;
            boolean climbs = outcome.finished() && attempt.shortfall() != null && rung + 1 < rungs.size() && !doubtful;
            child.receiptBuilder.attempted(child.receiptBuilder.end(
                    attempt.result() == null ? null : Boolean.valueOf(attempt.passed() && !climbs), climbs));
            report.attempted(
                    check.workspace(),
                    attempt.diff().changes().isEmpty() ? attempt.diff() : check.landing(attempt.diff()),
                    rung + 1,
                    !climbs);
            if (!outcome.finished()) {
                return outcome;
            }
            if (doubtful) {
                return report.failed(
                        outcome.summary(),
                        "test_may_be_wrong",
                        "Two models failed only the test that was written first, so that test may be wrong. Nothing was applied. Their patches are kept, each with the test.");
            }
            if (!climbs) {
                return attempt.passed()
                        ? land(check, attempt)
                        : report.failed(
                                outcome.summary(),
                                "check_failed",
                                "No attempt passed the check, so nothing was applied. " + attempt.shortfall());
            }
            note = TaskPrompt.failure(
                    "An earlier attempt at this task was thrown away, and you start from the original files. "
                            + attempt.shortfall()
                            + (attempt.diff().changes().isEmpty()
                                    ? ""
                                    : " It had changed "
                                            + TaskPrompt.listed(attempt.diff().paths()) + "."),
                    attempt.passed() ? null : attempt.result(),
                    attempt.diff().refused());
        }
    }

    /** One rung's work, with further goes after a failed check. */
    private Attempt attempt(Check check, Protection protection, String note) throws IOException, Abandoned {
        Workspace workspace = check.workspace();
        try (Workspace.Copy copy = workspace.copy(policy(child.route()));
                Worker worker =
                        worker(workspace, copy, TaskPrompt.rules(spec, check.test() != null), child.task.schema())) {
            Message message = TaskPrompt.of(child.task, note);
            for (int go = 0; ; go++) {
                ChildOutcome outcome = worker.work(message);
                Attempt attempt = judge(check, outcome, protection.filter(copy.changes()), worker.missedSchema());
                if (!attempt.outcome().finished()
                        || attempt.passed()
                        || outcome.outOfTurns()
                        || go == child.tree.settings().checkRetries()) {
                    return attempt;
                }
                message = Message.of(
                        Role.USER,
                        TaskPrompt.failure(
                                attempt.shortfall()
                                        + " Your files are as you left them. Put it right, and answer again.",
                                attempt.result(),
                                attempt.diff().refused()));
            }
        }
    }

    private Attempt judge(Check check, ChildOutcome outcome, Protection.Diff diff, boolean missedSchema)
            throws IOException {
        if (!outcome.finished()) {
            return new Attempt(outcome, diff, null, false, null);
        }
        if (diff.changes().isEmpty()) {
            child.status.progress("The attempt changed nothing that may land.");
            report.judged(Objects.requireNonNull(untouched));
            return new Attempt(outcome, diff, untouched, false, "The attempt changed nothing that may land.");
        }
        child.status.doing(Watchdog.Phase.WAITING, "checking");
        Check.Outcome judged = check.judge(check.workspace().original(), diff);
        if (child.cancellation.cancelled()) {
            return new Attempt(ChildOutcome.STOPPED.saying(outcome.summary()), diff, null, false, null);
        }
        CheckResult result = judged.result();
        report.judged(result);
        child.status.progress("The check " + result.ending() + "." + CheckReport.lastLine(result));
        String shortfall = !result.passed()
                ? "The check " + result.ending() + "."
                : outcome.outOfTurns()
                        ? "The attempt ran out of turns."
                        : missedSchema ? "The answer did not match output_schema." : null;
        return new Attempt(outcome, diff, result, judged.onlyTestFailed(), shortfall);
    }

    /** Work that has passed is complete, whether or not its author said so. */
    private ChildOutcome land(Check check, Attempt attempt) throws IOException {
        ChildOutcome own = attempt.outcome();
        ChildOutcome done = own.row().outcome == Receipt.Result.ANSWERED
                ? own
                : new ChildOutcome(
                        own.outOfTurns() ? ChildOutcome.Row.OUT_OF_ITERATIONS : ChildOutcome.Row.COMPLETED,
                        null,
                        null,
                        null);
        report.passed(Objects.requireNonNull(untouched).passed());
        if (!spec.apply()) {
            return done;
        }
        child.status.doing(Watchdog.Phase.WAITING, "applying");
        switch (Landing.land(check, attempt.diff(), child.tree.checkpoint())) {
            case Landing.Applied applied -> report.applied(applied.recheck());
            case Landing.Withheld withheld -> report.withheld(withheld.reason());
            case Landing.FailsMerged merged -> {
                report.checked(merged.recheck());
                return report.failed(
                        own.summary(),
                        "check_failed_after_merge",
                        "The check passed on the original files, but "
                                + merged.recheck().ending()
                                + " together with what others have changed since. Nothing was applied, and the patch is kept.");
            }
        }
        return done;
    }

    private Worker worker(Workspace workspace, Workspace.Copy copy, String rules, @Nullable OutputSchema schema)
            throws IOException, Abandoned {
        ToolAccess access = ToolAccess.inCopy(
                copy.view(), workspace.directory(), child.tree.settings().subagentAutoApprove(), child.toolsets);
        ExternalAgent external = child.tree.options().agent();
        return external != null
                ? new ExternalWorker(child, external, access, rules)
                : AgentWorker.open(child, new AgentWorker.Setup(access, rules, schema, delegator), details)
                        .orElseThrow(() -> new Abandoned(ChildOutcome.STOPPED));
    }

    private void stopIfAsked() throws Abandoned {
        if (child.cancellation.cancelled()) {
            throw new Abandoned(ChildOutcome.STOPPED);
        }
    }

    private ToolPolicy policy(ChildRoute route) {
        return host.policy(route.profile());
    }

    private static String describe(ChildRoute route) {
        String model = route.routeConfig().route().backend().equals("passthrough")
                ? route.legs().getFirst().target().model()
                : "the route " + route.routeConfig().id();
        return route.label() == null ? model : route.label() + " (" + model + ")";
    }
}
