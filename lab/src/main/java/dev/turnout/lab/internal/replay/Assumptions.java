package dev.turnout.lab.internal.replay;

import dev.turnout.lab.internal.present.Figures;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.turn.Route;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What a reader must know to weigh the figures: every assumption that this replay made. */
record Assumptions(
        ReplayResults results,
        RecordingSummary survey,
        RecordedPrices prices,
        Route route,
        Map<String, Side> sides,
        List<RoutedRun> courses) {
    List<String> all() {
        List<String> notes = new ArrayList<>();
        onTasks(notes);
        onCosts(notes);
        if (results.notReplayed() == null) {
            onRoute(notes);
            onJudge(notes);
        }
        return notes;
    }

    private void onTasks(List<String> notes) {
        if (results.tasksLeftOut() > 0) {
            notes.add("Left out: " + Figures.count(results.tasksLeftOut(), "task") + " without "
                    + (survey.live()
                            ? "a live run."
                            : survey.scored() ? "a scored run by both models." : "a run by both models."));
        }
        if (survey.live()) {
            notes.add("Only the row \"recorded\" happened. The others assume that any model would have written the same"
                    + " replies, with the same tokens.");
        }
        if (results.recordedScore() != null) {
            notes.add("The recorded traffic scored " + ReplayFormat.points(results.recordedScore()) + " on the "
                    + Figures.count(results.scoredTasks(), "task") + " with a score attached.");
        }
        if (survey.scored()) {
            notes.add("The oracle takes the better run of each task, in hindsight. " + onMix());
        }
        if (survey.withoutReplies() > 0) {
            notes.add("No replies are recorded for " + Figures.count(survey.withoutReplies(), "task")
                    + ": there the route decides once, on the prompt, and an estimated cost counts the prompt alone.");
        }
    }

    private String onMix() {
        Policy mix = results.find(Policy.RANDOM).orElseThrow();
        Policy like = results.find(Policy.ROUTE)
                .or(() -> results.find(Policy.PERFECT_JUDGE))
                .or(() -> results.find(Policy.ORACLE))
                .orElseThrow();
        String start = "The random mix gives whole tasks to the strong model by lot, ";
        String whose = "the " + like.name().replace('_', ' ');
        BigDecimal own = mix.costUsdPerTask();
        BigDecimal wanted = like.costUsdPerTask();
        if (own == null || wanted == null) {
            return start + "as often as " + whose + " uses it, since costs are unknown.";
        }
        return ReplayFormat.dollars(own).equals(ReplayFormat.dollars(wanted))
                ? start + "at the cost of " + whose + ". Each gap to \"random\" is to a mix of that row's own cost."
                : start + "but no mix costs what " + whose + " does, so it is the nearer model alone.";
    }

    private void onCosts(List<String> notes) {
        if (results.allPolicies().anyMatch(Policy::costEstimated)) {
            notes.add("A cost marked ~ is an estimate, in whole or in part. Prices: " + price(Side.WEAK) + "; "
                    + price(Side.STRONG) + ".");
        }
        for (Side side : Side.values()) {
            if (results.alone(side).costUsdPerTask() == null) {
                notes.add("The cost of " + survey.model(side) + " is unknown: a run records none, and the model has no"
                        + " price. Pass --prices, or give it a target with a price.");
            }
        }
    }

    private String price(Side side) {
        String model = survey.model(side);
        return model
                + prices.find(model)
                        .map(found -> " from " + found.source())
                        .orElse(" has none, so its lost cache is charged at its first call's cost for each token");
    }

    private void onRoute(List<String> notes) {
        for (Target target : route.targets()) {
            Side side = sides.get(target.name());
            if (side != null && !target.model().equalsIgnoreCase(survey.model(side))) {
                notes.add(survey.model(side) + " plays the target " + target.name() + " (" + target.model() + ").");
            }
        }
        if (results.allPolicies()
                .anyMatch(policy -> policy.switchedTasks() > 0 && !policy.name().equals(Policy.RECORDED))) {
            notes.add(
                    survey.live()
                            ? "A model that takes over pays for the prompt cache that it lacks."
                            : "No recorded run changes model, so a switched task rests on an assumption: the new model carries"
                                    + " on at the same fraction of its own run and pays for the prompt cache that it lacks, and"
                                    + " the task scores as each model did, weighted by its share of the work. Hopeful bound: the"
                                    + " better of the two outcomes. Pessimistic bound: the worse, and the model that finishes"
                                    + " pays for its whole run.");
        }
        if (courses.stream().anyMatch(RoutedRun::edited)) {
            notes.add("The route adds to what models are sent. Recorded replies cannot react to that, so neither its"
                    + " effect nor its tokens are counted.");
        }
        if (route.backend().equals("prefill_router")) {
            notes.add("If this router was trained on any of these tasks, it has seen their outcomes and its score is"
                    + " too high. Replay tasks that were kept out of training.");
        }
        if (results.sweep() != null && survey.scored()) {
            notes.add(
                    "The best value of a sweep is partly the luckiest. Confirm it on other tasks before relying on it.");
        }
    }

    private void onJudge(List<String> notes) {
        boolean priced =
                route.consulted().stream().allMatch(judge -> judge.price().isPresent());
        if (results.judge().equals(ReplayResults.STAND_IN)) {
            notes.add("No judge was called. "
                    + (survey.scored()
                            ? "The perfect judge asks for the strong model, from the first turn, in just the tasks where that"
                                    + " scored higher. The random one does so in as many tasks, drawn by lot. "
                            : "The two bounds are a judge that always, and one that never, asks for the strong model. ")
                    + "Both are certain, so a threshold on their confidence barely moves them. "
                    + (priced
                            ? "Their tokens are estimated at the judge's price."
                            : "They are counted as free, which no real judge is."));
        }
        LiveJudges.Bill bill = results.judgeCalls();
        if (bill != null) {
            notes.add("The judge was called " + Figures.count(bill.calls(), "time") + " for "
                    + Figures.dollars(bill.spentUsd())
                    + ", and " + Figures.count(bill.cached(), "verdict")
                    + " came from the cache. The route's cost counts"
                    + " every verdict" + (priced ? "." : ", so give the judge a price if that is unknown."));
            int unusable =
                    courses.stream().mapToInt(RoutedRun::unusableVerdicts).sum();
            if (unusable > 0) {
                notes.add(Figures.count(unusable, "verdict")
                        + " could not be used. The route went on without, as it would live.");
            }
        }
    }
}
