package dev.turnout.wire.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.WireException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A JSON value that is written as the bytes it came from until something inside it is edited. Only what is looked at
 * becomes an object, and only what is asked for is decoded. Reading never fails: what is absent or of another type
 * reads as empty. {@link Expect} is the strict way to read. Not thread-safe.
 */
public final class Node extends Span {
    private static final byte[] NULL = "null".getBytes(UTF_8);
    private static final byte[] OBJECT = "{}".getBytes(UTF_8);
    private static final byte[] ARRAY = "[]".getBytes(UTF_8);

    /** Room for the levels of the body around an embedded document. */
    private static final int EMBEDDED_NESTING = Json.MAX_NESTING - 10;

    private @Nullable JsonIndex index;
    private int row;

    private @Nullable Node parent;
    private @Nullable String key;
    // The blanks and key before this value in its parent's bytes; empty for a value that was added.
    private int leadStart;
    private int leadEnd;

    private @Nullable List<Node> children;
    // A bit for the hash of each key that was ever here. Most fields that are asked for are absent.
    private long keyBits;
    private boolean edited;
    // Removals and insertions wait for the parent's next reading, so that a pass over a long array stays linear.
    private boolean unsettled;
    private boolean removed;
    private @Nullable List<Node> inserted;

    private Node(byte[] bytes, int start, int end) {
        super(bytes, start, end);
    }

    Node(JsonIndex index, int row) {
        this(index.bytes(), index.start(row), index.end(row));
        this.index = index;
        this.row = row;
        this.key = index.key(row);
        this.leadStart = index.lead(row);
        this.leadEnd = start;
    }

    private static Node spelled(byte[] bytes) {
        return new Node(bytes, 0, bytes.length);
    }

    public static Node object() {
        return spelled(OBJECT);
    }

    public static Node object(Map<String, Node> members) {
        Node object = object();
        members.forEach((field, value) -> object.children().add(object.adopt(value, field)));
        return object;
    }

    /** An object whose {@code type} is given. */
    public static Node typed(String type) {
        return object().put("type", type);
    }

    public static Node array() {
        return spelled(ARRAY);
    }

    public static Node array(List<Node> elements) {
        Node array = array();
        elements.forEach(array::add);
        return array;
    }

    public static Node string(String text) {
        if (text.length() > SHORT || !JsonStrings.isPlain(text)) {
            return spelled(JsonStrings.quote(text));
        }
        byte[] quoted = new byte[text.length() + 2];
        JsonStrings.writePlain(text, quoted, 0);
        Node string = spelled(quoted);
        string.shortText = text;
        return string;
    }

    public static Node nothing() {
        return spelled(NULL);
    }

    public static Node of(JsonNode tree) {
        byte[] json = Json.MAPPER.writeValueAsBytes(tree);
        return tree.isContainer() ? JsonIndex.of(json, 0, json.length).root() : spelled(json);
    }

    /** The object that a text holds; absent if it holds anything else, or nests too deep to go inside a body. */
    public static Node embedded(String json) {
        byte[] bytes = json.getBytes(UTF_8);
        try {
            JsonIndex scanned = JsonIndex.of(bytes, 0, bytes.length);
            Node root = scanned.root();
            return root.isObject() && scanned.nesting() <= EMBEDDED_NESTING ? root : nothing();
        } catch (WireException notJson) {
            return nothing();
        }
    }

    public String text(String field) {
        Node found = find(field);
        return found == null ? "" : found.text();
    }

    public @Nullable String textOrNull(String field) {
        return get(field).hasText() ? text(field) : null;
    }

    public String type() {
        return text("type");
    }

    public String key() {
        return key == null ? "" : key;
    }

    /** A field's value. Of repeated keys the last counts, as it does for providers. */
    public Node get(String field) {
        Node found = find(field);
        if (found != null) {
            return found;
        }
        Node missing = nothing();
        missing.parent = this;
        missing.key = field;
        missing.removed = true;
        return missing;
    }

    public boolean has(String field) {
        Node found = find(field);
        return found != null && found.present();
    }

    private @Nullable Node find(String field) {
        if (!isObject()) {
            return null;
        }
        List<Node> members = children();
        int hash = field.hashCode();
        if ((keyBits & 1L << hash) == 0) {
            return null;
        }
        for (int i = members.size() - 1; i >= 0; i--) {
            // A string keeps its hash, and most keys that are compared differ.
            String candidate = Objects.requireNonNull(members.get(i).key);
            if (candidate.hashCode() == hash && candidate.equals(field)) {
                return members.get(i);
            }
        }
        return null;
    }

    public List<Node> members() {
        return isObject() ? children() : List.of();
    }

    public List<Node> elements() {
        return isArray() ? children() : List.of();
    }

    /** Where this lies, such as {@code messages[2].content}. */
    public String path() {
        if (parent == null) {
            return "";
        }
        String above = parent.path();
        return key == null
                ? above + "[" + parent.elements().indexOf(this) + "]"
                : above + (above.isEmpty() ? "" : ".") + SafeNames.shown(key);
    }

    /** Sets a field of this object, in its place if it has one. */
    public Node put(String field, Node value) {
        Node old = find(field);
        Node member = adopt(value, field);
        if (old == null) {
            children().add(member);
            return this;
        }
        member.leadStart = old.leadStart;
        member.leadEnd = old.leadEnd;
        remove(field);
        old.inserted = new ArrayList<>(List.of(member));
        return this;
    }

    /** Sets a field, unless the text is null. */
    public Node put(String field, @Nullable String text) {
        return text == null ? this : put(field, string(text));
    }

    public Node put(String field, long number) {
        return put(field, spelled(Long.toString(number).getBytes(UTF_8)));
    }

