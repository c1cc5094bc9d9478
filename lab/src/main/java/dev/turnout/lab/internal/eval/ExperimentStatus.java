package dev.turnout.lab.internal.eval;

import dev.turnout.engine.internal.config.Dollars;
import dev.turnout.lab.internal.present.Figures;
import dev.turnout.lab.internal.present.FindingBlock;
import dev.turnout.lab.internal.present.FindingTable;
import dev.turnout.wire.internal.Json;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * How far an experiment has come.
 *
 * @param spent in all its sittings, with the worst case of each call whose cost is unknown
 * @param stop why it ended early, if it did
 */
record ExperimentStatus(
        long wanted,
        long done,
        List<Loss> losses,
        BigDecimal spent,
        BigDecimal cap,
        @Nullable String stop,
        Path folder,
        List<Path> recordings) {
    private static final int LOSSES_SHOWN = 10;

    /** A run that does not count, and what its commands printed. */
    record Loss(
            String task,
            String arm,
            int round,
            String why,
            @Nullable Path log) {}

    boolean complete() {
        return done == wanted;
    }

    Optional<String> warning() {
        return complete()
                ? Optional.empty()
                : Optional.of("The experiment is unfinished, with %s of %s done. %s The same command goes on from here."
                        .formatted(
                                Figures.count(done),
                                Figures.count(wanted, "run"),
                                stop == null ? "Something other than the model spoiled the rest." : stop));
    }

    List<FindingBlock> blocks() {
        List<FindingBlock> blocks = new ArrayList<>();
        if (!losses.isEmpty()) {
            blocks.add(new FindingTable(
                    "Not counted"
                            + (losses.size() > LOSSES_SHOWN
                                    ? ": the first " + LOSSES_SHOWN + " of " + losses.size()
                                    : ""),
                    List.of(
                            FindingTable.words("task"),
                            FindingTable.words("arm"),
                            FindingTable.figures("run"),
                            FindingTable.words("why")),
                    losses.stream()
                            .limit(LOSSES_SHOWN)
                            .map(loss -> List.of(loss.task(), loss.arm(), String.valueOf(loss.round()), loss.why()))
                            .toList()));
            losses.stream()
                    .flatMap(loss -> Stream.ofNullable(loss.log()))
                    .findFirst()
                    .ifPresent(log -> blocks.add(new FindingBlock.Note("One such command's output is in " + log)));
        }
        blocks.add(new FindingBlock.Note(
                "Spent so far, with any unknown cost at its worst: %s. The cap is %s. The runs are in %s"
                        .formatted(Figures.dollars(spent), Dollars.exact(cap), folder)));
        return blocks;
    }

    ObjectNode json() {
        ObjectNode json = Json.object()
                .put("complete", complete())
                .put("stopped", stop)
                .put("runs_wanted", wanted)
                .put("runs_done", done)
                .put("spent_usd", spent.stripTrailingZeros())
                .put("max_usd", cap)
                .put("folder", folder.toString());
        ArrayNode files = json.putArray("recordings");
        recordings.forEach(file -> files.add(file.toString()));
        ArrayNode lost = json.putArray("not_counted");
        losses.forEach(loss -> lost.addObject()
                .put("task", loss.task())
                .put("arm", loss.arm())
                .put("run", loss.round())
                .put("why", loss.why())
                .put("log", Objects.toString(loss.log(), null)));
        return json;
    }
}
