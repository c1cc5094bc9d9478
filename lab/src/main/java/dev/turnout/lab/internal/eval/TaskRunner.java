package dev.turnout.lab.internal.eval;

import dev.turnout.delegation.internal.agent.Agent;
import dev.turnout.delegation.internal.agent.CancellationToken;
import dev.turnout.delegation.internal.host.AgentRuntime;
import dev.turnout.delegation.internal.tools.CommandResult;
import dev.turnout.delegation.internal.tools.ToolPolicy;
import dev.turnout.engine.internal.Engine;
import dev.turnout.engine.internal.allowance.Budget;
import dev.turnout.engine.internal.allowance.LatchingLimit;
import dev.turnout.engine.internal.allowance.WaitingLimit;
import dev.turnout.engine.internal.call.SpendingLimit;
import dev.turnout.engine.internal.config.RouteConfig;
import dev.turnout.routing.CallException;
import dev.turnout.routing.internal.recording.RecordedTask;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One run from start to end: a fresh folder, the agent or the command, and the marking. */
final class TaskRunner {
    private static final int LONGEST_QUOTE = 200;

    /**
     * What all runs share.
     *
     * @param route the one under test, or null where models are ranked
     * @param origin the folder of the task file
     * @param hidden real paths that are not copied with a workspace
     * @param interruption stops every run
     */
    record Bench(
            AgentRuntime host,
            @Nullable RouteConfig route,
            TaskDefaults method,
            BuiltInAgent agent,
            Gateways gateways,
            Budget cap,
            Path origin,
            Set<Path> hidden,
            CancellationToken interruption) {}

    private final Bench bench;
    private final PlannedRun slot;
    private final EvalTask task;
    private final RunRecorder meter;
    private final CancellationToken cancellation = new CancellationToken();
    private final LatchingLimit refusal = new LatchingLimit();
    private @Nullable Boolean checkPassed;
    private final StringBuilder log = new StringBuilder();

    TaskRunner(Bench bench, PlannedRun slot) {
        this.bench = bench;
        this.slot = slot;
        this.task = slot.task();
        this.meter = new RunRecorder(slot);
    }

    /** Empty if the experiment was interrupted. Throws the refusal of the cap or of an allowance. */
    Optional<RunResult> run() throws IOException, CallException {
        CancellationToken.Hook hook = bench.interruption().onCancel(cancellation::cancel);
        try (hook;
                RunFolder scratch = new RunFolder()) {
            if (task.workspace() != null) {
                scratch.fill(task.workspace(), bench.hidden());
            }
            if (task.commit() != null) {
                task.commit().checkOutParent(scratch.work());
            }
            RunResult run = task.command() == null ? byAgent(scratch) : byCommand(task.command(), scratch);
            return bench.interruption().cancelled() ? Optional.empty() : Optional.of(run);
        }
    }

    RecordedTask transcript() {
        return meter.transcript();
    }

    /** What its commands printed. */
    String log() {
        return log.toString();
    }

    private RunResult byAgent(RunFolder scratch) throws IOException, CallException {
        Agent.Ending ending = bench.agent().run(slot, scratch.work(), meter, this::spending, cancellation);
        throwAnyRefusal();
        return switch (ending) {
            case Agent.Ending.Stopped stopped -> late();
            case Agent.Ending.Failed failed
            when meter.spoiled().isPresent() -> spoiled(failed.failure().getMessage());
            default -> marked(ending.text(), scratch);
        };
    }

    private RunResult byCommand(String command, RunFolder scratch) throws IOException, CallException {
        Engine own = bench.host().engine();
        RouteConfig routeConfig = slot.contestant().routeConfig();
        CommandResult exit;
        try (Gateways.Opened gateway = bench.gateways()
                .open(
                        own.config().only(routeConfig),
                        own.ledger(),
                        bench.host().payer().name(),
                        this::spending)) {
            gateway.engine().recordTo(meter::heard);
            gateway.engine().observe(turn -> meter.finished(turn));
            Map<String, String> variables = variables(scratch);
            variables.put("TURNOUT_URL", gateway.origin().toString());
            variables.put("ANTHROPIC_BASE_URL", gateway.origin().toString());
            variables.put("OPENAI_BASE_URL", gateway.origin() + "/v1");
            variables.put("TURNOUT_MODEL", routeConfig.id());
            List.of("TURNOUT_KEY", "OPENAI_API_KEY", "ANTHROPIC_API_KEY")
                    .forEach(name -> variables.put(name, gateway.secret()));
            exit = execute(() -> bench.host()
                    .toolboxes()
                    .runForUser(
                            command, scratch.work(), variables, bench.method().seconds()));
            if (bench.interruption().cancelled()) {
                gateway.engine().open().stopAll();
            }
        }
        throwAnyRefusal();
        Optional<String> spoiled = meter.spoiled();
        if (spoiled.isPresent()) {
            return spoiled(spoiled.get() + "; the command " + told(exit));
        }
        if (exit.code().isEmpty()) {
            return late();
        }
        // An agent's output is the model's to write, so it cannot overrule the task's own check.
        if (task.check() != null || !task.expected().isEmpty()) {
            return marked(exit.printed(), scratch);
        }
        OptionalDouble score = Scoring.reported(exit.printed());
        return score.isPresent()
                ? scored(score.getAsDouble(), "the command " + told(exit))
                : spoiled("no line such as {\"score\": 1} gave a score from 0 to 1; the command " + told(exit));
    }

