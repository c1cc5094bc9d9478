package dev.turnout.routing.internal.signals;

import dev.turnout.wire.internal.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Splits a shell command line into its commands, far enough to see what runs and where its output goes. */
final class ShellCommandLine {
    private static final int MAX_CHARS = 8_192;

    /** @param writes whether its output is redirected to a file, or it is fed a here-document */
    record Command(List<String> words, boolean writes) {}

    private enum Next {
        ARGUMENT,
        OUTPUT_FILE,
        OTHER_FILE,
        DELIMITER
    }

    private final String line;
    private final List<Command> commands = new ArrayList<>();
    private final List<String> words = new ArrayList<>();
    private final StringBuilder word = new StringBuilder();
    private Next next = Next.ARGUMENT;
    private boolean writes;
    private boolean hereDocument;
    private int at;

    private ShellCommandLine(String line) {
        this.line = line;
    }

    static List<Command> parse(String line) {
        return new ShellCommandLine(Texts.start(line, MAX_CHARS).toLowerCase(Locale.ROOT)).split();
    }

    private List<Command> split() {
        while (at < line.length()) {
            char c = line.charAt(at++);
            switch (c) {
                case '\'', '"' -> quoted(c);
                case '\\' -> escaped();
                case ' ', '\t', '\r' -> endWord();
                case '>' -> output();
                case '<' -> input();
                case '#' -> comment();
                case ';', '|', '&', '(', ')', '`' -> endCommand();
                case '\n' -> endLine();
                default -> word.append(c);
            }
        }
        endCommand();
        return commands;
    }

    private void quoted(char quote) {
        while (at < line.length() && !take(quote)) {
            if (quote == '"' && take('\\')) {
                escaped();
            } else {
                word.append(line.charAt(at++));
            }
        }
    }

    private void escaped() {
        if (at < line.length() && !take('\n')) {
            word.append(line.charAt(at++));
        }
    }

    private void comment() {
        if (!word.isEmpty()) {
            word.append('#');
            return;
        }
        int end = line.indexOf('\n', at);
        at = end < 0 ? line.length() : end;
    }

    private void output() {
        boolean errors = "2".contentEquals(word);
        if (errors || "1".contentEquals(word)) {
            word.setLength(0);
        }
        endWord();
        take('>');
        next = take('&') || errors ? Next.OTHER_FILE : Next.OUTPUT_FILE;
    }

    private void input() {
        endWord();
        next = take('<') && !take('<') ? Next.DELIMITER : Next.OTHER_FILE;
    }

    private boolean take(char expected) {
        boolean found = at < line.length() && line.charAt(at) == expected;
        if (found) {
            at++;
        }
        return found;
    }

    private void endWord() {
        if (word.isEmpty()) {
            return;
        }
        String text = word.toString();
        switch (next) {
            case ARGUMENT -> words.add(text);
            case OUTPUT_FILE -> writes |= !text.startsWith("/dev/");
            case DELIMITER -> {
                hereDocument = true;
                writes = true;
            }
            case OTHER_FILE -> {}
        }
        word.setLength(0);
        next = Next.ARGUMENT;
    }

    private void endCommand() {
        endWord();
        if (writes || !words.isEmpty()) {
            commands.add(new Command(List.copyOf(words), writes));
        }
        words.clear();
        writes = false;
        next = Next.ARGUMENT;
    }

    private void endLine() {
        endCommand();
        // What follows is the document's text, and the line already counts as a write.
        if (hereDocument) {
            at = line.length();
        }
    }
}
