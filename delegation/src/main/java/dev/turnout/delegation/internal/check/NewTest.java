package dev.turnout.delegation.internal.check;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.delegation.internal.snapshot.FileChange;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A test that was written for a task's goal, before any attempt at it. */
public record NewTest(String command, List<FileChange> files) {
    private static final Pattern QUOTED = Pattern.compile("(?s)```\\w*+\\s(.*?)```|`([^`]++)`");
    private static final Pattern IN_JSON = Pattern.compile("\"command\"\\s*+:\\s*+(\"(?:[^\"\\\\]++|\\\\.)*+\")");

    /** What runners print when they found nothing to run. */
    private static final Pattern NOTHING_RAN = Pattern.compile(
            "(?i)no tests ran|Ran 0 tests|NO TESTS RAN|no tests? (?:files )?found|No tests (?:were executed|matching)|file or directory not found|can't open file");

    /** What compilers and interpreters print for text that is not a program. */
    private static final Pattern SYNTAX = Pattern.compile(
            "SyntaxError|IndentationError|TabError|(?i:syntax error|parse error)|unexpected EOF|error TS1\\d{3}\\b"
                    + "|'.' expected|illegal start of|reached end of file while parsing|unclosed (?:string|delimiter)|expected one of|expected '.', found");

    /** An error is taken to be in the test if the test's file is named this close to it. */
    private static final int LINES_BEFORE = 4;

    /** The command in its writer's answer: the field that was asked for, or else what is quoted last, or the last line. */
    public static String commandIn(String answer) {
        Matcher field = IN_JSON.matcher(answer);
        if (field.find()) {
            return RunnerSettings.json(new String(field.group(1).getBytes(UTF_8), ISO_8859_1))
                    .asString("")
                    .strip();
        }
        return QUOTED.matcher(answer)
                .results()
                .map(found -> Objects.requireNonNullElse(found.group(1), String.valueOf(found.group(2))))
                .reduce((first, last) -> last)
                .orElse(answer.strip().lines().reduce("", (first, last) -> last))
                .strip();
    }

    public List<String> paths() {
        return files.stream().map(FileChange::path).toList();
    }

    /** Why this run of it on the untouched files does not show that the behaviour is missing. */
    public Optional<String> flaw(CheckResult untouched) {
        if (untouched.passed()) {
            return Optional.of("it passes on the untouched files");
        }
        if (untouched.couldNotRun() || NOTHING_RAN.matcher(untouched.output()).find()) {
            return Optional.of("it did not run");
        }
        List<String> lines = untouched.output().lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            String near =
                    String.join("\n", lines.subList(Math.max(0, i - LINES_BEFORE), Math.min(lines.size(), i + 2)));
            if (SYNTAX.matcher(lines.get(i)).find()
                    && paths().stream().anyMatch(path -> near.contains(path.substring(path.lastIndexOf('/') + 1)))) {
                return Optional.of("it fails for a syntax error of its own");
            }
        }
        return Optional.empty();
    }
}
