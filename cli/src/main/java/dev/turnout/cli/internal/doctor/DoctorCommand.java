package dev.turnout.cli.internal.doctor;

import dev.turnout.cli.internal.common.ConfigOption;
import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.cli.internal.common.TerminalText;
import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.engine.internal.config.RouteConfig;
import dev.turnout.engine.internal.config.RoutesConfig;
import dev.turnout.routing.Receipt;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Tries everything that a routes file depends on. Exits with 1 if any of it fails. */
@Command(
        name = "doctor",
        description = "Try each target and judge with one tiny request, and say how to mend what fails.")
@SuppressWarnings("NullAway.Init") // picocli fills the annotated fields.
public final class DoctorCommand implements Callable<Integer> {
    private static final DoctorFinding FORWARDED =
            new DoctorFinding(DoctorFinding.Level.WARN, "key", "not tried: forward_auth uses each caller's own key");

    private final ProcessEnvironment processEnvironment;
    private final List<Receipt> receipts = new ArrayList<>();
    private int failures;

    @Spec
    private CommandSpec spec;

    @Mixin
    private ConfigOption routes;

    public DoctorCommand(ProcessEnvironment processEnvironment) {
        this.processEnvironment = processEnvironment;
    }

    @Override
    public Integer call() {
        RoutesConfig config = routes.file(processEnvironment).load();
        config.warnings().forEach(warning -> out().println("warning: " + warning));
        out().println("Prices");
        report(Diagnosis.ofPrices(routes.prices(processEnvironment).catalogues(), LocalDate.now(ZoneOffset.UTC)));
        try (Prober prober = new Prober(config.secrets())) {
            config.targets().values().forEach(target -> examine(target, config, prober));
            config.routes().all().stream()
                    .filter(routeConfig -> !routeConfig.route().consulted().isEmpty())
                    .forEach(routeConfig -> examine(routeConfig, prober));
        }
        BigDecimal spent = receipts.stream().map(Receipt::knownCostUsd).reduce(BigDecimal.ZERO, BigDecimal::add);
        out().printf(
                        "%n%s These requests cost %s%s.%n",
                        failures == 0 ? "All is well." : "Failed checks: " + failures + ".",
                        receipts.stream().anyMatch(receipt -> receipt.costUsd() == null) ? "at least " : "",
                        TerminalText.dollars(spent));
        return failures == 0 ? 0 : 1;
    }

    private void examine(ModelTarget target, RoutesConfig config, Prober prober) {
        out().println(TerminalText.inert("Target " + target.name() + ": " + target.model() + " at " + target.vendor()));
        if (target.client().forwardAuth()) {
            report(FORWARDED);
            report(Diagnosis.price(target, List.of()));
            return;
        }
        List<RouteConfig> all = config.routes().all();
        boolean onlyJudges = all.stream()
                        .noneMatch(routeConfig -> routeConfig.answerers().contains(target))
                && all.stream()
                        .anyMatch(routeConfig -> routeConfig.route().consulted().contains(target));
        Prober.Trial trial = prober.ping(target, !onlyJudges);
        receipts.add(trial.receipt());
        Diagnosis.ofTarget(target, !onlyJudges, trial).forEach(this::report);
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
        Prober.Trial trial = prober.judge(routeConfig.route());
        receipts.add(trial.receipt());
        report(Diagnosis.ofJudge(trial));
    }

    private void report(DoctorFinding finding) {
        failures += finding.level() == DoctorFinding.Level.FAIL ? 1 : 0;
        out().println(TerminalText.inert(finding.line()));
    }

    private PrintWriter out() {
        return spec.commandLine().getOut();
    }
}
