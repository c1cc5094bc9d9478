package dev.turnout.wire.internal.protocol.messages;

import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.request.codec.Recipient;
import java.util.ArrayList;
import java.util.List;

/** Anthropic caches only up to a marked block, and refuses a request with more than four marks. */
final class CacheMarkers {
    private static final int MOST = 4;
    private static final String FIELD = "cache_control";

    private CacheMarkers() {}

    /** Keeps the client's markers, and marks the last block too if that is wanted and there is room. */
    static void place(Node root, Recipient target, boolean markLast) {
        List<Node> bearers = new ArrayList<>();
        collect(root.get("tools"), bearers);
        collect(root.get("system"), bearers);
        List<Node> messages = root.get("messages").elements();
        messages.forEach(message -> collect(message.get("content"), bearers));
        if (root.has(FIELD)) {
            bearers.add(root);
        }
        // The latest markers cover the most.
        for (Node extra : bearers.subList(0, Math.max(0, bearers.size() - MOST))) {
            target.changes().drop(extra, FIELD, "at most four are allowed");
        }
        if (markLast && bearers.size() < MOST && !root.has(FIELD) && !messages.isEmpty()) {
            markLast(messages.getLast());
        }
    }

    private static void collect(Node blocks, List<Node> bearers) {
        for (Node block : blocks.elements()) {
            collect(block.get("content"), bearers);
            if (block.has(FIELD)) {
                bearers.add(block);
            }
        }
    }

    private static void markLast(Node message) {
        if (message.get("content").hasText()) {
            message.put("content", Node.array().add(Node.typed("text").put("text", message.get("content"))));
        }
        List<Node> blocks = message.get("content").elements();
        Node last = blocks.isEmpty() ? Node.nothing() : blocks.getLast();
        if (last.isObject() && !last.has(FIELD) && !MessagesStep.isThinking(last)) {
            last.put(FIELD, Node.typed("ephemeral"));
        }
    }
}
