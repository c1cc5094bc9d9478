package dev.turnout.routing.internal.strategy.stage;

import dev.turnout.routing.CallException;
import dev.turnout.routing.Decision;
import dev.turnout.routing.Outcome;
import dev.turnout.routing.Router;
import dev.turnout.routing.State;
import dev.turnout.routing.Target;
import dev.turnout.routing.Turn;
import dev.turnout.routing.internal.judge.Classifier;
import dev.turnout.routing.internal.judge.JudgeException;
import dev.turnout.routing.internal.judge.Tier;
import dev.turnout.routing.internal.signals.Compaction;
import dev.turnout.routing.internal.signals.Signals;
import dev.turnout.wire.Edit;
import dev.turnout.wire.Message;
import dev.turnout.wire.internal.request.TokenEstimate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Picks a tier from the latest tool calls and results: the first rule that applies decides. */
public final class StageRouter implements Router {
    private enum Rule {
        SIZE("override"),
        CAPABLE_HOLD("capable_hold"),
        EFFICIENT_HOLD("efficient_hold"),
        OVERRIDE("override"),
        DIMENSIONS("dimensions"),
        CLASSIFIER("llm-classifier"),
        FALL_OPEN("fall_open"),
        CACHE_KEPT("cache_kept");

        private final String source;

        Rule(String source) {
            this.source = source;
        }

        boolean held() {
            return this == CAPABLE_HOLD || this == EFFICIENT_HOLD;
        }

        boolean signalled() {
            return this == OVERRIDE || this == DIMENSIONS;
        }
    }

    private record Pick(Tier tier, Rule rule, String reason) {}

    private final StageConfig config;

    StageRouter(StageConfig config) {
        this.config = config;
    }

    @Override
    public Outcome route(Turn turn) throws CallException {
        return route(turn, turn.conversation().messages());
    }

    /** Routes by the signals in these messages, which end the conversation. */
    public Outcome route(Turn turn, List<Message> recent) throws CallException {
        Signals signals = Signals.of(recent, config.window(), config.tools());
        State<TierHold> state = turn.state(TierHold.KEY);
        TierHold hold = state.get();
        Pick pick = weighCache(turn, pick(turn, signals, hold));
        if (!after(hold, pick).equals(hold)) {
            state.update(now -> after(now, pick));
        }
        return new Outcome.Send(
                List.of(target(pick.tier()), target(pick.tier().other())),
                edits(pick),
                new Decision(target(pick.tier()).name(), pick.reason(), pick.rule().source, scores(signals)));
    }

    /** Ends the session's hold, and forgets which tier it was on. */
    public static void restart(Turn turn) {
        turn.state(TierHold.KEY).update(hold -> TierHold.NONE);
    }

    public Target target(Tier tier) {
        return config.side(tier).target();
    }

    private Pick pick(Turn turn, Signals signals, TierHold hold) throws CallException {
        Optional<Pick> decided = bySize(turn)
                .or(() -> byHold(hold, signals))
                .or(() -> byOverride(turn, signals))
                .or(() -> byScore(signals));
        if (decided.isPresent()) {
            return decided.get();
        }
        return byJudge(turn)
                .orElseGet(() -> new Pick(
                        config.picker(),
                        Rule.FALL_OPEN,
                        "nothing decisive (" + signals.describe() + "): "
                                + config.picker().id() + " by default"));
    }

    private Optional<Pick> bySize(Turn turn) {
        long limit = config.capableAboveTokens();
        long tokens = limit == Long.MAX_VALUE ? 0 : TokenEstimate.of(turn.conversation());
        return tokens > limit
                ? Optional.of(new Pick(Tier.CAPABLE, Rule.SIZE, "about " + tokens + " tokens, above " + limit))
                : Optional.empty();
    }

