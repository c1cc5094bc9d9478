package dev.turnout.testkit;

import static dev.turnout.testkit.Json.list;
import static dev.turnout.testkit.Json.string;
import static dev.turnout.testkit.Json.type;

import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What single models refuse, beyond the rules of their format. A model is known by its name. */
final class ModelRules {
    private record Rule(Pattern model, Predicate<JsonNode> broken, String message) {
        Rule(String model, Predicate<JsonNode> broken, String message) {
            this(Pattern.compile(model), broken, message);
        }
    }

    private static final List<Rule> RULES = List.of(
            new Rule(
                    "^deepseek-",
                    body -> body.has("tools")
                            && thinks(body)
                            && messages(body, "assistant").anyMatch(message -> !message.has("reasoning_content")),
                    "The `reasoning_content` in the thinking mode must be passed back to the API."),
            new Rule(
                    "^deepseek-",
                    body -> thinks(body)
                            && (body.path("tool_choice").isObject()
                                    || string(body, "tool_choice").equals("required")),
                    "Thinking mode does not support this tool_choice"),
            new Rule("^qwen3-coder", body -> !effort(body).matches("|none"), "this model does not support thinking"),
            new Rule(
                    "^claude-haiku-4",
                    body -> body.path("max_tokens").longValue(0) > 64_000,
                    "max_tokens is above 64000, which is the maximum allowed number of output tokens"),
            new Rule(
                    "^claude-haiku-4",
                    body -> string(body, "speed").equals("fast"),
                    "This model does not support the `speed` parameter."),
            new Rule(
                    "^claude-haiku-4",
                    body -> type(body.path("thinking")).equals("adaptive"),
                    "adaptive thinking is not supported on this model"),
            new Rule(
                    "^claude-haiku-4",
                    body -> body.path("output_config").has("effort"),
                    "This model does not support the effort parameter."),
            new Rule(
                    "^claude-opus-4-[6-9]",
                    body -> string(
                                    body.path("messages")
                                            .path(body.path("messages").size() - 1),
                                    "role")
                            .equals("assistant"),
                    "This model does not support assistant message prefill."),
            new Rule(
                    "^claude-opus-4-[7-9]",
                    body -> type(body.path("thinking")).equals("enabled"),
                    "\"thinking.type.enabled\" is not supported for this model."),
            new Rule(
                    "^gpt-6\\.2-sol",
                    body -> effort(body).equals("none"),
                    "Unsupported value: 'none' is not supported with this model."),
            new Rule(
                    "^gpt-5\\.[2-9]",
                    body -> effort(body).equals("minimal"),
                    "Unsupported value: 'minimal' is not supported with this model."),
            new Rule(
                    "^gemini-3",
                    ModelRules::lacksThoughtSignature,
                    "Function call is missing a thought_signature in functionCall parts."),
            new Rule(
                    "",
                    body -> messages(body, "user")
                            .flatMap(message -> list(message.path("content")).stream())
                            .anyMatch(block -> type(block).equals("tool_addition")),
                    "`tool_addition` blocks can only be in `system` messages"));

    private ModelRules() {}

    static void check(ReceivedRequest request) {
        for (Rule rule : RULES) {
            RuleViolation.unless(
                    !request.endpoint.generates()
                            || !rule.model.matcher(request.model()).find()
                            || !rule.broken.test(request.json()),
                    rule.message);
        }
    }

    /** The kind of object in {@code fields.properties} that lists the fields which this model's vendor adds to Chat. */
    static String vendorFields(String model) {
        return model.startsWith("deepseek-") ? "deepseek" : model.contains("/") ? "openrouter" : "";
    }

    private static boolean thinks(JsonNode body) {
        return !type(body.path("thinking")).equals("disabled");
    }

    private static String effort(JsonNode body) {
        return body.at("/reasoning/effort").stringValue(string(body, "reasoning_effort"));
    }

    /** Gemini checks the first call of each step since the user last spoke. */
    private static boolean lacksThoughtSignature(JsonNode body) {
        return list(body.path("messages")).reversed().stream()
                .takeWhile(message -> !string(message, "role").equals("user"))
                .anyMatch(message -> message.has("tool_calls")
                        && message.at("/tool_calls/0/extra_content/google/thought_signature")
                                .isMissingNode());
    }

    private static Stream<JsonNode> messages(JsonNode body, String role) {
        return list(body.path("messages")).stream()
                .filter(message -> string(message, "role").equals(role));
    }
}
