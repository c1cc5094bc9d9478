package dev.turnout.wire.internal.error;

import dev.turnout.wire.internal.json.JsonFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * The parts of a provider's error, wherever its JSON keeps them.
 *
 * @param labels every code and type that it gives, in lower case
 * @param status the HTTP status that it names, or 0
 */
record ErrorBody(String code, List<String> labels, int status, String message) {
    private static final Pattern ERROR_STATUS = Pattern.compile("[45]\\d\\d");

    static ErrorBody of(JsonNode json) {
        // Gemini wraps its error in a list, and FastAPI servers call theirs a detail.
        JsonNode outer = json.isArray() ? json.path(0) : json;
        JsonNode error = Stream.of(outer.path("error"), outer.path("detail"))
                .filter(JsonNode::isObject)
                .findFirst()
                .orElse(outer);
        List<String> labels = new ArrayList<>();
        int status = 0;
        for (JsonNode value : List.of(
                error.path("status_code"),
                error.path("code"),
                error.path("details").path("error_code"),
                error.path("metadata").path("error_type"),
                error.path("type"),
                error.path("status"),
                outer.path("code"),
                outer.path("status"))) {
            String label = value.isString() || value.isInt() ? value.asString() : "";
            if (status == 0 && ERROR_STATUS.matcher(label).matches()) {
                status = Integer.parseInt(label);
            } else if (JsonFields.isIdentifier(label)) {
                labels.add(label.toLowerCase(Locale.ROOT));
            }
        }
        String message = message(error);
        // Google names the cause, and the time to wait, among the details.
        for (JsonNode detail : JsonFields.objects(error, "details")) {
            labels.add(JsonFields.text(detail, "reason").toLowerCase(Locale.ROOT));
            message += detail.has("retryDelay") && !message.contains("retry in")
                    ? " Try again in " + JsonFields.text(detail, "retryDelay") + "."
                    : "";
        }
        String code = JsonFields.text(error, "code");
        return new ErrorBody(code.isEmpty() ? JsonFields.text(outer, "code") : code, labels, status, message);
    }

    private static String message(JsonNode error) {
        String message = error.isString()
                ? error.stringValue()
                : JsonFields.firstText(error, "message", "display_message", "error", "detail", "Message");
        // OpenRouter's own message only says that the vendor failed.
        String vendor = JsonFields.text(error.path("metadata"), "raw");
        return vendor.isEmpty() ? message : message + ": " + vendor;
    }
}
