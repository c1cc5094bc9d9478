package dev.turnout.wire.internal.json;

import dev.turnout.wire.internal.ByteWords;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.WireException;
import java.util.ArrayDeque;
import java.util.HexFormat;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Checks that bytes are JSON, and enters their values in an index. A general parser takes about twice as long over a
 * conversation, and longer to start than to read a tool call's arguments. Tests hold this to Jackson's verdicts.
 */
final class JsonScanner {
    private static final int LONGEST_NUMBER = 1000;
    private static final int LONGEST_KEY = 50_000;
    private static final int STEPS_SHOWN = 8;

    /** What is wrong. It never quotes the body, which must reach no log. */
    private static final class Fault extends RuntimeException {
        private static final long serialVersionUID = 1;

        /** The way to it, filled in as the scan unwinds. */
        final ArrayDeque<String> steps = new ArrayDeque<>();

        Fault(String wording) {
            super(wording, null, false, false);
        }

        Fault within(String step) {
            steps.push(step);
            return this;
        }
    }

    private final JsonIndex index;
    private final byte[] bytes;
    private final int from;
    private final int limit;
    private int at;
    private int tokens;
    private int deepest;

    JsonScanner(JsonIndex index, int from, int limit) {
        this.index = index;
        this.bytes = index.bytes();
        this.from = from;
        this.limit = limit;
        this.at = from;
    }

    /** Reads one object or array and nothing else, and returns how deep it nests. */
    int scan() {
        if (next() != '{' && next() != '[') {
            throw JsonIndex.notAnObject();
        }
        try {
            value(null, from, 0);
        } catch (Fault fault) {
            throw new WireException(String.valueOf(fault.getMessage()).replace("PLACE", place(fault)));
        }
        int end = at;
        next();
        if (at < limit) {
            throw new WireException("The body goes on after its JSON object ends, at byte " + end
                    + ". Send one object and nothing after it.");
        }
        return deepest;
    }

    private void value(@Nullable String key, int lead, int depth) {
        byte first = next();
        int row = depth <= JsonIndex.DEPTH ? index.add(key, lead, at) : -1;
        count(first == '{' || first == '[' ? 2 : 1);
        switch (first) {
            case '"' -> {
                if (string() && row >= 0) {
                    index.noteRareEscape(row);
                }
            }
            case '{' -> members(depth + 1);
            case '[' -> elements(depth + 1);
            case 't' -> word("true");
            case 'f' -> word("false");
            case 'n' -> word("null");
            default -> number();
        }
        if (row >= 0) {
            index.close(row, at);
        }
    }

    private void members(int depth) {
        int lead = open(depth);
        if (takes('}')) {
            return;
        }
        do {
            String key = key();
            try {
                require(takes(':'));
                value(key, lead, depth);
            } catch (Fault fault) {
                throw fault.within("." + SafeNames.shown(key));
            }
            lead = afterComma();
        } while (lead >= 0);
        require(takes('}'));
    }

    private void elements(int depth) {
        int lead = open(depth);
        if (takes(']')) {
            return;
        }
        for (int position = 0; lead >= 0; position++) {
            try {
                value(null, lead, depth);
            } catch (Fault fault) {
                throw fault.within("[" + position + "]");
            }
            lead = afterComma();
        }
        require(takes(']'));
    }

    private int open(int depth) {
        if (depth > Json.MAX_NESTING) {
            throw new Fault("The body nests deeper than " + Json.MAX_NESTING + " levels at PLACE. Flatten it.");
        }
        deepest = Math.max(deepest, depth);
        return ++at;
    }

    /** -1 if no comma follows. */
    private int afterComma() {
        return takes(',') ? at : -1;
    }

    private String key() {
        require(next() == '"');
        count(1);
        int start = at;
        string();
        requireShort(at - start - 2, LONGEST_KEY);
        return KeyCache.key(bytes, start, at);
    }

