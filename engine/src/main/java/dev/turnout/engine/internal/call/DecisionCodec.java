package dev.turnout.engine.internal.call;

import dev.turnout.engine.internal.config.DecisionTarget;
import dev.turnout.routing.Question;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.Json;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The two APIs of decision models. */
final class DecisionCodec {
    private static final String QUESTION = "route";

    private DecisionCodec() {}

    static byte[] encode(DecisionTarget target, Question question) {
        ObjectNode body = Json.object().put("model", target.model());
        switch (target.client().api()) {
            case SYSTEM_ONE -> {
                ObjectNode criteria = body.put("state", question.subject())
                        .putObject("questions")
                        .putObject(QUESTION)
                        .put("type", "choice")
                        .put("instructions", question.instructions())
                        .putObject("criteria");
                question.choices().forEach(choice -> criteria.put(choice.id(), choice.description()));
            }
            case OPENAI_DECISIONS -> {
                ArrayNode choices = body.put("input", question.subject())
                        .putArray("questions")
                        .addObject()
                        .put("name", QUESTION)
                        .put("type", "choice")
                        .put("instructions", question.instructions())
                        .putArray("choices");
                question.choices()
                        .forEach(choice ->
                                choices.addObject().put("value", choice.id()).put("description", choice.description()));
            }
        }
        return Json.MAPPER.writeValueAsBytes(body);
    }

    /** The answer to our one question. Throws a {@code JacksonException} when it is missing or misshapen. */
    static Question.Answer decode(JsonNode body) {
        JsonNode answers = body.required("answers");
        JsonNode answer = answers.valueStream().findFirst().orElseGet(() -> answers.required(QUESTION));
        JsonNode listed = answer.required("probabilities");
        Map<String, Double> probabilities = new HashMap<>();
        if (listed.isArray()) {
            listed.forEach(entry -> probabilities.put(
                    entry.required("value").stringValue(),
                    entry.required("probability").doubleValue()));
        } else {
            listed.forEachEntry((option, probability) -> probabilities.put(option, probability.doubleValue()));
        }
        return new Question.Answer(answer.required("choice").stringValue(), probabilities);
    }

    static @Nullable Usage usage(JsonNode body) {
        JsonNode usage = body.path("usage");
        return usage.path("input_tokens").isIntegralNumber()
                ? Usage.of(
                        usage.path("input_tokens").longValue(),
                        usage.path("output_tokens").longValue(0))
                : null;
    }
}
