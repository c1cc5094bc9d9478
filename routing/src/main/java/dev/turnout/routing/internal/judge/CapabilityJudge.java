package dev.turnout.routing.internal.judge;

import dev.turnout.routing.Settings;
import dev.turnout.routing.Target;
import dev.turnout.routing.Turn;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Chooses the efficient {@link Tier} when a judge gives it a good enough chance to finish the task. */
public final class CapabilityJudge implements Classifier {
    private static final double EPSILON = 1e-9;

    /** How far a task lies from the kinds that the efficient model handles, and the rules that place it there. */
    private enum Boundary {
        SUPPORTED(0, "SUP-[1-5]"),
        UNCERTAIN(1, "UNC-[12]"),
        UNMATCHED(1, "none"),
        UNSUPPORTED(2, "LIM-[12]");

        private final int steps;
        private final Pattern rules;

        Boundary(int steps, String rules) {
            this.steps = steps;
            this.rules = Pattern.compile(rules);
        }

        String id() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private final Judge judge;
    private final VerdictSchema schema;
    private final JudgeInput evidence;
    private final double base;
    private final double step;

    private CapabilityJudge(Settings settings, Target target) {
        Judge.Brief brief = new Judge.Brief(
                Prompts.orDefault(settings.get("prompt"), CapabilityJudge.class, "capability.md"),
                "CapabilityClassifierDecision",
                Prompts.load(CapabilityJudge.class, "capability.schema.json"));
        judge = Judge.read(settings, target, brief);
        schema = VerdictSchema.of(brief.schema());
        evidence = JudgeInput.read(settings);
        base = settings.get("base_threshold").number(0, 1);
        step = settings.get("threshold_step").numberOr(0, 0, 1);
        if (base + Boundary.UNSUPPORTED.steps * step > 1 + EPSILON) {
            throw settings.error("threshold_step", "base_threshold plus twice this exceeds 1: lower one of them");
        }
    }

    /** Reads the judge that a key names: a decision model when the table has {@code decision}, else a chat model. */
    public static Classifier read(Settings settings, String targetKey) {
        return settings.get("decision").present()
                ? DecisionJudge.read(settings, settings.get(targetKey).decisionTarget())
                : new CapabilityJudge(settings, settings.get(targetKey).judge());
    }

    @Override
    public Choice classify(Turn turn) throws JudgeException {
        JsonNode verdict = schema.check(
                judge.consult(turn, evidence.from(turn.conversation().messages())));
        Boundary boundary = Boundary.valueOf(
                verdict.path("capability_boundary").stringValue().toUpperCase(Locale.ROOT));
        String crux = verdict.path("crux").stringValue();
        if (crux.isBlank()) {
            throw JudgeException.unusable("names no crux");
        }
        if (!boundary.rules.matcher(verdict.path("primary_rule").stringValue()).matches()) {
            throw JudgeException.unusable("names a rule and a boundary that disagree");
        }
        // The range is not in the schema, since not every provider's strict mode takes numeric limits.
        double chance = verdict.path("p_solve").doubleValue(Double.NaN);
        if (!(chance >= 0 && chance <= 1)) {
            throw JudgeException.unusable("has a p_solve outside 0 to 1");
        }
        double needed = base + boundary.steps * step;
        Tier tier = chance + EPSILON >= needed ? Tier.EFFICIENT : Tier.CAPABLE;
        String reason = String.format(
                Locale.ROOT,
                "the cheap model's chance is %.2f and %.2f is needed (%s): %s",
                chance,
                needed,
                boundary.id(),
                Excerpt.reason(crux));
        return new Choice(tier.id(), reason, Map.of("p_solve", chance));
    }
}
