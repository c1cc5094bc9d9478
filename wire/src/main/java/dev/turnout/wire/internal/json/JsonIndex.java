package dev.turnout.wire.internal.json;

import dev.turnout.wire.internal.WireException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the values of a JSON document lie, down to the depth of a tool call's arguments. One pass validates the
 * bytes and decodes no string. Immutable once scanned, so attempts on several threads share it.
 */
public final class JsonIndex {
    /** Keys, values and brackets in one document. Without a limit, a body of tiny values would fill the heap. */
    public static final int MAX_TOKENS = 4_000_000;

    /** Values below this depth are checked, and entered only when somebody looks at them. */
    static final int DEPTH = 6;

    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

    /** Agents' histories have about one value in so many bytes. */
    private static final int BYTES_A_VALUE = 64;

    private static final int MOST_ROWS_AT_FIRST = 4096;

    // The columns of a value's row: where the blanks and key before it begin, its own bytes, and its next sibling.
    private static final int LEAD = 0;
    private static final int START = 1;
    private static final int END = 2;
    private static final int NEXT = 3;
    private static final int WIDTH = 4;

    private final byte[] bytes;
    private int[] rows;
    private @Nullable String[] keys;
    private final BitSet rareEscapes = new BitSet(0);
    private int count;
    private int nesting;

    private JsonIndex(byte[] bytes, int length) {
        this.bytes = bytes;
        this.keys = new @Nullable String[Math.min(4 + length / BYTES_A_VALUE, MOST_ROWS_AT_FIRST)];
        this.rows = new int[keys.length * WIDTH];
    }

    /** Scans a document that must be one JSON object. */
    public static JsonIndex of(byte[] bytes) {
        int mark = BYTE_ORDER_MARK.length;
        boolean marked = bytes.length >= mark && Arrays.equals(bytes, 0, mark, BYTE_ORDER_MARK, 0, mark);
        JsonIndex index = of(bytes, marked ? mark : 0, bytes.length);
        if (bytes[index.rows[START]] != '{') {
            throw notAnObject();
        }
        return index;
    }

    static JsonIndex of(byte[] bytes, int from, int to) {
        JsonIndex index = new JsonIndex(bytes, to - from);
        index.nesting = new JsonScanner(index, from, to).scan();
        return index;
    }

    /** A fresh view of the document. Editing it changes no other view. */
    public Node root() {
        return new Node(this, 0);
    }

    int add(@Nullable String key, int lead, int start) {
        if (count == keys.length) {
            keys = Arrays.copyOf(keys, count * 2);
            rows = Arrays.copyOf(rows, count * 2 * WIDTH);
        }
        keys[count] = key;
        rows[count * WIDTH + LEAD] = lead;
        rows[count * WIDTH + START] = start;
        return count++;
    }

    void close(int row, int end) {
        rows[row * WIDTH + END] = end;
        rows[row * WIDTH + NEXT] = count;
    }

    /** Where the run of white space that ends at an offset begins. */
    int blanksBefore(int offset) {
        int at = offset;
        while (at > 0 && isBlank(bytes[at - 1])) {
            at--;
        }
        return at;
    }

    static boolean isBlank(byte b) {
        return b == ' ' || b == '\n' || b == '\r' || b == '\t';
    }

    /** The values directly inside an object or array, scanning further if they lie below the outline. */
    List<Node> children(int row) {
        int after = rows[row * WIDTH + NEXT];
        if (after == row + 1 && blanksBefore(end(row) - 1) != start(row) + 1) {
            return of(bytes, start(row), end(row)).children(0);
        }
        List<Node> children = new ArrayList<>(4);
        for (int child = row + 1; child < after; child = rows[child * WIDTH + NEXT]) {
            children.add(new Node(this, child));
        }
        return children;
    }

    /** How deep objects and arrays nest. */
    int nesting() {
        return nesting;
    }

    /** Notes a string that has a solidus or a character's number after a backslash. Writers differ in those. */
    void noteRareEscape(int row) {
        rareEscapes.set(row);
    }

    boolean hasRareEscape(int row) {
        return rareEscapes.get(row);
    }

    byte[] bytes() {
        return bytes;
    }

    @Nullable
    String key(int row) {
        return keys[row];
    }

    int lead(int row) {
        return rows[row * WIDTH + LEAD];
    }

    int start(int row) {
        return rows[row * WIDTH + START];
    }

    int end(int row) {
        return rows[row * WIDTH + END];
    }

    static WireException notAnObject() {
        return new WireException("The body must be a JSON object in UTF-8, such as {\"model\": \"auto\", ...}.");
    }
}
