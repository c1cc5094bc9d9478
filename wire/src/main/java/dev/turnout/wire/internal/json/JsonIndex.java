package dev.turnout.wire.internal.json;

import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.WireException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.TokenStreamContext;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;

/**
 * Where the values of a JSON document lie, down to the depth of a tool call's arguments. One pass validates the
 * bytes and decodes no string. Immutable once scanned, so attempts on several threads share it.
 */
public final class JsonIndex {
    /** Keys, values and brackets in one document. Without a limit, a body of tiny values would fill the heap. */
    public static final int MAX_TOKENS = 4_000_000;

    static final JsonFactory FACTORY = Json.MAPPER
            .tokenStreamFactory()
            .rebuild()
            .disable(TokenStreamFactory.Feature.CHARSET_DETECTION)
            .streamReadConstraints(Json.MAPPER
                    .tokenStreamFactory()
                    .streamReadConstraints()
                    .rebuild()
                    .maxTokenCount(MAX_TOKENS)
                    .build())
            .build();

    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};
    private static final int DEPTH = 6;

    // The columns of a value's row: where the blanks and key before it begin, its own bytes, and its next sibling.
    private static final int LEAD = 0;
    private static final int START = 1;
    private static final int END = 2;
    private static final int NEXT = 3;
    private static final int WIDTH = 4;

    private final byte[] bytes;
    private int[] rows = new int[16 * WIDTH];
    private @Nullable String[] keys = new @Nullable String[16];
    private int count;

    private JsonIndex(byte[] bytes) {
        this.bytes = bytes;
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
        JsonIndex index = new JsonIndex(bytes);
        try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), bytes, from, to - from)) {
            try {
                index.scan(parser, from);
            } catch (StreamConstraintsException e) {
                throw new WireException(overLimit(parser));
            } catch (JacksonException e) {
                // Jackson's own message quotes the body, which must reach no log.
                throw new WireException("The body is not valid JSON at " + place(parser) + ". Send UTF-8 JSON.");
            }
        }
        if (index.blanksBefore(to) != index.rows[END]) {
            throw new WireException("The body goes on after its JSON object ends, at byte " + index.rows[END]
                    + ". Send one object and nothing after it.");
        }
        return index;
    }

    /** A fresh view of the document. Editing it changes no other view. */
    public Node root() {
        return new Node(this, 0);
    }

    private void scan(JsonParser parser, int base) {
        JsonToken token = parser.nextToken();
        if (token == null || !token.isStructStart()) {
            throw notAnObject();
        }
        int[] open = new int[DEPTH];
        int depth = 0;
        int unended = -1;
        int lead = 0;
        String key = null;
        while (true) {
            int at = offset(parser, base);
            if (unended >= 0) {
                // Asking the parser where a string ends would decode it; the next token tells as much.
                int end = blanksBefore(at);
                close(unended, bytes[end - 1] == ',' ? blanksBefore(end - 1) : end);
                unended = -1;
            }
            if (token == JsonToken.PROPERTY_NAME) {
                key = parser.currentName();
                lead = blanksBefore(at);
            } else if (token.isStructEnd()) {
                close(open[--depth], at + 1);
                if (depth == 0) {
                    return;
                }
            } else {
                int row = add(key, key == null ? blanksBefore(at) : lead, at);
                key = null;
                if (!token.isStructStart()) {
                    unended = row;
                } else if (depth < DEPTH) {
                    open[depth++] = row;
                } else {
                    parser.skipChildren();
                    close(row, offset(parser, base) + 1);
                }
            }
            token = parser.nextToken();
        }
    }

    private int add(@Nullable String key, int lead, int start) {
        if (count == keys.length) {
            keys = Arrays.copyOf(keys, count * 2);
            rows = Arrays.copyOf(rows, count * 2 * WIDTH);
        }
        keys[count] = key;
        rows[count * WIDTH + LEAD] = lead;
        rows[count * WIDTH + START] = start;
        return count++;
    }

    private void close(int row, int end) {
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

    private static int offset(JsonParser parser, int base) {
        return base + (int) parser.currentTokenLocation().getByteOffset();
    }

    private static WireException notAnObject() {
        return new WireException("The body must be a JSON object, such as {\"model\": \"auto\", ...}.");
    }

    private static String overLimit(JsonParser parser) {
        if (parser.streamReadContext().getNestingDepth() >= Json.MAX_NESTING) {
            return "The body nests deeper than " + Json.MAX_NESTING + " levels at " + place(parser) + ". Flatten it.";
        }
        return parser.currentTokenCount() >= MAX_TOKENS
                ? "The body holds more than " + MAX_TOKENS + " JSON keys and values. Shorten the conversation."
                : "The body holds an over-long number or key at " + place(parser) + ". Shorten it.";
    }

    private static String place(JsonParser parser) {
        Deque<String> steps = new ArrayDeque<>();
        for (TokenStreamContext at = parser.streamReadContext(); at != null; at = at.getParent()) {
            if (at.inArray()) {
                steps.push("[" + at.getCurrentIndex() + "]");
            } else if (at.currentName() != null) {
                steps.push("." + SafeNames.shown(at.currentName()));
            }
        }
        String path = steps.stream().limit(8).collect(Collectors.joining());
        TokenStreamLocation location = parser.currentLocation();
        return (path.startsWith(".") ? path.substring(1) : "the top level") + " (line " + location.getLineNr()
                + ", column " + location.getColumnNr() + ")";
    }
}
