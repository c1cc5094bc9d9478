package dev.turnout.wire.internal.error;

import dev.turnout.wire.internal.error.ProviderError.Kind;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** What providers' codes and words mean. They share no vocabulary, and a status alone often misleads. */
final class ErrorWordings {
    /** A kind of error, the statuses that it comes with, and the labels or phrases that show it. */
    private record Rule(Kind kind, Set<Integer> statuses, Set<String> labels, List<String> phrases) {
        boolean matches(int status, List<String> given, String words) {
            return given.stream().anyMatch(labels::contains)
                    || (statuses.contains(status) && phrases.stream().anyMatch(words::contains));
        }
    }

    /** The first rule that matches decides. */
    private static final List<Rule> RULES = List.of(
            // Gemini and xAI refuse a bad key with 400.
            new Rule(
                    Kind.UNAUTHORIZED,
                    Set.of(400),
                    Set.of("api_key_invalid", "api_key_expired"),
                    List.of("api key not valid", "api key expired", "incorrect api key")),
            new Rule(
                    Kind.PLAN_LIMIT,
                    Set.of(400, 402, 403, 429),
                    Set.of(
                            "usage_window_and_credits_exhausted",
                            "usage_limit_reached",
                            "usage_not_included",
                            "billing_hard_limit_reached",
                            "budget_exceeded",
                            "enforced_spend_limit_reached",
                            "organization_spend_limit_exceeded",
                            "project_spend_limit_exceeded",
                            "organization_usage_limit_exceeded"),
                    List.of(
                            "usage limit",
                            "spend limit",
                            "spending limit",
                            "spend cap",
                            "spending cap",
                            "monthly limit",
                            "monthly cap",
                            "monthly quota",
                            "monthly budget",
                            "weekly limit",
                            "5-hour limit",
                            "usage window",
                            "plan limit",
                            "plan's limit",
                            "key limit exceeded",
                            "budget has been exceeded")),
            // Gemini words its per-minute limit as OpenAI words an empty account.
            new Rule(
                    Kind.RATE_LIMIT,
                    Set.of(400, 413, 429),
                    Set.of("resource_exhausted"),
                    List.of("tokens per min", "requests per min", "too many tokens, please wait")),
            new Rule(
                    Kind.OUT_OF_CREDIT,
                    Set.of(400, 403, 429),
                    Set.of(
                            "insufficient_quota",
                            "billing_error",
                            "billing_not_active",
                            "credit_balance_exhausted",
                            "insufficient_credits",
                            "exceeded_current_quota_error"),
                    List.of(
                            "credit balance is too low",
                            "insufficient balance",
                            "insufficient credits",
                            "out of credits",
                            "exceeded your current quota")),
            new Rule(
                    Kind.BAD_SIGNATURE,
                    Set.of(400, 422),
                    Set.of("invalid_encrypted_content", "thinking_signature_invalid"),
                    List.of(
                            "signature in thinking",
                            "data in redacted_thinking",
                            "thinking.signature",
                            "blocks in the latest assistant message cannot be modified",
                            "encrypted content",
                            "thought signature",
                            "thought_signature",
                            "bound to a different conversation")),
            // An older vLLM subtracts the prompt from the window, and then refuses the result as a limit.
            new Rule(Kind.OVERFLOW, Set.of(400), Set.of(), List.of("max_tokens must be at least 1, got -")),
            // A refused output limit or an over-long field is worded much like an overflow, but compacting cures
            // neither.
            new Rule(
                    Kind.REJECTED,
                    Set.of(400, 422),
                    Set.of("string_above_max_length"),
                    List.of(
                            "maximum allowed number of output tokens",
                            "max_tokens is too large",
                            "max_tokens must be",
                            "range of max_tokens")),
            new Rule(
                    Kind.OVERFLOW,
                    Set.of(400, 413, 422, 500, 502),
                    Set.of("context_length_exceeded", "exceed_context_size_error", "model_context_window_exceeded"),
                    List.of(
                            "context_length_exceeded",
                            "prompt is too long",
                            "prompt too long",
                            "input is too long",
                            "context length",
                            "maximum prompt length",
                            "maximum model length",
                            "maximum number of tokens",
                            "context window",
                            "exceed context limit",
                            "context size",
                            "maximum allowed length",
                            "inputs must have less than",
                            "max_model_len",
                            "maximum allowed input length",
                            "inputs tokens + max_new_tokens must be",
                            "exceeded model token limit",
                            "range of input length",
                            "reduce the length of the messages",
                            "reduce the length of the input")));

    /** The status that an error inside a reply stands for, when it names none. */
    private static final Map<String, Integer> STATUS_OF_LABEL = Map.ofEntries(
            Map.entry("invalid_request_error", 400),
            Map.entry("invalid_prompt", 400),
            Map.entry("invalid_argument", 400),
            Map.entry("content_filter", 400),
            Map.entry("content_policy_violation", 400),
            Map.entry("cyber_policy", 400),
            Map.entry("bio_policy", 400),
            Map.entry("authentication_error", 401),
            Map.entry("invalid_api_key", 401),
            Map.entry("billing_error", 402),
            Map.entry("usage_window_and_credits_exhausted", 402),
            Map.entry("permission_error", 403),
            Map.entry("not_found_error", 404),
            Map.entry("model_not_found", 404),
            Map.entry("request_too_large", 413),
            Map.entry("rate_limit_error", 429),
            Map.entry("rate_limit_exceeded", 429),
            Map.entry("too_many_requests", 429),
            Map.entry("api_error", 500),
            Map.entry("server_error", 500),
            Map.entry("server_is_overloaded", 503),
            Map.entry("slow_down", 503),
            Map.entry("insufficient_system_resource", 503),
            Map.entry("timeout_error", 504),
            Map.entry("overloaded_error", 529),
            Map.entry("validationexception", 400),
            Map.entry("throttlingexception", 429),
            Map.entry("serviceunavailableexception", 503));

    /** Validation errors go on to quote the request, whose words say nothing about the error. */
    private static final Pattern ECHO = Pattern.compile("['\"]input['\"]:|input_value=");

    private ErrorWordings() {}

    static Kind kindOf(int status, List<String> labels, String message) {
        String words = ECHO.split(message, 2)[0].toLowerCase(Locale.ROOT).replace("`", "");
        for (Rule rule : RULES) {
            if (rule.matches(status, labels, words)) {
                return rule.kind();
            }
        }
        return switch (status) {
            case 401 -> Kind.UNAUTHORIZED;
            case 402 -> Kind.OUT_OF_CREDIT;
            case 403 -> Kind.FORBIDDEN;
            case 404 -> Kind.NOT_FOUND;
            case 408 -> Kind.SERVER;
            case 429 -> Kind.RATE_LIMIT;
            default -> status >= 500 ? Kind.SERVER : Kind.REJECTED;
        };
    }

    static int statusOf(ErrorBody report) {
        if (report.status() != 0) {
            return report.status();
        }
        for (String label : report.labels()) {
            Integer status = STATUS_OF_LABEL.get(label);
            if (status != null) {
                return status;
            }
            if (label.contains("image")) { // Responses has a dozen codes for an image that it cannot use.

                return 400;
            }
        }
        return switch (kindOf(400, report.labels(), ProviderError.bounded(report.message()))) {
            case OVERFLOW, BAD_SIGNATURE -> 400;
            case RATE_LIMIT, OUT_OF_CREDIT, PLAN_LIMIT -> 429;
            case UNAUTHORIZED, FORBIDDEN, NOT_FOUND, SERVER, REJECTED -> 502;
        };
    }
}
