package dev.turnout.wire.internal.error;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A provider's complaint that a conversation is too long, with the token counts that it gave. */
public record ContextOverflow(
        @Nullable String requested, @Nullable String limit, String original) {
    private static final String NUMBER = "(\\d{1,3}(?:,\\d{3}){1,3}|\\d{1,12})";
    private static final List<Pattern> REQUESTED = patterns(
            "too long: # tokens",
            "(?:resulted in|you requested|request has|request contains|prompt contains|requested:)(?: about| at least)? #(?! output|[\\d,]*\\d)",
            "(?:input token count|request|input|input length) \\(#(?: tokens)?\\)",
            "input length #");
    private static final List<Pattern> LIMIT = patterns(
            "> # maximum",
            "context limit: \\d{1,12} \\+ \\d{1,12} > #",
            "(?:context length|prompt length|input length|model length|token limit)(?: is only| is| of|:) #",
            "(?:tokens allowed|context size|context length) \\(#",
            "# maximum context length",
            "(?:must be <=|must have less than|allowed length \\() ?#");

    public static ContextOverflow of(String providerMessage) {
        String message = ProviderError.bounded(providerMessage);
        return new ContextOverflow(find(REQUESTED, message), find(LIMIT, message), message);
    }

    /** Clients look for their own vendor's words. The provider's follow, unless they are those already. */
    public String worded(String opening, String rest) {
        return original.startsWith(opening)
                ? original
                : opening + rest + (original.isEmpty() ? "" : " (" + original + ")");
    }

    private static List<Pattern> patterns(String... wordings) {
        return Stream.of(wordings)
                .map(wording -> Pattern.compile(wording.replace("#", NUMBER), Pattern.CASE_INSENSITIVE))
                .toList();
    }

    private static @Nullable String find(List<Pattern> patterns, String message) {
        for (Pattern pattern : patterns) {
            Matcher matcher = pattern.matcher(message);
            if (matcher.find()) {
                return matcher.group(1).replace(",", "");
            }
        }
        return null;
    }
}
