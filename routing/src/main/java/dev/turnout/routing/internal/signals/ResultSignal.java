package dev.turnout.routing.internal.signals;

import dev.turnout.wire.Part;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** What one tool result says about how its call went. */
final class ResultSignal {
    static final double HARD = 0.7;
    static final double CRITICAL = 1.0;

    /** Failures are reported at the start or, more often, the end of long output. */
    private static final int HEAD_CHARS = 4_096;

    private static final int TAIL_CHARS = 12_288;

    private static final int LINE_CHARS = 240;
    /** How clients state the status of a command. */
    private static final Pattern STATUS = Pattern.compile(
            "(?m)(?:^(?:process exited with code |exit code:? |\\[command \\w+ with exit code |<returncode>)|\"exit_code\": ?)-?\\d+");

    /** A line about a test that has passed, whose name may sound like any failure. */
    private static final Pattern PASSED_TEST = Pattern.compile(
            "\\s*(?:[✓✔√]|ok \\d|(?:--- )?pass\\b)|.*(?: passed| \\.\\.\\. ok)(?: +\\[ *\\d+%])?\\s*$(?<!\\d passed)");

    private static final Pattern COLOURS = Pattern.compile("\\e\\[[0-9;]{0,16}m");
    private static final PhraseMatcher<Wording> FAILURES = new PhraseMatcher<>(
            "failures.tsv",
            3,
            row -> new Wording(Tsv.constant(Voice.class, row.get(0)), Double.parseDouble(row.get(1)), row.get(2)));
    private static final PhraseMatcher<Boolean> TESTS =
            new PhraseMatcher<>("tests.tsv", 1, row -> row.get(0).equals("pass"));

    private enum Voice {
        CLIENT,
        PROGRAM,
        BANNER
    }

    private record Wording(Voice voice, double severity, String kind) {}

    private final ToolAction action;
    private final String text;
    private final Set<String> kinds = new TreeSet<>();
    private double severity;
    private int diagnostic = -1;

    ResultSignal(Part.ToolResult result, ToolAction action) {
        this.action = action;
        String excerpt = ends(result.text()).strip().toLowerCase(Locale.ROOT);
        this.text = excerpt.indexOf('\u001b') < 0
                ? excerpt
                : COLOURS.matcher(excerpt).replaceAll("");
        boolean flagged = result.error() || action.activity() == ToolActivity.INVALID;
        if (flagged) {
            add(HARD, "tool error");
        }
        List<PhraseMatcher.Hit<Wording>> hits = FAILURES.find(text);
        boolean succeeded = !flagged
                && !hits.isEmpty()
                && switch (action.status()) {
                    case STATED -> exitedWithZero();
                    case FLAGGED ->
                        exitedWithZero()
                                || (!text.startsWith("command timed out")
                                        && statuses().isEmpty());
                    case MASKED -> false;
                };
        for (PhraseMatcher.Hit<Wording> hit : hits) {
            if ((flagged || (!succeeded && counts(hit)))
                    && !PASSED_TEST.matcher(lineAt(hit.start())).lookingAt()) {
                add(hit);
            }
        }
    }

    private boolean exitedWithZero() {
        List<String> statuses = statuses();
        return !statuses.isEmpty() && statuses.stream().allMatch(status -> status.matches(".*\\D0"));
    }

    private List<String> statuses() {
        // The expression is slow, and each of its forms has this word.
        return text.contains("code")
                ? STATUS.matcher(text).results().map(MatchResult::group).toList()
                : List.of();
    }

    private static String ends(String text) {
        return text.length() <= HEAD_CHARS + TAIL_CHARS
                ? text
                : text.substring(0, HEAD_CHARS) + "\n" + text.substring(text.length() - TAIL_CHARS);
    }

    private void add(PhraseMatcher.Hit<Wording> hit) {
        Wording wording = hit.meaning();
        if (wording.severity() > 0) {
            add(wording.severity(), wording.kind());
        }
        boolean specific = wording.voice() != Voice.BANNER && (wording.severity() == 0 || wording.severity() >= HARD);
        if (diagnostic < 0 && specific) {
            diagnostic = hit.start();
        }
    }

    private void add(double level, String kind) {
        severity = Math.max(severity, level);
        kinds.add(kind);
    }

    /** In content, only what the client or the reading program itself says is a failure. */
    private boolean counts(PhraseMatcher.Hit<Wording> hit) {
        if (!action.quoting() || hit.meaning().voice() == Voice.CLIENT) {
            return true;
        }
        if (action.programs().isEmpty()) {
            return text.length() <= LINE_CHARS
                    && text.indexOf('\n') < 0
                    && (hit.start() == 0 || text.startsWith("error"));
        }
        String line = lineAt(hit.start());
        int colon = line.indexOf(": ");
        return colon > 0
                && action.programs()
                        .contains(ProgramTable.baseName(line.substring(0, colon).replace("[stderr] ", "")));
    }

    private String lineAt(int at) {
        int start = at;
        while (start > 0 && at - start < LINE_CHARS && text.charAt(start - 1) != '\n') {
            start--;
        }
        String rest = text.substring(start, Math.min(text.length(), at + LINE_CHARS));
        int end = rest.indexOf('\n');
        return end < 0 ? rest : rest.substring(0, end);
    }

    double severity() {
        return severity;
    }

    /** The kinds of failure, in the table's words and never the result's. */
    Set<String> kinds() {
        return kinds;
    }

    /** Whether nothing in it even hints at a failure. */
    boolean clean() {
        return severity == 0 && diagnostic < 0;
    }

    /** Equal for two results that fail the same way, whatever their numbers and absolute paths. */
    long signature() {
        String telling = diagnostic < 0 ? text : lineAt(diagnostic).strip();
        long hash = kinds.hashCode();
        boolean inPath = false;
        char previous = ' ';
        for (int at = 0; at < telling.length(); at++) {
            char c = telling.charAt(at);
            inPath = c > ' ' && (inPath || (c == '/' && previous <= ' '));
            if (!inPath && (c < '0' || c > '9')) {
                hash = hash * 1_000_003 + c;
            }
            previous = c;
        }
        return hash;
    }

    boolean testsPassed() {
        if (action.quoting() || severity > 0) {
            return false;
        }
        List<PhraseMatcher.Hit<Boolean>> hits = TESTS.find(text);
        return !hits.isEmpty() && hits.stream().allMatch(PhraseMatcher.Hit::meaning);
    }
}
