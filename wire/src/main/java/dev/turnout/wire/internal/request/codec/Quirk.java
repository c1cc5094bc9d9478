package dev.turnout.wire.internal.request.codec;

import dev.turnout.wire.internal.model.ModelTable;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** A way in which a vendor departs from its format, or from other vendors of it. The table of models says whose each is. */
public enum Quirk {
    /** OpenAI itself: the {@code developer} role, item ids of its own pattern, narrow strict schemas, its own fields. */
    OPENAI,
    /** Refuses {@code max_tokens}. */
    MAX_COMPLETION_TOKENS,
    /** Refuses or ignores {@code max_completion_tokens}. */
    MAX_TOKENS_ONLY,
    /** Refuses sampling settings and stop sequences while it reasons. */
    OPENAI_REASONER,
    /** Takes the efforts {@code none} and {@code xhigh}, and not {@code minimal}. */
    WIDE_EFFORT,
    /** Takes the effort {@code max}. */
    MAX_EFFORT,
    /** Is sent no thinking setting for a delegated task's {@code reasoning_effort}. */
    NO_DELEGATED_EFFORT,
    /** Offers the {@code fast} service tier, whether or not its price is known. */
    FAST_TIER,
    /** The same for {@code ultrafast}. */
    ULTRAFAST_TIER,
    /** Writes and bills the whole reply even when its stream is disconnected. */
    BILLS_AFTER_DISCONNECT,
    /** Refuses tools in Chat unless the effort is {@code none}. */
    CHAT_TOOLS_WITHOUT_REASONING,
    /** Is known to take a reasoning setting. */
    REASONS,
    /** Thinks unless it is sent {@code thinking: disabled} in Chat, and cannot be forced to call a tool meanwhile. */
    THINKING_SWITCH,
    /** Takes its reasoning setting as OpenRouter's object. */
    REASONING_OBJECT,
    /** Takes a token budget for thinking in Gemini's format, and no level. */
    THINKING_BUDGET,
    /** Refuses {@code speed}. */
    NO_FAST_TIER,
    /** Refuses or ignores sampling settings. */
    NO_SAMPLING,
    /** Refuses a conversation that ends with its own message. */
    NO_PREFILL,
    /** Is known to take images. */
    IMAGES,
    NO_IMAGES,
    /** Caches a prompt only up to a block that is marked. */
    CACHE_MARKERS,
    /** Refuses any reasoning setting. */
    NO_REASONING,
    /** Refuses {@code reasoning_content} in the history. */
    NO_REASONING_CONTENT,
    /** Refuses a past answer without {@code reasoning_content}. */
    NEEDS_REASONING_CONTENT,
    /** Refuses a call of the current turn without a thought signature. */
    THOUGHT_SIGNATURES,
    /** Wants nine-character call ids and no user message after a tool's, and reasons in a content part. */
    MISTRAL,
    /** Refuses {@code stream_options}, and reports usage unasked. */
    NO_STREAM_OPTIONS,
    /** Refuses a second system message, or moves it to the front and so spoils the cache. */
    ONE_SYSTEM_MESSAGE,
    /** Has a JSON mode but no schema mode. */
    NO_JSON_SCHEMA,
    /** Takes {@code cache_control} in Chat messages. */
    CHAT_CACHE_MARKERS,
    /** Anthropic's models: they read the billing header, and refuse some schema keywords in strict mode. */
    CLAUDE,
    /** Stops at 4,096 or 8,192 output tokens. */
    SHORT_OUTPUT,
    /** Thinks only within {@code budget_tokens}; refuses adaptive thinking and an effort. */
    BUDGET_THINKING,
    /** Refuses the effort {@code xhigh}. */
    NO_XHIGH,
    /** Refuses {@code budget_tokens} and all sampling settings. */
    ADAPTIVE_ONLY,
    /** Refuses disabled thinking. */
    ALWAYS_THINKS,
    /** Refuses a {@code tool_choice} that forces a call. */
    NO_FORCED_TOOL,
    /** Takes a system message between a user's message and the assistant's. */
    MID_SYSTEM;

    private record Row(Pattern host, Pattern model, List<Quirk> quirks) {}

    private static final List<Row> TABLE =
            ModelTable.section("quirks").valueStream().map(Quirk::row).toList();

    /** Those of every row whose patterns match. That costs more than splicing a small request, so keep the result. */
    public static Set<Quirk> of(String host, String model) {
        return TABLE.stream()
                .filter(row -> row.host.matcher(host).find()
                        && row.model.matcher(model).find())
                .flatMap(row -> row.quirks.stream())
                .collect(Collectors.toUnmodifiableSet());
    }

    private static Row row(JsonNode row) {
        return new Row(
                Pattern.compile("(?i)(?:^|\\.)(?:" + row.path("host").asString(".*") + ")$"),
                ModelTable.modelPattern(row),
                row.required("quirks")
                        .valueStream()
                        .map(name -> valueOf(name.asString().toUpperCase(Locale.ROOT)))
                        .toList());
    }
}
