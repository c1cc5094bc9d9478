package dev.turnout.testkit;

import static dev.turnout.testkit.Json.string;

import java.util.List;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** The checks that Chat and Responses share. {@code place} is the path of the value in the request. */
final class OpenAiRules {
    private static final Pattern NAME = Pattern.compile("^[a-zA-Z0-9_-]+$");
    private static final int MAX_NAME = 64;

    private OpenAiRules() {}

    static void envelope(ReceivedRequest request) {
        String authorization = request.header("authorization");
        if (authorization == null || !authorization.startsWith("Bearer ")) {
            throw new RuleViolation(401, "Missing bearer or basic authentication in header", null);
        }
        RuleViolation.unless(!request.model().isEmpty(), "you must provide a model parameter");
        onlyKnown(request.json(), "", request.endpoint.name(), ModelRules.vendorFields(request.model()));
        JsonNode body = request.json();
        maxLength(string(body, "prompt_cache_key"), 64, "prompt_cache_key");
        maxLength(string(body, "safety_identifier"), 64, "safety_identifier");
        body.path("metadata").forEachEntry((key, value) -> maxLength(value.asString(""), 512, "metadata." + key));
    }

    static void onlyKnown(JsonNode object, String prefix, String... kinds) {
        Fields.unknown(object, kinds).ifPresent(name -> {
            throw new RuleViolation(400, "Unknown parameter: '" + prefix + name + "'.", "unknown_parameter");
        });
    }

    static void required(JsonNode object, String field, String prefix) {
        if (!object.hasNonNull(field)) {
            String message = "Missing required parameter: '" + prefix + field + "'.";
            throw new RuleViolation(400, message, "missing_required_parameter");
        }
    }

    static void requiredString(JsonNode object, String field, String prefix) {
        required(object, field, prefix);
        if (!object.path(field).isString()) {
            throw new RuleViolation(
                    400, "Invalid type for '" + prefix + field + "': expected a string.", "invalid_type");
        }
    }

    static void name(JsonNode object, String prefix) {
        identifier(object, "name", MAX_NAME, prefix);
        if (!NAME.matcher(string(object, "name")).matches()) {
            String why = "string does not match pattern. Expected a string that matches the pattern '" + NAME + "'.";
            throw invalid(prefix + "name", why, "invalid_value");
        }
    }

    static void identifier(JsonNode object, String field, int limit, String prefix) {
        requiredString(object, field, prefix);
        if (string(object, field).isEmpty()) {
            String why = "empty string. Expected a string with minimum length 1, but got an empty string instead.";
            throw invalid(prefix + field, why, "empty_string");
        }
        maxLength(string(object, field), limit, prefix + field);
    }

    static void maxLength(String value, int limit, String place) {
        if (value.length() > limit) {
            String why = "string too long. Expected a string with maximum length " + limit
                    + ", but got a string with length " + value.length() + " instead.";
            throw invalid(place, why, "string_above_max_length");
        }
    }

    static void size(JsonNode array, int least, int most, String place) {
        if (array.isArray() && array.size() < least) {
            String why = "empty array. Expected an array with minimum length 1, but got an empty array instead.";
            throw invalid(place, why, "empty_array");
        }
        if (array.isArray() && array.size() > most) {
            String why = "array too long. Expected an array with maximum length " + most
                    + ", but got an array with length " + array.size() + " instead.";
            throw invalid(place, why, "array_above_max_length");
        }
    }

    static void oneOf(String value, List<String> supported, String place) {
        if (!supported.contains(value)) {
            String message = "Invalid value: '" + value + "' at '" + place + "'. Supported values are: '"
                    + String.join("', '", supported) + "'.";
            throw new RuleViolation(400, message, "invalid_value");
        }
    }

    static void effort(JsonNode effort, String place) {
        if (effort.isString()) {
            oneOf(effort.stringValue(), List.of("none", "minimal", "low", "medium", "high", "xhigh", "max"), place);
        }
    }

    /** A function or a response format: under {@code strict}, every object is closed and requires all it has. */
    static void strictSchema(JsonNode owner, String schemaField) {
        if (owner.path("strict").booleanValue(false)) {
            closed(owner.path(schemaField), "Invalid schema for '" + string(owner, "name") + "': ");
        }
    }

    private static void closed(JsonNode schema, String prefix) {
        if (Json.type(schema).equals("object")) {
            RuleViolation.unless(
                    !schema.path("additionalProperties").booleanValue(true),
                    prefix + "'additionalProperties' is required to be supplied and to be false.");
            List<String> required = Json.list(schema.path("required")).stream()
                    .map(name -> name.asString(""))
                    .toList();
            RuleViolation.unless(
                    required.containsAll(schema.path("properties").propertyNames()),
                    prefix
                            + "'required' is required to be supplied and to be an array including every key in properties.");
        }
        for (String children : List.of("properties", "anyOf", "$defs")) {
            schema.path(children).forEach(child -> closed(child, prefix));
        }
        if (schema.has("items")) {
            closed(schema.path("items"), prefix);
        }
    }

    static RuleViolation invalid(String place, String why, String code) {
        return new RuleViolation(400, "Invalid '" + place + "': " + why, code);
    }
}
