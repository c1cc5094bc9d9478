package dev.turnout.routing.internal.config;

import dev.turnout.routing.Settings;
import dev.turnout.routing.Target;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The targets that one route may name, and which of them it did. */
public final class TargetReferences {
    private final Map<String, ? extends Target> targets;
    private final Map<String, ? extends Target> decisionTargets;
    private final Set<Target> answering = new LinkedHashSet<>();
    private final Set<Target> consulted = new LinkedHashSet<>();

    public TargetReferences(Map<String, ? extends Target> targets, Map<String, ? extends Target> decisionTargets) {
        this.targets = targets;
        this.decisionTargets = decisionTargets;
    }

    /** The targets that may answer, in the order that they were first named. */
    public List<Target> answering() {
        return List.copyOf(answering);
    }

    /** The judges and decision targets. */
    public List<Target> consulted() {
        return List.copyOf(consulted);
    }

    Target answer(Settings.Value name) {
        return resolve(name, "target", targets, answering);
    }

    Target judge(Settings.Value name) {
        return resolve(name, "target", targets, consulted);
    }

    Target decision(Settings.Value name) {
        return resolve(name, "decision target", decisionTargets, consulted);
    }

    private static Target resolve(
            Settings.Value value, String kind, Map<String, ? extends Target> known, Set<Target> used) {
        String name = value.name();
        Target target = known.get(name);
        if (target == null) {
            throw value.error("unknown " + kind + " `" + name + "`; " + Suggestions.remedy(name, known.keySet()));
        }
        used.add(target);
        return target;
    }
}
