package dev.turnout.routing.internal.judge;

import dev.turnout.routing.CallException;
import dev.turnout.routing.Question;
import dev.turnout.routing.Settings;
import dev.turnout.routing.Target;
import dev.turnout.routing.Turn;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Chooses the capable {@link Tier} when a decision model gives one option more than a cutoff. */
record DecisionJudge(
        Target target,
        JudgeInput evidence,
        String instructions,
        List<Question.Choice> choices,
        String watched,
        double cutoff)
        implements Classifier {
    private static final List<String> CHAT_JUDGE_KEYS =
            List.of("base_threshold", "threshold_step", "prompt", "max_output_tokens", "response_format_type");

    static DecisionJudge read(Settings settings, Target target) {
        for (String key : CHAT_JUDGE_KEYS) {
            if (settings.get(key).present()) {
                throw settings.error(key, "does not apply to a decision model: remove it, or the decision table");
            }
        }
        Settings table = settings.get("decision").table();
        List<Question.Choice> choices = choices(table.get("choices"));
        String[] ids = choices.stream().map(Question.Choice::id).toArray(String[]::new);
        Settings.Value watched = table.get("apply_cutoff_to");
        boolean implied = !watched.present() && List.of(ids).contains(Tier.CAPABLE.id());
        return new DecisionJudge(
                target,
                JudgeInput.read(settings),
                Prompts.orDefault(table.get("instructions"), DecisionJudge.class, "decision.md"),
                choices,
                implied ? Tier.CAPABLE.id() : watched.oneOf(ids),
                table.get("cutoff").numberOr(0.6, 0, 1));
    }

    private static List<Question.Choice> choices(Settings.Value value) {
        if (!value.present()) {
            return Stream.of(Tier.values())
                    .map(tier -> new Question.Choice(
                            tier.id(), Prompts.load(DecisionJudge.class, "decision-" + tier.id() + ".md")))
                    .toList();
        }
        List<Question.Choice> choices = value.list().stream()
                .map(Settings.Value::table)
                .map(table -> new Question.Choice(
                        table.get("id").name(), table.get("description").text()))
                .toList();
        if (choices.size() < 2
                || choices.stream().map(Question.Choice::id).distinct().count() < choices.size()) {
            throw value.error("needs at least two choices, each with an id of its own");
        }
        return choices;
    }

    @Override
    public Choice classify(Turn turn) throws JudgeException {
        String subject = evidence.from(turn.conversation().messages()).stream()
                .map(message -> "[" + message.role().name().toLowerCase(Locale.ROOT) + "] " + message.text())
                .collect(Collectors.joining("\n"));
        double probability;
        try {
            probability = turn.ask(target, new Question(subject, instructions, choices))
                    .probabilities()
                    .getOrDefault(watched, Double.NaN);
        } catch (CallException e) {
            throw JudgeException.failed(e);
        }
        if (!(probability >= 0 && probability <= 1)) {
            throw JudgeException.unusable("gives no probability for \"" + watched + "\"");
        }
        return new Choice(
                (probability > cutoff ? Tier.CAPABLE : Tier.EFFICIENT).id(),
                String.format(
                        Locale.ROOT,
                        "\"%s\" has probability %.2f and the cutoff is %.2f",
                        watched,
                        probability,
                        cutoff),
                Map.of("p_capable", probability));
    }
}
