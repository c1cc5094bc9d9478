package dev.turnout.routing.internal.judge;

import dev.turnout.routing.Decision;
import dev.turnout.routing.Target;
import dev.turnout.routing.Turn;
import java.util.Map;

/** Sorts a request into one of a few named classes before anything has answered it. */
public interface Classifier {
    Choice classify(Turn turn) throws JudgeException;

    /** The class, why, and the numbers behind it. */
    record Choice(String id, String reason, Map<String, Double> scores) {
        public Decision decision(Target target) {
            return new Decision(target.name(), reason, "llm-classifier", scores);
        }
    }
}
