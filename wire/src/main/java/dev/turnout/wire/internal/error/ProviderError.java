package dev.turnout.wire.internal.error;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.Texts;
import dev.turnout.wire.internal.json.JsonFields;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * An error that a provider reported, as an HTTP status or inside a reply.
 *
 * @param status the HTTP status, or the one that an error inside a reply stands for
 * @param code the provider's code if that is a short identifier, else {@code upstream_error}
 */
public record ProviderError(Kind kind, int status, String code, String message) {
    public static final int MAX_MESSAGE_CHARS = 2000;
    private static final Pattern WAIT_PART = Pattern.compile("(\\d{1,6}(?:\\.\\d{1,12})?) ?(ms|m|h|s)");
    private static final Pattern WAIT =
            Pattern.compile("(?:[Tt]ry again|[Rr]etry) (?:in|after) ((?:" + WAIT_PART + "){1,3})");
    private static final int MAX_PARSED_BYTES = 1024 * 1024;

    /** What an error means for the next attempt. */
    public enum Kind {
        /** The conversation does not fit the model. */
        OVERFLOW,
        RATE_LIMIT,
        /** The account is empty. */
        OUT_OF_CREDIT,
        /** A cap or a plan's window that someone set is used up. */
        PLAN_LIMIT,
        /** A signature or encrypted reasoning was rejected. */
        BAD_SIGNATURE,
        UNAUTHORIZED,
        FORBIDDEN,
        NOT_FOUND,
        /** The provider timed out, failed or is overloaded. */
        SERVER,
        /** Any other refusal of the request. */
        REJECTED
    }

    /** Reads the body of an HTTP error, whatever it holds. */
    public static ProviderError parse(int status, byte[] body) {
        String text = new String(body, 0, Math.min(body.length, MAX_PARSED_BYTES), UTF_8);
        JsonNode json = Objects.requireNonNullElse(Json.parse(text.getBytes(UTF_8)), MissingNode.getInstance());
        return of(status, ErrorBody.of(json), text.isBlank() ? "The provider answered HTTP " + status : text);
    }

    public static ProviderError inReply(JsonNode json) {
        ErrorBody report = ErrorBody.of(json);
        // The rest of the event may be conversation text, so it cannot stand in for a missing message.
        return of(ErrorWordings.statusOf(report), report, "The provider reported an error without a message");
    }

    private static ProviderError of(int status, ErrorBody report, String otherwise) {
        String message = bounded(report.message().isBlank() ? otherwise : report.message());
        String code = JsonFields.isIdentifier(report.code()) ? report.code() : "upstream_error";
        Kind kind = ErrorWordings.kindOf(status, report.labels(), message);
        return new ProviderError(kind, kind == Kind.UNAUTHORIZED ? 401 : status, code, message);
    }

    /** The wait that the message names, as in "try again in 1m3.5s". */
    public Optional<Duration> retryAfter() {
        Matcher wait = WAIT.matcher(message);
        if (!wait.find()) {
            return Optional.empty();
        }
        double millis = WAIT_PART
                .matcher(wait.group(1))
                .results()
                .mapToDouble(part -> Double.parseDouble(part.group(1))
                        * switch (part.group(2)) {
                            case "ms" -> 1;
                            case "m" -> 60_000;
                            case "h" -> 3_600_000;
                            default -> 1000;
                        })
                .sum();
        return Optional.of(Duration.ofMillis((long) Math.ceil(millis)));
    }

    /** The size of the context, if the message names it. */
    public Optional<Integer> window() {
        return Optional.ofNullable(ContextOverflow.of(message).limit())
                .filter(digits -> digits.length() < 10)
                .map(Integer::valueOf);
    }

    static String bounded(String message) {
        return Texts.abbreviate(message.strip(), MAX_MESSAGE_CHARS);
    }
}
