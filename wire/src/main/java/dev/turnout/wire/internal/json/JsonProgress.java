package dev.turnout.wire.internal.json;

/** Follows fragments of JSON, to tell when they have closed their outermost bracket. */
public final class JsonProgress {
    private int depth;
    private boolean blank = true;
    private boolean quoted;
    private boolean escaped;
    private boolean closed;

    public void add(String fragment) {
        blank &= fragment.isBlank();
        for (int i = 0; i < fragment.length() && !closed; i++) {
            char c = fragment.charAt(i);
            if (escaped) {
                escaped = false;
            } else if (c == '"') {
                quoted = !quoted;
            } else if (quoted) {
                escaped = c == '\\';
            } else if (c == '{' || c == '[') {
                depth++;
            } else if (c == '}' || c == ']') {
                closed = --depth == 0;
            }
        }
    }

    public boolean blank() {
        return blank;
    }

    public boolean closed() {
        return closed;
    }
}
