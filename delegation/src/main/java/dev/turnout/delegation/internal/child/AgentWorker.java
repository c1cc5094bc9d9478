package dev.turnout.delegation.internal.child;

import dev.turnout.delegation.internal.agent.Agent;
import dev.turnout.delegation.internal.agent.ModelClient;
import dev.turnout.delegation.internal.host.AgentRuntime;
import dev.turnout.delegation.internal.host.WorkspacePrompt;
import dev.turnout.delegation.internal.route.ToolDefinition;
import dev.turnout.delegation.internal.sandbox.PrivateCopy;
import dev.turnout.delegation.internal.settings.DelegationSettings;
import dev.turnout.delegation.internal.task.OutputSchema;
import dev.turnout.delegation.internal.tools.ToolAccess;
import dev.turnout.delegation.internal.tools.ToolPolicy;
import dev.turnout.delegation.internal.tools.Toolbox;
import dev.turnout.delegation.internal.tools.Toolsets;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.internal.judge.Prompts;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Role;
import dev.turnout.wire.Tool;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Turnout's own agent at work on a child's task, on the child's present route. */
final class AgentWorker implements Worker {
    private static final String INSTRUCTIONS = Prompts.load(AgentWorker.class, "instructions.md");
    private static final String ORCHESTRATOR = Prompts.load(AgentWorker.class, "orchestrator.md");
    private static final String CORRECTION = Prompts.load(AgentWorker.class, "correction.md");

    /**
     * How the agent is set to work.
     *
     * @param rules further instructions, which may be empty
     * @param schema what its answers must match
     */
    record Setup(ToolAccess access, String rules, @Nullable OutputSchema schema, ChildRun.Delegator delegator) {}

    private final Child child;
    private final Setup setup;
    private final ObjectNode details;
    private final Toolbox toolbox;
    private final Agent agent;

    private AgentWorker(Child child, Setup setup, ObjectNode details, ToolPolicy policy, Toolbox toolbox)
            throws IOException {
        this.child = child;
        this.setup = setup;
        this.details = details;
        this.toolbox = toolbox;
        Agent.Tools tools = tools();
        if (!child.toolsets.equals(Toolsets.ALL)) {
            tools.definitions().stream().map(Tool::name).forEach(details.putArray("tools")::add);
        }
        DelegationSettings settings = child.tree.settings();
        this.agent = new Agent(
                instructions(policy),
                tools,
                new Agent.Limits(
                        Math.min(settings.maxIterations(), child.task.maxIterations()),
                        settings.compressionThresholdTokens()),
                new ChildListener(child, details.withArrayProperty("tool_trace")));
    }

    /** Empty if the child was stopped meanwhile. The agent adds to the details of the result. */
    static Optional<Worker> open(Child child, Setup setup, ObjectNode details) throws IOException {
        AgentRuntime host = child.tree.host();
        ToolPolicy policy = host.policy(child.route().profile());
        Optional<Toolbox> toolbox =
                child.cancellation.interrupting(() -> host.toolboxes().open(policy, setup.access()));
        return toolbox.isEmpty()
                ? Optional.empty()
                : Optional.of(new AgentWorker(child, setup, details, policy, toolbox.get()));
    }

    @Override
    public ChildOutcome work(Message message) {
        details.remove(List.of("schema_valid", "schema_retries", "schema_errors", "schema_note"));
        ChildOutcome outcome = ChildOutcome.of(agent.run(message, line(), child.cancellation));
        toolbox.stopProcesses();
        return setup.schema() == null ? outcome : conforming(outcome, setup.schema());
    }

    @Override
    public boolean missedSchema() {
        return !details.path("schema_valid").asBoolean(true);
    }

    @Override
    public void close() {
        toolbox.close();
    }

    /** A miss earns one correction. Whatever comes of that, the work done is not lost. */
    private ChildOutcome conforming(ChildOutcome first, OutputSchema schema) {
        if (first.row().outcome != Receipt.Result.ANSWERED || first.summary() == null) {
            details.put("schema_valid", false);
            return first;
        }
        ChildOutcome outcome = first;
        OutputSchema.Verdict check = schema.check(first.summary());
        if (!check.valid()) {
            String faults = CORRECTION + "\n" + String.join("\n", check.errors());
            child.status.log("correction", faults);
            ChildOutcome second =
                    ChildOutcome.of(agent.answer(Message.of(Role.USER, faults), line(), child.cancellation));
            details.put("schema_retries", 1);
            if (second.row().outcome == Receipt.Result.ANSWERED && second.summary() != null) {
                outcome = first.saying(second.summary());
                check = schema.check(second.summary());
            } else if (second.row() != ChildOutcome.Row.SILENT) {
                outcome = second.saying(first.summary());
            }
        }
        details.put("schema_valid", check.valid());
        if (check.valid()) {
            return outcome.saying(check.json());
        }
        check.errors().stream().map(child::withoutSecrets).forEach(details.putArray("schema_errors")::add);
        details.put(
                "schema_note", "The answer does not match output_schema. The summary is the child's text as it came.");
        return outcome;
    }

    private String instructions(ToolPolicy policy) throws IOException {
        Path directory = setup.access().directory();
        PrivateCopy copy = setup.access().copy();
        String briefing = WorkspacePrompt.of(
                directory, copy == null || policy.sandboxed() ? directory : copy.inCopy(directory), policy);
        return Stream.of(
                        child.route().soul().strip(),
                        INSTRUCTIONS,
                        child.orchestrates() ? ORCHESTRATOR : "",
                        setup.rules(),
                        child.withoutSecrets(briefing))
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining("\n\n"));
    }

    private Agent.Tools tools() {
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
                        ? setup.delegator().call(child, setup.access().directory(), call)
                        : toolbox.run(call);
            }
        };
    }

    private ModelClient line() {
        AgentRuntime host = child.tree.host();
        return new ModelClient(
                host.engine(),
                child.route().routeConfig(),
                child.tree.session(),
                child.id(),
                host.payer().name(),
                child.receiptId(),
                child::spending,
                null,
                child.status::writing,
                child.receiptBuilder::add);
    }
}