    /** Returns whether it has a rare escape. */
    private boolean string() {
        boolean rare = false;
        at++;
        while (true) {
            at = afterPlainText(at);
            byte b = peek();
            if (b == '"') {
                at++;
                return rare;
            }
            if (b == '\\') {
                rare |= escape();
            } else if (b < 0) {
                multibyteCharacter(b);
            } else {
                require(b >= ' ');
                at++;
            }
        }
    }

    /** Passes over ASCII and the common escapes, which is nearly all of a body. It may stop early. */
    private int afterPlainText(int start) {
        int place = start;
        while (place + Long.BYTES < limit) {
            long word = ByteWords.read(bytes, place);
            long marks = ByteWords.needingEscape(word) | ByteWords.outsideAscii(word);
            if (marks == 0) {
                place += Long.BYTES;
                continue;
            }
            place += ByteWords.first(marks);
            if (bytes[place] != '\\' || bytes[place + 1] == '/' || JsonStrings.unescaped(bytes[place + 1]) == 0) {
                break;
            }
            place += 2;
        }
        return place;
    }

    private boolean escape() {
        at++;
        boolean solidus = peek() == '/';
        boolean hexadecimal = peek() == 'u';
        require(hexadecimal || JsonStrings.unescaped(peek()) != 0);
        at++;
        for (int digits = hexadecimal ? 4 : 0; digits > 0; digits--, at++) {
            require(HexFormat.isHexDigit(peek() & 0xFF));
        }
        return hexadecimal || solidus;
    }

    private void multibyteCharacter(byte first) {
        int length = Integer.numberOfLeadingZeros(~first << 24);
        require(length >= 2 && length <= 4);
        for (at++; length > 1; length--, at++) {
            require((peek() & 0xC0) == 0x80);
        }
    }

    private void word(String word) {
        for (int i = 0; i < word.length(); i++, at++) {
            require(peek() == word.charAt(i));
        }
    }

    private void number() {
        int start = at;
        at += peek() == '-' ? 1 : 0;
        if (peek() == '0') {
            at++;
        } else {
            digits();
        }
        if (peek() == '.') {
            at++;
            digits();
        }
        if (peek() == 'e' || peek() == 'E') {
            at++;
            at += peek() == '-' || peek() == '+' ? 1 : 0;
            digits();
        }
        requireShort(at - start, LONGEST_NUMBER);
    }

    private void digits() {
        int start = at;
        while (peek() >= '0' && peek() <= '9') {
            at++;
        }
        require(at > start);
    }

    private boolean takes(char expected) {
        boolean found = next() == expected;
        at += found ? 1 : 0;
        return found;
    }

    /** Passes over blanks, and shows what follows them. */
    private byte next() {
        byte b = peek();
        while (b <= ' ' && JsonIndex.isBlank(b)) {
            at++;
            b = peek();
        }
        return b;
    }

    /** At the end this is zero, which JSON allows nowhere. */
    private byte peek() {
        return at < limit ? bytes[at] : 0;
    }

    private void count(int more) {
        tokens += more;
        if (tokens > JsonIndex.MAX_TOKENS) {
            throw new Fault("The body holds more than " + JsonIndex.MAX_TOKENS
                    + " JSON keys and values. Shorten the conversation.");
        }
    }

    private static void require(boolean holds) {
        if (!holds) {
            throw new Fault("The body is not valid JSON at PLACE. Send UTF-8 JSON.");
        }
    }

    private static void requireShort(int length, int longest) {
        if (length > longest) {
            throw new Fault("The body holds an over-long number or key at PLACE. Shorten it.");
        }
    }

    private String place(Fault fault) {
        String path = fault.steps.stream().limit(STEPS_SHOWN).collect(Collectors.joining());
        int line = 1;
        int lineStart = from;
        for (int i = from; i < at; i++) {
            if (bytes[i] == '\n') {
                line++;
                lineStart = i + 1;
            }
        }
        return (path.startsWith(".") ? path.substring(1) : "the top level") + " (line " + line + ", column "
                + (at - lineStart + 1) + ")";
    }
}
