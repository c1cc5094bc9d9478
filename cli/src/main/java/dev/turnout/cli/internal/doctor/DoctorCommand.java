package dev.turnout.cli.internal.doctor;

import dev.turnout.cli.internal.common.ConfigOption;
import dev.turnout.cli.internal.common.Surroundings;
import dev.turnout.cli.internal.common.Text;
import dev.turnout.engine.internal.config.Config;
import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.engine.internal.config.Offering;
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
    private static final Finding FORWARDED =
            new Finding(Finding.Level.WARN, "key", "not tried: forward_auth uses each caller's own key");

    private final Surroundings surroundings;
    private final List<Receipt> receipts = new ArrayList<>();
    private int failures;

    @Spec
    private CommandSpec spec;

    @Mixin
    private ConfigOption routes;

    public DoctorCommand(Surroundings surroundings) {
        this.surroundings = surroundings;
    }

    @Override
    public Integer call() {
        Config config = routes.file(surroundings).load();
        config.warnings().forEach(warning -> out().println("warning: " + warning));
        out().println("Prices");
        report(Diagnosis.ofPrices(routes.prices(surroundings).catalogues(), LocalDate.now(ZoneOffset.UTC)));
        try (Prober prober = new Prober(config.secrets())) {
            config.targets().values().forEach(target -> examine(target, config, prober));
            config.routes().all().stream()
                    .filter(offering -> !offering.route().consulted().isEmpty())
                    .forEach(offering -> examine(offering, prober));
        }
        BigDecimal spent = receipts.stream().map(Receipt::knownCostUsd).reduce(BigDecimal.ZERO, BigDecimal::add);
        out().printf(
                        "%n%s These requests cost %s%s.%n",
                        failures == 0 ? "All is well." : "Failed checks: " + failures + ".",
                        receipts.stream().anyMatch(receipt -> receipt.costUsd() == null) ? "at least " : "",
                        Text.dollars(spent));
        return failures == 0 ? 0 : 1;
    }

    private void examine(ModelTarget target, Config config, Prober prober) {
        out().println(Text.inert("Target " + target.name() + ": " + target.model() + " at " + target.vendor()));
        if (target.client().forwardAuth()) {
            report(FORWARDED);
            report(Diagnosis.price(target, List.of()));
            return;
        }
        List<Offering> all = config.routes().all();
        boolean onlyJudges = all.stream()
                        .noneMatch(offering -> offering.answerers().contains(target))
                && all.stream()
                        .anyMatch(offering -> offering.route().consulted().contains(target));
        Prober.Trial trial = prober.ping(target, !onlyJudges);
        receipts.add(trial.receipt());
        Diagnosis.ofTarget(target, !onlyJudges, trial).forEach(this::report);
    }

    private void examine(Offering offering, Prober prober) {
        out().println(Text.inert(
                "Route " + offering.id() + ": judged by " + offering.route().consulted()));
        if (offering.route().consulted().stream()
                .anyMatch(judge ->
                        judge instanceof ModelTarget model && model.client().forwardAuth())) {
            report(FORWARDED);
            return;
        }
        Prober.Trial trial = prober.judge(offering.route());
        receipts.add(trial.receipt());
        report(Diagnosis.ofJudge(trial));
    }

    private void report(Finding finding) {
        failures += finding.level() == Finding.Level.FAIL ? 1 : 0;
        out().println(Text.inert(finding.line()));
    }

    private PrintWriter out() {
        return spec.commandLine().getOut();
    }
}
