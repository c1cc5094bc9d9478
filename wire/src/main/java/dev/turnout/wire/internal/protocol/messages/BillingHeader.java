package dev.turnout.wire.internal.protocol.messages;

import dev.turnout.wire.internal.json.Node;

/** The line that Claude Code puts before its system prompt. It varies by request, so it spoils others' caches. */
final class BillingHeader {
    static final String REMOVED = "dropped the billing header: only Anthropic reads it";
    private static final String START = "x-anthropic-billing-header:";

    private BillingHeader() {}

    static boolean opens(String text) {
        return text.startsWith(START);
    }

    /** Takes the line out of a Messages body, and tells whether it was there. */
    static boolean remove(Node body) {
        Node system = body.get("system");
        boolean blocks = !system.elements().isEmpty();
        Node holder = blocks ? system.elements().getFirst() : body;
        String field = blocks ? "text" : "system";
        String text = holder.text(field);
        if (!opens(text)) {
            return false;
        }
        String rest = text.indexOf('\n') < 0 ? "" : text.substring(text.indexOf('\n') + 1);
        if (!rest.isBlank()) {
            holder.put(field, rest);
        } else if (system.elements().size() > 1) {
            holder.remove();
        } else {
            system.remove();
        }
        return true;
    }
}