    private RunResult marked(String answer, RunFolder scratch) throws IOException {
        if (task.commit() != null) {
            return markedByTests(task.commit(), scratch);
        }
        boolean right = task.expected().isEmpty()
                || task.expected().stream().anyMatch(expected -> Scoring.answers(answer, expected));
        String wrong = right
                ? ""
                : "expected `" + quote(task.expected().getFirst().asString()) + "`, and the answer ended `"
                        + quote(answer) + "`";
        // A ranking wants to know what the check makes of wrong answers too.
        if (task.check() == null || (!right && bench.route() != null)) {
            return scored(right ? 1 : 0, wrong);
        }
        Map<String, String> variables = variables(scratch);
        variables.put("TURNOUT_ANSWER_FILE", scratch.write("answer.txt", answer));
        CommandResult exit = check(task.check(), scratch, variables);
        checkPassed = exit.code().orElse(1) == 0;
        return right
                ? scored(checkPassed ? Scoring.reported(exit.printed()).orElse(1) : 0, "the check " + told(exit))
                : scored(0, wrong);
    }

    /** The tests that the agent could see are the check that a user would have. The commit's own give the score. */
    private RunResult markedByTests(GitCommit commit, RunFolder scratch) throws IOException {
        commit.putTests(commit.parent(), scratch.work());
        checkPassed = execute(() -> commit.check(scratch.work())).code().orElse(1) == 0;
        commit.putTests(commit.id(), scratch.work());
        CommandResult exit = execute(() -> commit.check(scratch.work()));
        return scored(exit.code().orElse(1) == 0 ? 1 : 0, "the commit's tests " + told(exit));
    }

    /** The task's file is written only now, since it holds the answer. */
    private Map<String, String> variables(RunFolder scratch) throws IOException {
        return new HashMap<>(Map.of(
                "TURNOUT_TASK_ID", task.id(),
                "TURNOUT_TASK_FILE", scratch.write("task.json", task.json()),
                "TURNOUT_PROMPT_FILE", scratch.write("prompt.txt", task.prompt()),
                "TURNOUT_TASKS_DIR", bench.origin().toString(),
                "TURNOUT_RUN", String.valueOf(slot.round())));
    }

    /** It runs what the model wrote, so it is confined as the model was. */
    private CommandResult check(String command, RunFolder scratch, Map<String, String> variables) {
        AgentRuntime host = bench.host();
        ToolPolicy policy = host.policy(host.setup().home().launcher());
        List<Path> readable = variables.entrySet().stream()
                .filter(variable -> variable.getKey().matches(".*_(FILE|DIR)"))
                .map(variable -> Path.of(variable.getValue()).toAbsolutePath())
                .toList();
        return execute(() -> host.toolboxes()
                .runConfined(
                        policy,
                        command,
                        scratch.work(),
                        variables,
                        readable,
                        bench.method().seconds()));
    }

    private CommandResult execute(CancellationToken.Interruptible<CommandResult> command) {
        CommandResult exit =
                bench.interruption().interrupting(command).orElse(new CommandResult(OptionalInt.empty(), ""));
        log.append(exit.printed());
        return exit;
    }

    /** The key is asked about the real route: one that may use it may also name any of its targets. */
    private SpendingLimit spending() {
        return refusal.watch(bench.cap()
                .over(new WaitingLimit(bench.host()
                        .payer()
                        .spending(Objects.requireNonNullElse(
                                bench.route(), slot.contestant().routeConfig())))));
    }

    private void throwAnyRefusal() throws CallException {
        CallException refused = refusal.get().orElse(null);
        if (refused != null) {
            throw refused;
        }
    }

    private RunResult late() {
        checkPassed = task.check() == null ? null : Boolean.FALSE;
        return scored(0, "it did not end within " + bench.method().seconds() + " s (--timeout)");
    }

    private RunResult scored(double score, String remark) {
        boolean marked = task.command() != null
                || task.check() != null
                || !task.expected().isEmpty();
        return new RunResult(
                true, marked ? Double.valueOf(score) : null, score < 1 ? remark : "", meter.uses(), checkPassed);
    }

    private RunResult spoiled(String why) {
        return new RunResult(false, null, redacted(why), meter.uses(), null);
    }

    private String told(CommandResult exit) {
        return (exit.code().isPresent() ? "exited with " + exit.code().getAsInt() : "was stopped")
                + (exit.printed().isBlank() ? "" : " after printing `" + quote(exit.printed()) + "`");
    }

    /** The end of its last line. */
    private String quote(String text) {
        String bare = redacted(text).strip();
        return bare.substring(Math.max(bare.lastIndexOf('\n') + 1, bare.length() - LONGEST_QUOTE));
    }

    private String redacted(String text) {
        return bench.host().secrets().redact(text);
    }
}
