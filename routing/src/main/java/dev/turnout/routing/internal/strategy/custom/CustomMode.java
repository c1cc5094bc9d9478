package dev.turnout.routing.internal.strategy.custom;

import dev.turnout.routing.Router;
import dev.turnout.routing.Settings;
import dev.turnout.routing.State;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.judge.CustomJudge;
import dev.turnout.routing.internal.judge.JudgeInput;
import dev.turnout.routing.internal.judge.Trigger;
import dev.turnout.routing.internal.strategy.choice.ChoiceRouter;
import dev.turnout.routing.internal.strategy.choice.LastChoice;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** {@code mode = "custom"}. */
public final class CustomMode {
    private static final String JUDGE = "judge";
    private static final String ANY = "any";

    private CustomMode() {}

    public static Router read(Settings route) {
        return read(route, Trigger.read(route), JudgeInput.read(route), LastChoice.KEY);
    }

    /** The same keys as a policy for sub-agents, whose judge sees only their assignment. */
    public static Router readForSubagents(Settings table) {
        Trigger trigger = Trigger.read(table);
        if (trigger == Trigger.USER_TURN) {
            throw table.error("classify_trigger", "a sub-agent has no user: use \"new_session\" or \"every_request\"");
        }
        if (table.get("message_hash_fallback").flagOr(false)) {
            throw table.error("message_hash_fallback", "does not apply to sub-agents: remove it");
        }
        if (table.get("recent_turn_window").present()) {
            table.warn("recent_turn_window", "has no effect: the judge sees only a sub-agent's assignment");
        }
        return read(table, trigger, JudgeInput::assignment, LastChoice.DELEGATED_KEY);
    }

    private static Router read(Settings settings, Trigger trigger, JudgeInput evidence, State.Key<LastChoice> memory) {
        boolean grouped =
                settings.get("models").present() || !settings.get("targets").present();
        Target judge = grouped
                ? judge(settings.get("models").table())
                : settings.get("classifier_target").judge();
        Map<String, List<Target>> groups =
                grouped ? groups(settings.get("models").table()) : singles(settings.get("targets"));
        String fallback = settings.get("default_target").oneOf(groups.keySet().toArray(String[]::new));
        return new ChoiceRouter(
                new CustomJudge(settings, judge, evidence, groups.keySet()),
                trigger,
                new ChoiceRouter.Groups(groups, fallback, fallback),
                false,
                memory);
    }

    private static Target judge(Settings models) {
        List<Settings.Value> judges = nonEmpty(models.get(JUDGE));
        if (judges.size() > 1) {
            models.warn(JUDGE, "only the first judge is asked");
        }
        return judges.stream().map(Settings.Value::judge).toList().getFirst();
    }

    private static Map<String, List<Target>> groups(Settings models) {
        List<Target> any =
                nonEmpty(models.get(ANY)).stream().map(Settings.Value::target).toList();
        Map<String, List<Target>> groups = new LinkedHashMap<>();
        for (String name : models.keys()) {
            List<Settings.Value> members =
                    name.equals(JUDGE) ? List.of() : models.get(name).list();
            for (Settings.Value member : members) {
                if (!any.contains(member.target())) {
                    throw member.error("is not in models.any: add it there");
                }
            }
            if (!members.isEmpty()) {
                groups.put(name, ahead(members.stream().map(Settings.Value::target), any));
            }
        }
        return groups;
    }

    /** The older spelling, in which each target is a group of its own name. */
    private static Map<String, List<Target>> singles(Settings.Value value) {
        List<Target> all = value.list().stream().map(Settings.Value::target).toList();
        if (all.size() < 2 || Set.copyOf(all).size() < all.size()) {
            throw value.error("needs at least two targets, each listed once");
        }
        Map<String, List<Target>> groups = new LinkedHashMap<>();
        all.forEach(target -> groups.put(target.name(), ahead(Stream.of(target), all)));
        return groups;
    }

    private static List<Target> ahead(Stream<Target> first, List<Target> rest) {
        return Stream.concat(first, rest.stream()).distinct().toList();
    }

    private static List<Settings.Value> nonEmpty(Settings.Value value) {
        if (value.list().isEmpty()) {
            throw value.error("needs at least one target");
        }
        return value.list();
    }
}
