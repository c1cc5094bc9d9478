package dev.turnout.prefill.internal.train;

import static dev.turnout.prefill.internal.train.MarkdownTable.code;
import static dev.turnout.prefill.internal.train.MarkdownTable.number;

import dev.turnout.prefill.internal.encoder.EncodingSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The model card: what cross-validation found, warnings first. */
final class ModelCard {
    /** The least that Switchyard's documentation advises. */
    private static final int ADVISED_TASKS = 3000;

    private final Dataset data;
    private final long seed;
    private final Optional<BaselineComparison> contest;
    private final Reliability reliability;
    private final Tradeoff tradeoff;

    ModelCard(Dataset data, HeldOut predictions, long seed) {
        this.data = data;
        this.seed = seed;
        this.contest = BaselineComparison.hold(data, predictions, seed);
        this.reliability = new Reliability(data, predictions.router());
        this.tradeoff = new Tradeoff(data, predictions.router());
    }

    List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        int fewest = IntStream.range(0, data.models().size())
                .map(model -> data.results(model).size())
                .min()
                .orElse(0);
        if (fewest < ADVISED_TASKS) {
            warnings.add("Too few data: a model has only " + fewest + " scored tasks, and " + ADVISED_TASKS
                    + " or more are advised.");
        }
        if (data.tasks().stream().allMatch(task -> task.results().size() < 2)) {
            warnings.add("No task has scores from two models, so nothing shows that routing helps, and the chances"
                    + " are biased unless tasks went to the models by lot. `turnout eval` gives each task to both.");
        } else if (contest.isEmpty()) {
            warnings.add(
                    "No model is ahead of another on the tasks that both attempted, so nothing shows that routing helps.");
        }
        rivals(lead -> lead.value() <= 0)
                .ifPresent(names -> warnings.add("This router is no better than " + names + "."));
        rivals(lead -> lead.value() > 0 && lead.low() <= 0)
                .ifPresent(names ->
                        warnings.add("This router may be no better than " + names + ": its lead is within chance."));
        tradeoff.warning().ifPresent(warnings::add);
        return warnings;
    }

    private Optional<String> rivals(Predicate<BaselineComparison.Estimate> lead) {
        return contest.map(held -> held.rivals().stream()
                        .filter(rival -> lead.test(rival.lead()))
                        .map(BaselineComparison.Rival::name)
                        .collect(Collectors.joining(" or ")))
                .filter(names -> !names.isEmpty());
    }

    String markdown(EncodingSpec encoder, boolean lexical) {
        List<String> parts = new ArrayList<>(List.of("# Model card"));
        warnings().forEach(warning -> parts.add("**Warning.** " + warning));
        parts.add("- Data: " + data.tasks().size() + " tasks, " + data.models().size() + " models"
                + (data.skipped() == 0
                        ? ""
                        : "; " + data.skipped() + " more left out for want of user text or of one model's score")
                + "\n- Encoder: " + code(encoder.describe())
                + (encoder instanceof EncodingSpec.Onnx ? ", layers " + encoder.layers() : "")
                + ", up to " + encoder.maxLength() + " tokens"
                + "\n- Lexical features: " + (lexical ? "used" : "not used; they showed no gain")
                + "\n- Method: five-fold cross-validation, seed " + seed
                + ". The figures hold for prompts like these.");
        parts.addAll(List.of(
                "## Against simpler rules",
                contest.map(ModelCard::ranking).orElse("APGR is undefined."),
                "## Cost against score",
                tradeoff.markdown(),
                "## Calibration",
                reliability.markdown()));
        return String.join("\n\n", parts) + "\n";
    }

    private static String ranking(BaselineComparison contest) {
        MarkdownTable grid = new MarkdownTable("Rule", "APGR", "95% interval", "Router's lead", "95% interval");
        grid.add("this router", number(contest.router().value()), interval(contest.router()), "", "");
        for (BaselineComparison.Rival rival : contest.rivals().reversed()) {
            grid.add(
                    rival.name(),
                    number(rival.apgr().value()),
                    interval(rival.apgr()),
                    number(rival.lead().value()),
                    interval(rival.lead()));
        }
        return "From " + code(contest.weak()) + " (0) to " + code(contest.strong()) + " (1), on " + contest.tasks()
                + " tasks.\nAPGR is the area under the curve of score against the share sent to the stronger one.\n\n"
                + grid;
    }

    private static String interval(BaselineComparison.Estimate estimate) {
        return number(estimate.low()) + " to " + number(estimate.high());
    }
}