    private Optional<Pick> byHold(TierHold hold, Signals signals) {
        Tier tier = hold.tier();
        if (tier == null || hold.turns() == 0 || (!config.holdsOnChange() && signals.testsPassed())) {
            return Optional.empty();
        }
        return Optional.of(new Pick(
                tier,
                tier == Tier.CAPABLE ? Rule.CAPABLE_HOLD : Rule.EFFICIENT_HOLD,
                "held on the " + tier.id() + " tier"
                        + (hold.turns() == TierHold.PERMANENT ? "" : ", " + (hold.turns() - 1) + " more after this")));
    }

    private Optional<Pick> byOverride(Turn turn, Signals signals) {
        String reason = null;
        if (signals.critical()) {
            reason = "a critical failure (" + signals.describe() + ")";
        } else if (signals.repeatedFailure()) {
            reason = "the same failure twice (" + signals.describe() + ")";
        } else if (config.compactionOverride()
                && Compaction.opens(turn.conversation().messages())) {
            reason = "the client has compacted the history";
        }
        return Optional.ofNullable(reason).map(given -> new Pick(Tier.CAPABLE, Rule.OVERRIDE, given));
    }

    private Optional<Pick> byScore(Signals signals) {
        double score = signals.score();
        return Math.abs(score) > config.threshold()
                ? Optional.of(new Pick(score > 0 ? Tier.CAPABLE : Tier.EFFICIENT, Rule.DIMENSIONS, signals.describe()))
                : Optional.empty();
    }

    private Optional<Pick> byJudge(Turn turn) throws CallException {
        StageConfig.Tiebreak tiebreak = config.tiebreak();
        if (tiebreak == null || turn.maintenance()) {
            return Optional.empty();
        }
        try {
            Classifier.Choice choice = tiebreak.classifier().classify(turn);
            return Optional.of(new Pick(Tier.of(choice.id()), Rule.CLASSIFIER, choice.reason()));
        } catch (JudgeException none) {
            none.rethrowUnless(tiebreak.failOpen());
            turn.note(none.survived(target(config.picker()), "the default tier answers"));
            return Optional.empty();
        }
    }

    private Pick weighCache(Turn turn, Pick pick) {
        if (pick.tier() == Tier.CAPABLE || pick.rule().held()) {
            return pick;
        }
        Optional<Decision> objection = config.stepDown().objection(turn);
        if (objection.isEmpty()) {
            return pick;
        }
        turn.note(Decision.of(target(pick.tier()), pick.reason()));
        return new Pick(Tier.CAPABLE, Rule.CACHE_KEPT, objection.get().reasoning());
    }

    private TierHold after(TierHold hold, Pick pick) {
        if (pick.rule().held()) {
            return hold.used();
        }
        int turns = config.side(pick.tier()).holdTurns();
        boolean changed = pick.tier() != Objects.requireNonNullElse(hold.tier(), config.picker());
        boolean trouble = pick.tier() == Tier.CAPABLE && pick.rule().signalled() && turns != TierHold.PERMANENT;
        if (trouble || (changed && config.holdsOnChange())) {
            return new TierHold(pick.tier(), turns);
        }
        return changed || hold.turns() != 0 ? new TierHold(pick.tier(), 0) : hold;
    }

    private List<Edit> edits(Pick pick) {
        StageConfig.Side side = config.side(pick.tier());
        List<Edit> edits = new ArrayList<>();
        if (side.prompt() != null) {
            edits.add(new Edit.PrependInstructions(side.prompt()));
        }
        boolean repeated = pick.rule() == Rule.CAPABLE_HOLD && config.noteWhileHeld();
        if (side.note() != null && (pick.rule().signalled() || repeated)) {
            edits.add(new Edit.AppendNote(side.note()));
        }
        return edits;
    }

    private static Map<String, Double> scores(Signals signals) {
        double score = signals.score();
        Map<String, Double> scores = new LinkedHashMap<>();
        scores.put("score", score);
        scores.put("probability", (score + 1) / 2);
        scores.put("confidence", Math.abs(score));
        scores.put("severity", signals.severity());
        scores.put("spinning", signals.spinning() ? 1.0 : 0.0);
        scores.put("exploring", signals.exploring() ? 1.0 : 0.0);
        scores.put("production_intensity", signals.production());
        return scores;
    }
}
