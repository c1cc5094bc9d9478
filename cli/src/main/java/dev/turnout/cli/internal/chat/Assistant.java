package dev.turnout.cli.internal.chat;

import dev.turnout.delegation.internal.agent.Agent;
import dev.turnout.delegation.internal.agent.CancellationToken;
import dev.turnout.delegation.internal.agent.ModelClient;
import dev.turnout.delegation.internal.host.AgentRuntime;
import dev.turnout.delegation.internal.host.WorkspacePrompt;
import dev.turnout.delegation.internal.route.ChildRoute;
import dev.turnout.delegation.internal.route.Routing;
import dev.turnout.delegation.internal.route.ToolDefinition;
import dev.turnout.delegation.internal.settings.Placements;
import dev.turnout.delegation.internal.settings.Profile;
import dev.turnout.delegation.internal.snapshot.Checkpoint;
import dev.turnout.delegation.internal.tools.ToolAccess;
import dev.turnout.delegation.internal.tools.ToolPolicy;
import dev.turnout.delegation.internal.tools.Toolbox;
import dev.turnout.delegation.internal.tools.Toolsets;
import dev.turnout.delegation.internal.tree.CallResult;
import dev.turnout.delegation.internal.tree.DelegationSession;
import dev.turnout.engine.internal.plan.PlanRefusal;
import dev.turnout.routing.CallException;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.judge.Prompts;
import dev.turnout.routing.internal.store.StoreException;
import dev.turnout.wire.Conversation;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Tool;
import dev.turnout.wire.internal.request.TokenEstimate;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The agent that the user talks to. Its instructions and tools are fixed when it is made, so that prompts stay cached. */
final class Assistant {
    enum Outcome {
        ANSWERED,
        /** The message is in the history, but the turn failed or was stopped. */
        UNANSWERED,
        NOT_SENT
    }

    private static final System.Logger LOG = System.getLogger(Assistant.class.getName());
    private static final String INSTRUCTIONS = Prompts.load(Assistant.class, "instructions.md");
    private static final int MAX_TURNS = 90;

    private final ChatContext context;
    private final AgentRuntime host;
    private final DelegationSession root;
    private final DelegationSession.Delivery delivery;
    private final ToolPolicy policy;
    private final Path directory;
    private final Tool delegate;
    private final ChatOutput output;
    private final Agent agent;
    private final AtomicReference<@Nullable Checkpoint> checkpoint = new AtomicReference<>();
    private final AtomicReference<@Nullable Toolbox> toolbox = new AtomicReference<>();

    Assistant(ChatContext context, Routing routing, DelegationSession root, DelegationSession.Delivery delivery) {
        Profile profile = routing.root().profile();
        this.context = context;
        this.host = context.host();
        this.root = root;
        this.delivery = delivery;
        this.policy = host.policy(profile);
        this.directory = host.setup().directory();
        this.delegate = routing.tool();
        this.output = new ChatOutput(context.screen());
        int turns = Placements.section(profile.settings(unused -> {}), "agent")
                .get("max_turns")
                .integerOr(MAX_TURNS, 1);
        this.agent = new Agent(instructions(profile), new Tools(), new Agent.Limits(turns, 0), output);
    }

    /** Whether the model has been offered {@code delegate_task} as these settings would offer it. */
    boolean knows(Routing routing) {
        return delegate.equals(routing.tool());
    }

    ChatOutput output() {
        return output;
    }

    /** Works on a message, and shows how that goes. */
    Outcome answer(Message input, CancellationToken cancellation) {
        try (Checkpoint turn = host.checkpoint(host.newId("chat_", 8))) {
            turn.describe(host.secrets().redact(input.text()));
            checkpoint.set(turn);
            ChildRoute route = context.switches().route(context.switches().routing());
            if (!equipped(cancellation)) {
                return Outcome.NOT_SENT;
            }
            output.begin(route);
            Agent.Ending ending = agent.run(input, line(route), cancellation);
            output.end(ending);
            if (ending instanceof Agent.Ending.Failed(var unused, CallException failure)) {
                suggest(failure, route);
            }
            context.plans().warnings(route, root.session()).forEach(context.screen()::note);
            return ending instanceof Agent.Ending.Failed || ending instanceof Agent.Ending.Stopped
                    ? Outcome.UNANSWERED
                    : Outcome.ANSWERED;
        } catch (ConfigException | StoreException e) {
            context.screen().note(String.valueOf(e.getMessage()));
        } catch (RuntimeException e) {
            LOG.log(System.Logger.Level.ERROR, "a turn of the chat crashed", e);
        }
        return Outcome.NOT_SENT;
    }

    /** Kills whatever the agent's own commands have left running. The next turn gets a new shell. */
    void endCommands() {
        Toolbox used = toolbox.getAndSet(null);
        if (used != null) {
            used.close();
        }
    }

    private boolean equipped(CancellationToken cancellation) {
        if (toolbox.get() == null) {
            cancellation
                    .interrupting(() -> host.toolboxes()
                            .open(
                                    policy,
                                    new ToolAccess(
                                            directory,
                                            false,
                                            true,
                                            Toolsets.ALL,
                                            tool -> Objects.requireNonNull(checkpoint.get())
                                                    .beforeWriting(directory),
                                            null)))
                    .ifPresent(toolbox::set);
        }
        return toolbox.get() != null;
    }

    private void suggest(CallException failure, ChildRoute route) {
        if (failure.code().equals(PlanRefusal.CODE)) {
            long tokens = TokenEstimate.of(new Conversation(agent.history(), List.of()));
            List<String> open = new ModelMenu(context).despite(failure, route, tokens);
            context.screen()
                    .note(
                            open.isEmpty()
                                    ? "No other model is open to you now."
                                    : "You can go on with " + String.join(", or ", open) + ".");
        }
    }

    private ModelClient line(ChildRoute route) {
        return new ModelClient(
                host.engine(),
                route.routeConfig(),
                root.session(),
                null,
                host.payer().name(),
                null,
                () -> host.payer().spending(route.routeConfig()),
                context.screen().live() ? context.screen()::answer : null,
                bytes -> {},
                (receipt, finished) -> output.turned(receipt));
    }

    private String instructions(Profile profile) {
        try {
            return String.join(
                            "\n\n",
                            profile.soul(),
                            INSTRUCTIONS,
                            host.secrets().redact(WorkspacePrompt.of(directory, policy)))
                    .strip();
        } catch (IOException e) {
            throw new ConfigException("cannot read the instructions in " + directory + ": " + e, e);
        }
    }

    private CallResult delegate(String arguments) {
        try {
            Routing routing = context.switches().routing();
            return root.call(
                    arguments,
                    new DelegationSession.Caller(
                            routing, context.switches().agentContext(routing), delivery, output::child));
        } catch (ConfigException e) {
            return CallResult.failure(String.valueOf(e.getMessage()));
        }
    }

    private final class Tools implements Agent.Tools {
        @Override
        public List<Tool> definitions() {
            return Stream.concat(Objects.requireNonNull(toolbox.get()).definitions().stream(), Stream.of(delegate))
                    .toList();
        }

        @Override
        public Part.ToolResult run(Part.ToolCall call) throws InterruptedException {
            return call.name().equals(ToolDefinition.NAME)
                    ? delegate(call.arguments()).answering(call)
                    : Objects.requireNonNull(toolbox.get()).run(call);
        }
    }
}
