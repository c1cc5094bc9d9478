package dev.turnout.lab.internal.replay;

import dev.turnout.lab.internal.present.Figures;
import dev.turnout.lab.internal.present.Finding;
import dev.turnout.lab.internal.present.FindingBlock;
import dev.turnout.lab.internal.present.ProgressMeter;
import dev.turnout.lab.internal.rank.Ranking;
import dev.turnout.lab.internal.rank.RunTable;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.price.PriceLookup;
import dev.turnout.routing.internal.recording.Recordings;
import dev.turnout.wire.internal.Json;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import tools.jackson.databind.node.ObjectNode;

/** {@code turnout replay --models}: the ranking of recorded runs. */
public final class RankingReplay {
    /** The loss of score that is worth a saving, as in {@code turnout eval}. */
    private static final double MARGIN = 0.05;

    private RankingReplay() {}

    /** Without names, it ranks every model of the recording. Either rate simulates the check. */
    public static Replay.Report run(LadderReplay.Order order, InstantSource clock, ProgressMeter progress) {
        Set<String> names = new LinkedHashSet<>(order.models());
        if (names.isEmpty()) {
            Recordings.read(
                    order.recording(),
                    task -> task.runs().stream()
                            .filter(run -> run.score() != null)
                            .forEach(run -> names.add(run.model())));
        }
        if (names.size() < 2) {
            throw new ConfigException("a ranking needs scored runs of two or more models; name them with --models");
        }
        LadderRuns recorded = LadderRuns.read(
                order.recording(),
                List.copyOf(names),
                new RecordedPrices(List.of(), PriceLookup.in(order.home()), order.prices(), clock.instant()),
                progress);
        boolean simulated = order.falseAccept() != null || order.falseReject() != null;
        Map<String, List<RunTable.Run>> runs = new LinkedHashMap<>();
        for (String model : recorded.models()) {
            int at = runs.size();
            runs.put(
                    model,
                    recorded.tasks().stream()
                            .map(task -> task.get(at))
                            .map(run -> new RunTable.Run(
                                    run.score(),
                                    Objects.requireNonNull(run.cost().usd()).doubleValue(),
                                    simulated
                                            ? Double.valueOf(run.score()
                                                            * (1 - Objects.requireNonNullElse(order.falseReject(), 0.0))
                                                    + (1 - run.score())
                                                            * Objects.requireNonNullElse(order.falseAccept(), 0.0))
                                            : run.checkPassed() == null
                                                    ? null
                                                    : Double.valueOf(run.checkPassed() ? 1 : 0)))
                            .toList());
        }
        Ranking ranking = new Ranking(
                new RunTable(runs, simulated),
                MARGIN,
                order.seed(),
                model -> "id = " + Json.MAPPER.writeValueAsString(model) + ", llm_client = \"YOUR CLIENT\"");
        List<FindingBlock> blocks = new ArrayList<>(ranking.blocks());
        if (recorded.leftOut() > 0) {
            blocks.add(new FindingBlock.Note("Left out, for lack of some model's score or cost: "
                    + Figures.count(recorded.leftOut(), "task") + ". --models names fewer models."));
        }
        ObjectNode json = ranking.json().put("tasks_left_out", recorded.leftOut());
        ranking.conclusion().forEach(json.putArray("conclusion")::add);
        return new Replay.Report(
                new Finding("Ranking: " + order.recording().getFileName(), blocks, ranking.conclusion()), json);
    }
}
