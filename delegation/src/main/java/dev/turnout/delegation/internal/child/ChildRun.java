package dev.turnout.delegation.internal.child;

import dev.turnout.delegation.internal.agent.Agent;
import dev.turnout.delegation.internal.agent.Line;
import dev.turnout.delegation.internal.host.Briefing;
import dev.turnout.delegation.internal.host.Host;
import dev.turnout.delegation.internal.route.ToolDefinition;
import dev.turnout.delegation.internal.settings.DelegationSettings;
import dev.turnout.delegation.internal.task.OutputSchema;
import dev.turnout.delegation.internal.task.Task;
import dev.turnout.delegation.internal.tools.ToolAccess;
import dev.turnout.delegation.internal.tools.ToolPolicy;
import dev.turnout.delegation.internal.tools.Toolbox;
import dev.turnout.delegation.internal.tools.Toolsets;
import dev.turnout.delegation.progress.SubagentEvent;
import dev.turnout.engine.internal.allowance.Budget;
import dev.turnout.engine.internal.allowance.PatientSpending;
import dev.turnout.engine.internal.call.Spending;
import dev.turnout.engine.internal.config.Offering;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.internal.judge.Prompts;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Role;
import dev.turnout.wire.Tool;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** A child's work, on its own thread: set up its place, run its agent, check the answer, clear up, report. */
public final class ChildRun implements Runnable {
    private static final System.Logger LOG = System.getLogger(ChildRun.class.getName());
    private static final String INSTRUCTIONS = Prompts.load(ChildRun.class, "instructions.md");
    private static final String ORCHESTRATOR = Prompts.load(ChildRun.class, "orchestrator.md");
    private static final String SCHEMA = Prompts.load(ChildRun.class, "schema.md");
    private static final String CORRECTION = Prompts.load(ChildRun.class, "correction.md");

    /** Runs the {@code delegate_task} of a child that works in a directory. */
    public interface Delegator {
        Part.ToolResult call(Child caller, Path directory, Part.ToolCall call);
    }

    private final Child child;
    private final Host host;
    private final DelegationSettings settings;
    private final Path start;
    private final Delegator delegator;
    private final ObjectNode details = Json.object();

    public ChildRun(Child child, Path directory, Delegator delegator) {
        this.child = child;
        this.host = child.tree.host();
        this.settings = child.tree.settings();
        this.start = directory;
        this.delegator = delegator;
    }

    @Override
    public void run() {
        Verdict verdict;
        try {
            child.log("goal", child.task.goal());
            child.report(SubagentEvent.Kind.START, child.task.goal());
            if (!Files.isDirectory(start)) {
                throw new IOException(
                        "its working directory " + start + " does not exist; create it, or correct terminal.cwd");
            }
            verdict = settings.worktreeIsolation() ? workInWorktree() : work(start);
        } catch (IOException | ConfigException e) {
            verdict = new Verdict(
                    Verdict.Row.CRASHED, null, "setup_failed", "The child could not start: " + e.getMessage() + ".");
        } catch (RuntimeException | Error e) {
            LOG.log(System.Logger.Level.ERROR, "the child " + child.id() + " crashed", e);
            verdict = new Verdict(
                    Verdict.Row.CRASHED,
                    null,
                    "crashed",
                    "The child crashed with " + e.getClass().getSimpleName() + "; Turnout's log has the cause.");
        }
        child.doing(Pulse.Phase.WAITING, "finishing");
        child.tally.awaitComplete();
        child.end(verdict, details);
    }

    private Verdict workInWorktree() throws IOException {
        Worktree worktree =
                Worktree.create(start, child.id(), host.setup().home().environment());
        try {
            return work(worktree.directory());
        } finally {
            details.set("worktree", worktree.close());
        }
    }

    private Verdict work(Path directory) throws IOException {

        ToolPolicy policy = host.policy(child.route().profile());
        ToolAccess access = new ToolAccess(
                directory,
                settings.subagentAutoApprove(),
                settings.inheritMcpToolsets(),
                child.toolsets,
                () -> child.tree.checkpoint().beforeWriting(start));
        Optional<Toolbox> opened = child.halt.interrupting(() -> host.workshop().open(policy, access));
        if (opened.isEmpty()) {
            return timed(Verdict.of(new Agent.Ending.Stopped("")));
        }
        try (Toolbox toolbox = opened.get()) {
            Agent.Tools tools = tools(toolbox, directory);
            if (!child.toolsets.equals(Toolsets.ALL)) {
                tools.definitions().stream().map(Tool::name).forEach(details.putArray("tools")::add);
            }
            Agent agent = new Agent(
                    instructions(host.secrets().redact(Briefing.of(directory, policy))),
                    tools,
                    new Agent.Limits(
                            Math.min(settings.maxIterations(), child.task.maxIterations()),
                            settings.compressionThresholdTokens()),
                    new Chronicle(child, details.putArray("tool_trace")));
            Verdict verdict = Verdict.of(agent.run(assignment(), line(), child.halt));
            OutputSchema schema = child.task.schema();
            return timed(schema == null ? verdict : conforming(verdict, schema, agent));
        }
    }

