package dev.turnout.delegation.internal.child;

import dev.turnout.delegation.internal.check.Check;
import dev.turnout.delegation.internal.check.CheckResult;
import dev.turnout.delegation.internal.check.Landing;
import dev.turnout.delegation.internal.check.NewTest;
import dev.turnout.delegation.internal.check.Protection;
import dev.turnout.delegation.internal.check.Workspace;
import dev.turnout.delegation.internal.host.Host;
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
            Verdict verdict,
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

        private final transient Verdict verdict;

        Abandoned(Verdict verdict) {
            super(null, null, false, false);
            this.verdict = verdict;
        }
    }

    private final Child child;
    private final CheckSpec spec;
    private final Path directory;
    private final ChildRun.Delegator delegator;
    private final ObjectNode details;
    private final CheckReport report;
    private final Host host;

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

    Verdict run() throws IOException {
        child.doing(Pulse.Phase.WAITING, "copying the files");
        try (Workspace workspace = Workspace.open(host, directory)) {
            Check check = new Check(workspace, policy(child.route()), child.halt, spec.command(), null);
            checkUntouched(check);
            boolean weak = untouched != null && untouched.passed();
            if (spec.testFirst() || (weak && child.tree.options().testFirstIfPassing())) {
                check = check.with(writeTest(check));
            }
            return climb(check);
        } catch (Abandoned e) {
            return e.verdict;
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
            child.progress("On the untouched files, the check " + result.ending() + "." + CheckReport.lastLine(result));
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
        return host.workshop()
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
        child.progress("Writing a test first, on " + describe(child.route()) + ".");
        NewTest test = null;
        try (Workspace.Copy copy = workspace.copy(policy(child.route()));
                Worker worker = worker(workspace, copy, TEST_FIRST, null)) {
            Message message = Assignment.ofTest(child.task);
            for (int go = 0; ; go++) {
                Verdict verdict = worker.work(message);
                if (!verdict.finished()) {
                    throw new Abandoned(verdict);
                }
                String command = NewTest.commandIn(Objects.requireNonNullElse(verdict.summary(), ""));
                test = new NewTest(command, protection.newTests(copy.changes(), command));
                Optional<String> flaw = flaw(check, test);
                stopIfAsked();
                if (flaw.isEmpty()) {
                    child.progress("The new test fails on the untouched files, as it should: " + command);
                    return test;
                }
                child.progress("The new test is of no use: " + flaw.get() + ".");
                if (go > 0) {
                    throw new Abandoned(
                            report.failed(
                                    verdict.summary(),
                                    "test_first_failed",
                                    "No usable test was written: " + flaw.get()
                                            + ". Give the task a check that fails now, or say more about the behaviour that is wanted."));
                }
                message = Message.of(
                        Role.USER,
                        Assignment.failure(
                                "That test is of no use: " + flaw.get() + ". Mend it, and answer with the JSON again.",
                                untouched,
                                List.of()));
            }
        } finally {
            report.wroteTest(test, child.tally.end(null, false));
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

    private Verdict climb(Check check) throws IOException, Abandoned {
        Protection protection = new Protection(check.workspace(), child.task.goal(), check.commands(), spec.protect());
        List<ChildRoute> rungs = child.ladder().rungs();
        String note = "";
        int againstTest = 0;
        for (int rung = 0; ; rung++) {
            child.moveTo(rungs.get(rung));
            child.progress(
                    "Attempt " + (rung + 1) + " of at most " + rungs.size() + ", on " + describe(child.route()) + ".");
            Attempt attempt = attempt(check, protection, note);
            Verdict verdict = attempt.verdict();
            againstTest += attempt.onlyTestFailed() ? 1 : 0;
            boolean doubtful = againstTest == RUNGS_AGAINST_A_TEST;
            boolean climbs = verdict.finished() && attempt.shortfall() != null && rung + 1 < rungs.size() && !doubtful;
            child.tally.attempted(child.tally.end(
                    attempt.result() == null ? null : Boolean.valueOf(attempt.passed() && !climbs), climbs));
            report.attempted(
                    check.workspace(),
                    attempt.diff().changes().isEmpty() ? attempt.diff() : check.landing(attempt.diff()),
                    rung + 1,
                    !climbs);
            if (!verdict.finished()) {
                return verdict;
            }
            if (doubtful) {
                return report.failed(
                        verdict.summary(),
                        "test_may_be_wrong",
                        "Two models failed only the test that was written first, so that test may be wrong. Nothing was applied. Their patches are kept, each with the test.");
            }
            if (!climbs) {
                return attempt.passed()
                        ? land(check, attempt)
                        : report.failed(
                                verdict.summary(),
                                "check_failed",
                                "No attempt passed the check, so nothing was applied. " + attempt.shortfall());
            }
            note = Assignment.failure(
                    "An earlier attempt at this task was thrown away, and you start from the original files. "
                            + attempt.shortfall()
                            + (attempt.diff().changes().isEmpty()
                                    ? ""
                                    : " It had changed "
                                            + Assignment.listed(attempt.diff().paths()) + "."),
                    attempt.passed() ? null : attempt.result(),
                    attempt.diff().refused());
        }
    }

    /** One rung's work, with further goes after a failed check. */
    private Attempt attempt(Check check, Protection protection, String note) throws IOException, Abandoned {
        Workspace workspace = check.workspace();
        try (Workspace.Copy copy = workspace.copy(policy(child.route()));
                Worker worker =
                        worker(workspace, copy, Assignment.rules(spec, check.test() != null), child.task.schema())) {
            Message message = Assignment.of(child.task, note);
            for (int go = 0; ; go++) {
                Verdict verdict = worker.work(message);
                Attempt attempt = judge(check, verdict, protection.filter(copy.changes()), worker.missedSchema());
                if (!attempt.verdict().finished()
                        || attempt.passed()
                        || verdict.outOfTurns()
                        || go == child.tree.settings().checkRetries()) {
                    return attempt;
                }
                message = Message.of(
                        Role.USER,
                        Assignment.failure(
                                attempt.shortfall()
                                        + " Your files are as you left them. Put it right, and answer again.",
                                attempt.result(),
                                attempt.diff().refused()));
            }
        }
    }

    private Attempt judge(Check check, Verdict verdict, Protection.Diff diff, boolean missedSchema) throws IOException {
        if (!verdict.finished()) {
            return new Attempt(verdict, diff, null, false, null);
        }
        if (diff.changes().isEmpty()) {
            child.progress("The attempt changed nothing that may land.");
            report.judged(Objects.requireNonNull(untouched));
            return new Attempt(verdict, diff, untouched, false, "The attempt changed nothing that may land.");
        }
        child.doing(Pulse.Phase.WAITING, "checking");
        Check.Outcome outcome = check.judge(check.workspace().original(), diff);
        if (child.halt.pulled()) {
            return new Attempt(Verdict.STOPPED.saying(verdict.summary()), diff, null, false, null);
        }
        CheckResult result = outcome.result();
        report.judged(result);
        child.progress("The check " + result.ending() + "." + CheckReport.lastLine(result));
        String shortfall = !result.passed()
                ? "The check " + result.ending() + "."
                : verdict.outOfTurns()
                        ? "The attempt ran out of turns."
                        : missedSchema ? "The answer did not match output_schema." : null;
        return new Attempt(verdict, diff, result, outcome.onlyTestFailed(), shortfall);
    }

    /** Work that has passed is complete, whether or not its author said so. */
    private Verdict land(Check check, Attempt attempt) throws IOException {
        Verdict own = attempt.verdict();
        Verdict done = own.row().outcome == Receipt.Result.ANSWERED
                ? own
                : new Verdict(
                        own.outOfTurns() ? Verdict.Row.OUT_OF_ITERATIONS : Verdict.Row.COMPLETED, null, null, null);
        report.passed(Objects.requireNonNull(untouched).passed());
        if (!spec.apply()) {
            return done;
        }
        child.doing(Pulse.Phase.WAITING, "applying");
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
                        .orElseThrow(() -> new Abandoned(Verdict.STOPPED));
    }

    private void stopIfAsked() throws Abandoned {
        if (child.halt.pulled()) {
            throw new Abandoned(Verdict.STOPPED);
        }
    }

    private ToolPolicy policy(ChildRoute route) {
        return host.policy(route.profile());
    }

    private static String describe(ChildRoute route) {
        String model = route.offering().route().backend().equals("passthrough")
                ? route.legs().getFirst().target().model()
                : "the route " + route.offering().id();
        return route.label() == null ? model : route.label() + " (" + model + ")";
    }
}
