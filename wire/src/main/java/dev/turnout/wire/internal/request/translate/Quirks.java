package dev.turnout.wire.internal.request.translate;

import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** The one table of which hosts and models have which quirks. A model is known by its id behind any host. */
public final class Quirks {
    private record Row(boolean byHost, Pattern pattern, Set<Quirk> quirks) {}

    private static final String CLAUDE = "claude-(?:[a-z]+-)?";
    private static final String NO_DIGIT = "(?!\\d)";

    private static final List<Row> TABLE = List.of(
            host(
                    "openai\\.com|openai\\.azure\\.com",
                    Quirk.OPENAI,
                    Quirk.MAX_COMPLETION_TOKENS,
                    Quirk.NO_REASONING_CONTENT),
            model("gpt-\\d|chatgpt-|o[134](?:-|$)|codex-", Quirk.OPENAI, Quirk.NO_REASONING_CONTENT),
            model("gpt-[5-9]|o[134](?:-|$)|codex-", Quirk.OPENAI_REASONER, Quirk.MAX_COMPLETION_TOKENS),
            model("gpt-(?:5\\.[2-9]|[6-9])", Quirk.WIDE_EFFORT),
            // A prefixed id belongs to a reseller, which calls the Responses endpoint itself.
            model("(?<!/)gpt-(?:5\\.[4-9]|[6-9])", Quirk.CHAT_TOOLS_WITHOUT_REASONING),
            model("gpt-[34]|chatgpt-|claude-3-(?:5|haiku|opus)", Quirk.NO_REASONING),
            host("groq\\.com|cerebras\\.ai", Quirk.NO_REASONING_CONTENT),
            host("deepseek\\.com", Quirk.NEEDS_REASONING_CONTENT, Quirk.MAX_TOKENS_ONLY, Quirk.NO_JSON_SCHEMA),
            model("deepseek", Quirk.NEEDS_REASONING_CONTENT, Quirk.MAX_TOKENS_ONLY),
            model("deepseek-(?:chat|reasoner)", Quirk.NO_JSON_SCHEMA),
            host("moonshot\\.(?:ai|cn)|z\\.ai|bigmodel\\.cn", Quirk.NEEDS_REASONING_CONTENT),
            model("kimi|glm-|mimo-", Quirk.NEEDS_REASONING_CONTENT),
            host("generativelanguage\\.googleapis\\.com", Quirk.THOUGHT_SIGNATURES, Quirk.ONE_SYSTEM_MESSAGE),
            model("gemini", Quirk.THOUGHT_SIGNATURES, Quirk.ONE_SYSTEM_MESSAGE, Quirk.NO_REASONING_CONTENT),
            host("mistral\\.ai", Quirk.MISTRAL, Quirk.NO_STREAM_OPTIONS, Quirk.NO_REASONING_CONTENT),
            model(
                    "(?:mi[sx]|minis|magis|devs|codes|pix)tral",
                    Quirk.MISTRAL,
                    Quirk.MAX_TOKENS_ONLY,
                    Quirk.NO_REASONING_CONTENT,
                    Quirk.ONE_SYSTEM_MESSAGE),
            model("qwen|gemma|minimax", Quirk.ONE_SYSTEM_MESSAGE),
            host("anthropic\\.com", Quirk.CLAUDE),
            model("claude", Quirk.CLAUDE, Quirk.CHAT_CACHE_MARKERS, Quirk.ONE_SYSTEM_MESSAGE),
            model("claude-3-(?:5|haiku|opus)", Quirk.SHORT_OUTPUT),
            model(CLAUDE + "(?:3|4(?![-.][6-9]" + NO_DIGIT + "))", Quirk.BUDGET_THINKING),
            model(CLAUDE + "4[-.]6" + NO_DIGIT, Quirk.NO_XHIGH),
            model(CLAUDE + "(?:4[-.][7-9]" + NO_DIGIT + "|[5-9])", Quirk.ADAPTIVE_ONLY),
            model(CLAUDE + "(?:4[-.][89]" + NO_DIGIT + "|[5-9])", Quirk.MID_SYSTEM),
            model("claude-(?:(?:opus|sonnet)-5[-.][5-9]|fable|mythos-5)", Quirk.ALWAYS_THINKS),
            model(
                    CLAUDE + "5[-.][5-9]" + NO_DIGIT + "(?<!haiku-5.5)|claude-(?:fable|mythos)-5[-.][1-9]" + NO_DIGIT,
                    Quirk.NO_FORCED_TOOL));

    // Matching the table costs more than splicing a small request. Its keys come from configuration.
    private static final int MOST_CACHED = 1024;
    private static final Map<List<String>, Set<Quirk>> CACHE = new ConcurrentHashMap<>();

    private Quirks() {}

    public static Set<Quirk> of(String host, String model) {
        if (CACHE.size() > MOST_CACHED) {
            CACHE.clear();
        }
        return CACHE.computeIfAbsent(List.of(host, model), unused -> match(host, model));
    }

    private static Set<Quirk> match(String host, String model) {
        Set<Quirk> quirks = EnumSet.noneOf(Quirk.class);
        for (Row row : TABLE) {
            if (row.pattern.matcher(row.byHost ? host : model).find()) {
                quirks.addAll(row.quirks);
            }
        }
        return Collections.unmodifiableSet(quirks);
    }

    private static Row host(String domain, Quirk... quirks) {
        return new Row(true, Pattern.compile("(?i)(?:^|\\.)(?:" + domain + ")$"), Set.of(quirks));
    }

    /** Matches the start of the id or of a part of it, as in {@code us.anthropic.claude-} and {@code openai/gpt-}. */
    private static Row model(String start, Quirk... quirks) {
        return new Row(false, Pattern.compile("(?i)(?:^|[/.:])(?:" + start + ")"), Set.of(quirks));
    }
}
