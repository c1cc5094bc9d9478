package dev.turnout.cli.internal.run;

import dev.turnout.cli.internal.common.DollarsConverter;
import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.cli.internal.common.TerminalText;
import dev.turnout.cli.internal.delegate.AgentOptions;
import dev.turnout.cli.internal.delegate.InterruptOnSignal;
import dev.turnout.cli.internal.delegate.ProgressView;
import dev.turnout.cli.internal.delegate.ResultPrinter;
import dev.turnout.cli.internal.launch.HeadlessClient;
import dev.turnout.delegation.backend.Placement;
import dev.turnout.delegation.backend.RefusedException;
import dev.turnout.delegation.internal.child.ExternalAgent;
import dev.turnout.delegation.internal.child.RunOptions;
import dev.turnout.delegation.internal.host.AgentRuntime;
import dev.turnout.delegation.internal.route.Ladder;
import dev.turnout.delegation.internal.route.Routing;
import dev.turnout.delegation.internal.settings.DelegationSettings;
import dev.turnout.delegation.internal.tree.DelegationSession;
import dev.turnout.routing.ConfigException;
import dev.turnout.wire.internal.Json;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One checked task, from the command line. */
@Command(
        name = "run",
        description = "Do a task on the cheap model, check it, and move to the strong one only if the check fails.",
        sortOptions = false,
        footer =
                "%nThe exit status is 0 if the check passes, 3 if it does not, 4 if it passes but others' edits kept the work from being applied, and 1 for any other failure.")
@SuppressWarnings("NullAway.Init") // picocli fills the annotated fields.
public final class RunCommand implements Callable<Integer> {
    private static final int NOT_APPLIED = 4;

    private final ProcessEnvironment processEnvironment;

    @Spec
    private CommandSpec spec;

    @Parameters(paramLabel = "GOAL", description = "What to achieve.")
    private String goal;

    @Option(
            names = "--check",
            paramLabel = "COMMAND",
            description = "A command that exits with 0 when the work is right. Without one, a test is written first.")
    private @Nullable String check;

    @Option(
            names = "--agent",
            paramLabel = "NAME",
            description = "claude, codex or opencode. Default: Turnout's own agent.")
    private @Nullable String agent;

    @Option(names = "--test-first", description = "Have a test written first, even if the check fails already.")
    private boolean testFirst;

    @Option(
            names = "--no-test-first",
            description = "Write no test, even if the check passes already, as for a refactoring.")
    private boolean noTestFirst;

    @Option(names = "--no-apply", description = "Keep the passing work as a patch, and change no file.")
    private boolean noApply;

    @Option(
            names = "--protect",
            paramLabel = "GLOB",
            description = "Files that may not change, in place of the tests and their settings. Repeat it for more.")
    private List<String> protect = new ArrayList<>();

    @Option(
            names = "--max-usd",
            paramLabel = "USD",
            defaultValue = "5",
            converter = DollarsConverter.class,
            description = "The most to spend. Default: ${DEFAULT-VALUE}.")
    private BigDecimal maxUsd;

    @Option(
            names = "--route",
            paramLabel = "ID",
            description =
                    "Climb from this route's weak target to its strong one. Default: delegation.ladder, or else the route auto.")
    private @Nullable String route;

    @Option(names = "--json", description = "Print the result as JSON.")
    private boolean json;

    @Mixin
    private AgentOptions agents;

    public RunCommand(ProcessEnvironment processEnvironment) {
        this.processEnvironment = processEnvironment;
    }

    @Override
    public Integer call() {
        String arguments = arguments();
        ExternalAgent external = agent == null ? null : new HeadlessClient(agent, processEnvironment.environment());
        ProgressView progress = new ProgressView(
                spec.commandLine().getErr(), ProgressView.onTerminal(processEnvironment.environment()));
        InterruptOnSignal ctrlC = new InterruptOnSignal();
        try (ctrlC;
                AgentRuntime host = AgentRuntime.open(
                        agents.setup(processEnvironment, false, warning -> progress.say("warning: " + warning)));
                DelegationSession root = new DelegationSession(host, "run")) {
            Routing routing = host.routing();
            RunOptions options = new RunOptions(maxUsd, ladder(routing), external, !noTestFirst);
            JsonNode answer = Json.MAPPER.readTree(
                    progress.watch(host, routing, root, arguments, options).json());
            return print(answer, progress);
        } finally {
            progress.flush();
        }
    }

    private String arguments() {
        boolean checked = check != null && !check.isBlank();
        if (goal.isBlank()) {
            throw new ConfigException("the goal is blank; say what is to be done");
        }
        if (noTestFirst && (testFirst || !checked)) {
            throw new ConfigException(
                    testFirst
                            ? "choose one of --test-first and --no-test-first"
                            : "--no-test-first needs a --check, or nothing would test the work");
        }
        ObjectNode task = Json.object()
                .put("goal", goal)
                .put("check", check)
                .put("test_first", testFirst || !checked)
                .put("apply", !noApply);
        protect.forEach(task.putArray("protect")::add);
        return task.toString();
    }

    /** Null leaves it to the settings: their ladder, or without a routes file their one model. */
    private @Nullable Ladder ladder(Routing routing) {
        if (route == null
                && routing.routesFile().isEmpty()
                && !routing.ladders().configured()
                && !routing.root().placement().has(Placement.Field.MODEL)
                && routing.backend().equals(DelegationSettings.DEFAULT_BACKEND)) {
            throw new ConfigException("no model is set up yet; run `turnout init` first");
        }
        try {
            return route == null
                            && (routing.ladders().configured()
                                    || routing.routesFile().isEmpty())
                    ? null
                    : routing.ladders().ofRoute(route);
        } catch (RefusedException e) {
            throw new ConfigException(e.getMessage() + ". Choose a route with --route", e);
        }
    }

    private int print(JsonNode answer, ProgressView progress) {
        PrintWriter out = spec.commandLine().getOut();
        if (json) {
            ResultPrinter.printJson(answer, out);
        } else if (answer.has("error")) {
            answer.path("error")
                    .asString()
                    .lines()
                    .map(TerminalText::inert)
                    .forEach(spec.commandLine().getErr()::println);
        } else {
            ResultPrinter.printOne(answer, progress.children(), out);
        }
        out.flush();
        JsonNode result = answer.at("/results/0");
        if (Set.of("verified", "no_regression")
                .contains(result.path("verification").asString(""))) {
            return noApply || result.path("applied").asBoolean() ? 0 : NOT_APPLIED;
        }
        return ResultPrinter.failedCheck(result) ? ResultPrinter.CHECK_FAILED : 1;
    }
}
