package dev.turnout.routing;

import java.util.List;
import java.util.Map;

/** A multiple-choice question about some text, for a decision model. */
public record Question(String subject, String instructions, List<Choice> choices) {
    public Question {
        choices = List.copyOf(choices);
    }

    /** One option. */
    public record Choice(String id, String description) {}

    /** The chosen option's id, and each option's probability. */
    public record Answer(String choice, Map<String, Double> probabilities) {
        public Answer {
            probabilities = Map.copyOf(probabilities);
        }
    }
}
