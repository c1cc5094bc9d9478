package dev.turnout.cli.internal.doctor;

import dev.turnout.cli.internal.common.ConfigOption;
import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.cli.internal.common.TerminalText;
import dev.turnout.cli.internal.init.Preset;
import dev.turnout.delegation.internal.route.ChildRoute;
import dev.turnout.delegation.internal.route.Routing;
import dev.turnout.delegation.internal.settings.Home;
import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.engine.internal.config.RouteConfig;
import dev.turnout.engine.internal.config.RoutesConfig;
import dev.turnout.engine.internal.config.RoutesFile;
import dev.turnout.engine.internal.config.Secrets;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.internal.io.TextFiles;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Tries everything that a routes file depends on. Exits with 1 if any of it fails. */
@Command(
        name = "doctor",
        description = "Try each target and judge as your client would use it, and say how to mend what fails.")
@SuppressWarnings("NullAway.Init") // picocli fills the annotated fields.
public final class DoctorCommand implements Callable<Integer> {
    private static final DoctorFinding FORWARDED =
            new DoctorFinding(DoctorFinding.Level.WARN, "key", "not tried: forward_auth uses each caller's own key");

    private final ProcessEnvironment processEnvironment;
    private final Set<List<String>> tried = new HashSet<>();
    private int failures;

    @Spec
    private CommandSpec spec;

    @Mixin
    private ConfigOption routes;

    @Option(
            names = "--for",
            paramLabel = "CLIENT",
            description =
                    "Send what claude, codex, opencode or deepagents sends. Default: the client that `init` was given.")
    private @Nullable Preset preset;

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            description = "How long to wait for each answer. Default: ${DEFAULT-VALUE}.")
    private int seconds = 90;

    public DoctorCommand(ProcessEnvironment processEnvironment) {
        this.processEnvironment = processEnvironment;
    }

    @Override
    public Integer call() {
        if (seconds < 1) {
            throw new ConfigException("--timeout must be at least 1");
        }
        Home home = new Home(processEnvironment.home(), processEnvironment.environment());
        boolean hasSettings = Files.exists(home.folder().resolve("config.yaml"));
        RoutesFile file = routes.given() == null && hasSettings && !Files.exists(processEnvironment.defaultRoutes())
                ? null
                : routes.file(processEnvironment);
        RoutesConfig config = file == null ? null : file.load();
        ClientSample client = ClientSample.of(
                preset != null ? preset : file == null ? Preset.ANY : Preset.of(TextFiles.read(file.path())));
        Secrets secrets =
                (config == null ? Secrets.NONE : config.secrets()).andVariables(processEnvironment.variables());
        out().println("Prices");
        report(Diagnosis.ofPrices(routes.prices(processEnvironment).catalogues(), LocalDate.now(ZoneOffset.UTC)));
        try (Prober prober = new Prober(
                secrets,
                client,
                Duration.ofSeconds(seconds),
                line -> spec.commandLine().getErr().println("  ...   " + line))) {
            if (config != null) {
                examine(config, client, prober);
            }
            if (hasSettings) {
                examine(home, file, prober);
            }
            out().printf(
                            "%n%s These requests cost %s%s.%n",
                            failures == 0 ? "All is well." : "Failed checks: " + failures + ".",
                            prober.receipts().stream().anyMatch(receipt -> receipt.costUsd() == null)
                                    ? "at least "
                                    : "",
                            TerminalText.dollars(prober.receipts().stream()
                                    .map(Receipt::knownCostUsd)
                                    .reduce(BigDecimal.ZERO, BigDecimal::add)));
        }
        return failures == 0 ? 0 : 1;
    }

    private void examine(RoutesConfig config, ClientSample client, Prober prober) {
        config.warnings().forEach(warning -> out().println("warning: " + warning));
        List<RouteConfig> all = config.routes().all();
        for (ModelTarget target : config.targets().values()) {
            boolean answers = all.stream().anyMatch(route -> route.answerers().contains(target))
                    || all.stream().noneMatch(route -> route.route().consulted().contains(target));
            examine(target, answers, prober);
            if (answers) {
                Diagnosis.ofWindow(target, client).ifPresent(this::report);
            }
        }
        all.stream().filter(route -> !route.route().consulted().isEmpty()).forEach(route -> examine(route, prober));
    }

    /** Checks {@code config.yaml}, and tries the models that only it names. */
    private void examine(Home home, @Nullable RoutesFile file, Prober prober) {
        out().println("Delegation, in " + home.folder().resolve("config.yaml"));
        try {
            Routing routing = Routing.load(home, file);
            routing.warnings()
                    .forEach(warning -> report(new DoctorFinding(DoctorFinding.Level.WARN, "settings", warning)));
            List<String> refusals = routing.refusals();
            refusals.forEach(reason -> report(new DoctorFinding(DoctorFinding.Level.FAIL, "tasks", reason)));
            if (refusals.isEmpty()) {
                report(new DoctorFinding(
                        DoctorFinding.Level.OK, "tasks", "can be routed by the backend " + routing.backend()));
            }
            routing.everyRoute(routing.root()).stream()
                    .flatMap(route -> route.legs().stream())
                    .map(ChildRoute.Leg::target)
                    .filter(target -> !tried.contains(List.of(target.vendor(), target.model())))
                    .forEach(target -> examine(target, true, prober));
        } catch (ConfigException e) {
            report(new DoctorFinding(DoctorFinding.Level.FAIL, "settings", String.valueOf(e.getMessage())));
        }
    }

    private void examine(ModelTarget target, boolean answers, Prober prober) {
        tried.add(List.of(target.vendor(), target.model()));
        out().println(TerminalText.inert("Target " + target.name() + ": " + target.model() + " at " + target.vendor()));
        if (target.client().forwardAuth()) {
            report(FORWARDED);
            report(Diagnosis.price(target, List.of()));
            return;
        }
        Prober.Trial trial = prober.ping(target, answers);
        if (trial.receipt().outcome() == Receipt.Result.CANCELLED) {
            report(Diagnosis.ofSilence(prober.isUp(target), Duration.ofSeconds(seconds)));
        } else {
            Diagnosis.ofTarget(target, answers, trial).forEach(this::report);
        }
    }

    private void examine(RouteConfig routeConfig, Prober prober) {
        out().println(TerminalText.inert("Route " + routeConfig.id() + ": judged by "
                + routeConfig.route().consulted()));
        if (routeConfig.route().consulted().stream()
                .anyMatch(judge ->
                        judge instanceof ModelTarget model && model.client().forwardAuth())) {
            report(FORWARDED);
            return;
        }
        Map<SampleRun, Prober.Trial> trials = new LinkedHashMap<>();
        for (SampleRun run : SampleRun.ALL) {
            Prober.Trial trial = prober.judge(routeConfig.route(), run);
            trials.put(run, trial);
            DoctorFinding finding = Diagnosis.ofJudge(trial);
            // Only a judge of progress has a right answer for these runs.
            if (finding.level() == DoctorFinding.Level.FAIL
                    || !routeConfig.route().backend().equals("escalation")) {
                report(finding);
                return;
            }
        }
        report(Diagnosis.ofVerdicts(trials));
    }

    private void report(DoctorFinding finding) {
        failures += finding.level() == DoctorFinding.Level.FAIL ? 1 : 0;
        out().println(TerminalText.inert(finding.line()));
    }

    private PrintWriter out() {
        return spec.commandLine().getOut();
    }
}
