package dev.turnout.lab.internal.replay;

import dev.turnout.lab.internal.present.PlainText;
import dev.turnout.routing.Call;
import dev.turnout.routing.CallException;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.Decision;
import dev.turnout.routing.Question;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.turn.Route;
import dev.turnout.wire.Conversation;
import dev.turnout.wire.Part;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Request;
import dev.turnout.wire.StopReason;
import java.time.Instant;
import java.time.InstantSource;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Takes one task through a route, turn by turn, with each model's replies from its own recorded run.
 *
 * <p>A recording holds no change of model, so a model that takes over carries on at the same fraction of its own run:
 * after 3 of the weak model's 12 calls, at the 3rd of the strong model's 8. The router is shown the run of the model
 * that answered last, up to that point, and never anything later. No score is within reach of this class.
 */
final class RouteSimulation implements OfflineHost.Models {
    /** A model's run, and how much of it has been paid for. */
    private static final class Lane {
        final Trajectory run;
        final BitSet paid = new BitSet();
        long promptSeen;

        Lane(Trajectory run) {
            this.run = run;
        }
    }

    private final Lane weak;
    private final Lane strong;
    private final Map<String, Side> sides;
    private final Judges judges;
    private final Map<RoutedRun.Choice, Double> turns = new LinkedHashMap<>();
    private long stepsDone;
    private long stepsInAll = 1;
    private boolean deciding;
    private boolean edited;
    private int unusableVerdicts;
    private ReplayCost answers = ReplayCost.ZERO;
    private ReplayCost judged = ReplayCost.ZERO;
    private ReplayCost lostCache = ReplayCost.ZERO;
    private @Nullable ConfigException stopped;

    /** @param sides which recorded model plays each target, by the target's name */
    RouteSimulation(Trajectory weak, Trajectory strong, Map<String, Side> sides, Judges judges) {
        this.weak = new Lane(weak);
        this.strong = new Lane(strong);
        this.sides = sides;
        this.judges = judges;
    }

    RoutedRun through(Route route, Instant now) {
        // The clock stands still, so every cache that a model has is warm.
        OfflineHost host = new OfflineHost(route, InstantSource.fixed(now));
        Set<Side> used = new HashSet<>();
        Side last = Side.WEAK;
        double strongShare = 0;
        while (stepsDone < stepsInAll) {
            last = turn(host, lane(last));
            used.add(last);
            double before = (double) stepsDone / stepsInAll;
            stepsDone = index(lane(last)) + 1L;
            stepsInAll = lane(last).run.steps().size();
            strongShare += last == Side.STRONG ? (double) stepsDone / stepsInAll - before : 0;
        }
        ReplayCost cost = answers.plus(judged).plus(lostCache);
        return used.size() == 1
                ? new RoutedRun(
                        Math.rint(strongShare),
                        false,
                        cost,
                        judged,
                        lostCache,
                        ReplayCost.ZERO,
                        turns,
                        unusableVerdicts,
                        edited)
                : new RoutedRun(
                        strongShare,
                        true,
                        cost.asEstimate(),
                        judged,
                        lostCache,
                        unpaid(lane(last)),
                        turns,
                        unusableVerdicts,
                        edited);
    }

    private Side turn(OfflineHost host, Lane shown) {
        Conversation history = shown.run.steps().get(index(shown)).history().get();
        if (history.messages().isEmpty()) {
            throw new UnsupportedReplayException("a task has no prompt to route by");
        }
        deciding = true;
        Receipt receipt;
        try {
            receipt = host.run("replay", Request.of(history), this);
        } catch (CallException e) {
            throw stopped != null ? stopped : new UnsupportedReplayException("a turn failed with " + e.summary());
        }
        if (stopped != null) {
            throw stopped;
        }
        Side served = side(String.valueOf(receipt.label()));
        String rule = null;
        for (Decision decision : receipt.decisions()) {
            String source = Objects.requireNonNullElse(decision.source(), "");
            unusableVerdicts += source.startsWith("judge_failed") ? 1 : 0;
            rule = source.isEmpty() || !decision.selectedModel().equals(receipt.label()) ? rule : source;
        }
        turns.merge(new RoutedRun.Choice(served.id(), rule), 1.0, Double::sum);
        return served;
    }

    @Override
    public void decided() {
        deciding = false;
    }

    @Override
    public Reply reply(Target target, Request request, Call.Purpose purpose) throws CallException {
        if (purpose == Call.Purpose.JUDGE) {
            try {
                return paid(judges.consult(target, request));
            } catch (CallException e) {
                throw noted(target, e);
            }
        }
        Lane lane = lane(side(target.name()));
        if (deciding && !lane.run.hasReplies()) {
            throw new UnsupportedReplayException("it reads the model's replies, and the recording holds only outcomes");
        }
        edited |= !request.edits().isEmpty();
        int index = index(lane);
        Trajectory.Step step = lane.run.steps().get(index);
        if (index > 0 && !lane.paid.get(index - 1)) {
            lostCache = lostCache.plus(lane.run.lostCache(index, lane.promptSeen));
        }
        answers = answers.plus(step.cost());
        lane.paid.set(index);
        lane.promptSeen = step.usage().prompt();
        boolean calls = !step.reply().parts(Part.ToolCall.class).isEmpty();
        return new Reply(step.reply(), calls ? StopReason.TOOL_CALLS : StopReason.END_TURN, step.usage());
    }

    @Override
    public Question.Answer ask(Target target, Question question) throws CallException {
        try {
            return paid(judges.ask(target, question));
        } catch (CallException e) {
            throw noted(target, e);
        }
    }

    private <T> T paid(Judges.Verdict<T> verdict) {
        judged = judged.plus(verdict.cost());
        return verdict.answer();
    }

    /** Routers survive a judge that is down, and the replay would then measure the outage. An overflow would recur. */
    private CallException noted(Target judge, CallException failure) {
        if (failure.kind() != CallException.Kind.OVERFLOW) {
            stopped = new ConfigException(PlainText.inert("the replay stopped at the judge " + judge.name() + ": "
                    + failure.getMessage() + ". Verdicts so far are cached, and are not paid for again."));
        }
        return failure;
    }

    private int index(Lane lane) {
        return (int) (stepsDone * lane.run.steps().size() / stepsInAll);
    }

    private static ReplayCost unpaid(Lane lane) {
        List<Trajectory.Step> steps = lane.run.steps();
        return ReplayCost.sum(IntStream.range(0, steps.size())
                .filter(index -> !lane.paid.get(index))
                .mapToObj(index -> steps.get(index).cost()));
    }

    private Lane lane(Side side) {
        return side == Side.WEAK ? weak : strong;
    }

    private Side side(String target) {
        Side side = sides.get(target);
        if (side == null) {
            throw new UnsupportedReplayException(
                    "it answers with " + target + ", which neither recorded model plays. Give that target"
                            + " the id of one, or call it weak or strong");
        }
        return side;
    }
}
