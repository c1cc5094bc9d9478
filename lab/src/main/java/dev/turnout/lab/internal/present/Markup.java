package dev.turnout.lab.internal.present;

import java.util.ArrayDeque;
import java.util.Deque;

/** Writes HTML and SVG. Every text and attribute value is escaped; there is no way to add raw markup. */
final class Markup {
    private final StringBuilder out = new StringBuilder();
    private final Deque<String> open = new ArrayDeque<>();

    /** The attributes are names and values in turn. */
    Markup open(String tag, Object... attributes) {
        out.append('<').append(tag);
        for (int i = 0; i < attributes.length; i += 2) {
            Object value = attributes[i + 1];
            out.append(' ').append(attributes[i]).append("=\"");
            escape(value instanceof Double number ? Figures.decimal(number, 1) : value.toString());
            out.append('"');
        }
        out.append('>');
        open.push(tag);
        return this;
    }

    Markup close() {
        out.append("</").append(open.pop()).append('>');
        return this;
    }

    Markup element(String tag, String text, Object... attributes) {
        open(tag, attributes);
        escape(text);
        return close();
    }

    private void escape(String text) {
        out.append(
                PlainText.inert(text).replace("&", "&amp;").replace("<", "&lt;").replace("\"", "&quot;"));
    }

    @Override
    public String toString() {
        return out.toString();
    }
}
