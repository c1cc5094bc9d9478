package dev.turnout.routing.internal.judge;

import com.networknt.schema.SchemaException;
import dev.turnout.routing.Settings;
import dev.turnout.routing.Target;
import dev.turnout.routing.Turn;
import dev.turnout.wire.internal.Json;
import java.util.Map;
import java.util.Set;
import java.util.regex.PatternSyntaxException;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;

/** Chooses the class that a verdict names, under the user's own prompt and schema. */
public final class CustomJudge implements Classifier {
    private final Judge judge;
    private final VerdictSchema schema;
    private final JsonPointer selector;
    private final JudgeInput evidence;
    private final Set<String> classes;

    public CustomJudge(Settings settings, Target target, JudgeInput evidence, Set<String> classes) {
        Settings.Value schemaText = settings.get("response_schema");
        this.schema = schema(schemaText);
        this.judge = Judge.read(
                settings,
                target,
                new Judge.Brief(settings.get("prompt").text(), "switchyard_classifier_response", schemaText.text()));
        this.selector = selector(settings.get("policy").table());
        this.evidence = evidence;
        this.classes = Set.copyOf(classes);
    }

    private static VerdictSchema schema(Settings.Value value) {
        try {
            JsonNode schema = Json.MAPPER.readTree(value.text());
            if (!schema.isObject() || schema.has("json_schema") || schema.has("schema")) {
                throw value.error("must hold the JSON Schema object itself, with no wrapper around it");
            }
            return VerdictSchema.of(value.text());
        } catch (JacksonException e) {
            throw value.error("must be a string that holds JSON: " + e.getOriginalMessage());
        } catch (SchemaException | PatternSyntaxException e) {
            throw value.error("must be a valid JSON Schema that refers only to itself: " + e.getMessage());
        }
    }

    private static JsonPointer selector(Settings policy) {
        policy.get("type").oneOf("target_selector");
        Settings.Value selector = policy.get("selector");
        if (!selector.text().startsWith("/")) {
            throw selector.error("must be a JSON Pointer to a field of the verdict, such as \"/target\"");
        }
        return JsonPointer.compile(selector.text());
    }

    @Override
    public Choice classify(Turn turn) throws JudgeException {
        JsonNode verdict = schema.check(
                judge.consult(turn, evidence.from(turn.conversation().messages())));
        String chosen = verdict.at(selector).stringValue("");
        if (!classes.contains(chosen)) {
            throw JudgeException.unusable("names none of the route's choices at " + selector);
        }
        return new Choice(chosen, "the judge chose " + chosen, Map.of());
    }
}