    public Node put(String field, boolean value) {
        return put(field, spelled(Boolean.toString(value).getBytes(UTF_8)));
    }

    /** The object in a field, put there if the field holds none. */
    public Node objectAt(String field) {
        return get(field).isObject() ? get(field) : put(field, object()).get(field);
    }

    public Node add(Node element) {
        children().add(adopt(element, null));
        return this;
    }

    public Node addFirst(Node element) {
        children().addFirst(adopt(element, null));
        return this;
    }

    /** Puts an element before this one, after any that were put there earlier. */
    public void insertBefore(Node element) {
        Node array = Objects.requireNonNull(parent);
        if (inserted == null) {
            inserted = new ArrayList<>();
        }
        inserted.add(array.adopt(element, null));
        array.unsettled = true;
    }

    /** Removes a field, and tells whether it had a value. */
    public boolean remove(String field) {
        boolean had = has(field);
        for (Node member : members()) {
            if (field.equals(member.key)) {
                member.remove();
            }
        }
        return had;
    }

    /** Takes this out of its object or array. */
    public void remove() {
        if (!removed && parent != null) {
            removed = true;
            parent.unsettled = true;
            parent.markEdited();
        }
    }

    /** Compact JSON, with keys, strings and numbers spelled as they came. */
    public String json() {
        return JsonStrings.compact(toBytes());
    }

    public byte[] toBytes() {
        if (!edited) {
            return Arrays.copyOfRange(bytes, start, end);
        }
        // Measured first, because a buffer that grows would hold a large body three times over.
        byte[] json = new byte[size()];
        write(json, 0);
        return json;
    }

    private int size() {
        if (!edited) {
            return length();
        }
        List<Node> all = children();
        int size = Math.max(1, all.size()) + end - tail();
        for (int i = 0; i < all.size(); i++) {
            Node child = all.get(i);
            if (child.leadEnd > child.leadStart) {
                size += child.leadEnd - child.leadStart;
            } else if (child.key != null) {
                size += (JsonStrings.isPlain(child.key) ? child.key.length() + 2 : JsonStrings.quote(child.key).length)
                        + 1;
            }
            size += child.size();
        }
        return size;
    }

    /** Returns where it ends. */
    private int write(byte[] out, int from) {
        if (!edited) {
            return copy(bytes, start, end, out, from);
        }
        int at = from;
        out[at++] = bytes[start];
        List<Node> all = children();
        for (int i = 0; i < all.size(); i++) {
            Node child = all.get(i);
            if (i > 0) {
                out[at++] = ',';
            }
            if (child.leadEnd > child.leadStart) {
                at = copy(bytes, child.leadStart, child.leadEnd, out, at);
            } else if (child.key != null) {
                at = writeKey(child.key, out, at);
                out[at++] = ':';
            }
            at = child.write(out, at);
        }
        return copy(bytes, tail(), end, out, at);
    }

    /** Where the blanks before the closing bracket begin. */
    private int tail() {
        return index == null ? end - 1 : index.blanksBefore(end - 1);
    }

    private static int writeKey(String key, byte[] out, int at) {
        if (JsonStrings.isPlain(key)) {
            return JsonStrings.writePlain(key, out, at);
        }
        byte[] quoted = JsonStrings.quote(key);
        return copy(quoted, 0, quoted.length, out, at);
    }

    private static int copy(byte[] source, int from, int to, byte[] out, int at) {
        System.arraycopy(source, from, out, at, to - from);
        return at + to - from;
    }

    private List<Node> children() {
        if (children == null) {
            children = index == null ? new ArrayList<>(4) : index.children(row);
            for (int i = 0; i < children.size(); i++) {
                own(children.get(i));
            }
        }
        if (unsettled) {
            List<Node> settled = new ArrayList<>(children.size() + 1);
            for (Node child : children) {
                if (child.inserted != null) {
                    settled.addAll(child.inserted);
                    child.inserted = null;
                }
                if (!child.removed) {
                    settled.add(child);
                }
            }
            children = settled;
            unsettled = false;
        }
        return children;
    }

    private Node adopt(Node value, @Nullable String field) {
        if (field == null ? !isArray() : !isObject()) {
            throw Expect.wrong(this, field == null ? "an array" : "an object");
        }
        Node child = value.parent == null ? value : value.copy();
        child.key = field;
        own(child);
        child.leadStart = child.leadEnd;
        markEdited();
        return child;
    }

    private void own(Node child) {
        child.parent = this;
        keyBits |= 1L << child.key().hashCode();
    }

    /** The same string or number, in no document. */
    Node bare() {
        return new Node(bytes, start, end);
    }

    boolean hasOnlyCommonEscapes() {
        return index != null && !index.hasRareEscape(row);
    }

    private Node copy() {
        if (edited) {
            byte[] json = toBytes();
            return JsonIndex.of(json, 0, json.length).root();
        }
        return index == null ? bare() : new Node(index, row);
    }

    private void markEdited() {
        for (Node node = this; node != null && !node.edited; node = node.parent) {
            node.edited = true;
        }
    }

    /** The {@code text} of each block in this array. */
    public String joinTexts(String separator) {
        return elements().stream()
                .map(block -> block.text("text"))
                .filter(text -> !text.isEmpty())
                .collect(Collectors.joining(separator));
    }

    /** The strings under these keys, at any depth. */
    public List<String> findTexts(Set<String> keys) {
        List<String> found = new ArrayList<>();
        for (Node inner : isArray() ? elements() : members()) {
            found.addAll(inner.hasText() && keys.contains(inner.key()) ? List.of(inner.text()) : inner.findTexts(keys));
        }
        return found;
    }
}