    /** A miss earns one correction. Whatever comes of that, the work done is not lost. */
    private Verdict conforming(Verdict first, OutputSchema schema, Agent agent) {
        if (first.row().outcome != Receipt.Result.ANSWERED || first.summary() == null) {
            details.put("schema_valid", false);
            return first;
        }
        Verdict verdict = first;
        OutputSchema.Verdict check = schema.check(first.summary());
        if (!check.valid()) {
            String faults = CORRECTION + "\n" + String.join("\n", check.errors());
            child.log("correction", faults);
            Verdict second = Verdict.of(agent.answer(Message.of(Role.USER, faults), line(), child.halt));
            details.put("schema_retries", 1);
            if (second.row().outcome == Receipt.Result.ANSWERED && second.summary() != null) {
                verdict = first.saying(second.summary());
                check = schema.check(second.summary());
            } else if (second.row() != Verdict.Row.SILENT) {
                verdict = second.saying(first.summary());
            }
        }
        details.put("schema_valid", check.valid());
        if (check.valid()) {
            return verdict.saying(check.json());
        }
        check.errors().stream().map(child::withoutSecrets).forEach(details.putArray("schema_errors")::add);
        details.put(
                "schema_note", "The answer does not match output_schema. The summary is the child's text as it came.");
        return verdict;
    }

    /** A stop that the child's own silence caused is a timeout. */
    private Verdict timed(Verdict verdict) {
        Pulse.Lapse lapse = child.pulse.lapse().orElse(null);
        if (lapse == null || verdict.row() != Verdict.Row.STOPPED) {
            return verdict;
        }
        details.put("timeout_seconds", lapse.limit().toSeconds())
                .put(
                        "timed_out_after_seconds",
                        ResultEntry.seconds(child.snapshot().elapsed(lapse.time())))
                .put("last_event_age", ResultEntry.seconds(lapse.silence()))
                .put("timeout_phase", child.tally.turns() == 0 ? "before_first_llm_call" : "after_llm_calls");
        return new Verdict(
                Verdict.Row.TIMED_OUT,
                verdict.summary(),
                "timeout",
                "The child did nothing for " + lapse.limit().toSeconds() + " s. Its transcript shows where it stuck.");
    }

    private String instructions(String briefing) {
        return Stream.of(child.route().soul().strip(), INSTRUCTIONS, child.orchestrates() ? ORCHESTRATOR : "", briefing)
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining("\n\n"));
    }

    private Message assignment() {
        Task task = child.task;
        String text = task.goal()
                + (task.context() == null ? "" : "\n\n# Context\n" + task.context())
                + (task.schema() == null
                        ? ""
                        : "\n\n" + SCHEMA + "\n" + task.schema().json());
        return new Message(
                Role.USER,
                Stream.<Part>concat(Stream.of(new Part.Text(text)), task.images().stream())
                        .toList());
    }

    private Agent.Tools tools(Toolbox toolbox, Path directory) {
        List<Tool> definitions = new ArrayList<>(toolbox.definitions());
        if (child.orchestrates()) {
            definitions.add(child.tree.routing().tool());
        }
        return new Agent.Tools() {
            @Override
            public List<Tool> definitions() {
                return definitions;
            }

            @Override
            public Part.ToolResult run(Part.ToolCall call) throws InterruptedException {
                return call.name().equals(ToolDefinition.NAME)
                        ? delegator.call(child, directory, call)
                        : toolbox.run(call);
            }
        };
    }

    private Line line() {
        Offering offering = child.route().offering();
        Budget budget = child.tree.budget();
        Supplier<Spending> spending = () -> {
            Spending allowance = new PatientSpending(host.payer().spending(offering));
            return budget == null ? allowance : budget.over(allowance);
        };
        return new Line(
                host.engine(),
                offering,
                child.tree.session(),
                child.id(),
                host.payer().name(),
                child.receiptId(),
                spending,
                null,
                child.tally::add);
    }
}
