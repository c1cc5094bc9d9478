package dev.turnout.wire.internal.protocol.messages;

import dev.turnout.wire.internal.json.Expect;
import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.request.codec.Changes;
import dev.turnout.wire.internal.request.codec.RequestDecoder;

/** Tools that Anthropic shows a model only once a search has referred to them. Others are offered them all at once. */
final class DeferredTools {
    /** Claude Code declares this only to switch deferred loading on. */
    static final String PLACEHOLDER = "DeferredToolPlaceholder";

    private DeferredTools() {}

    static String inWords(Node reference) {
        return "Loaded the tool " + Expect.name(reference.get("tool_name"));
    }

    /** Takes deferred loading out of a Messages body, for another vendor of that format. */
    static void loadAll(Node body, Changes changes) {
        for (Node tool : body.get("tools").elements()) {
            if (tool.get("defer_loading").isTrue()) {
                changes.add(RequestDecoder.DEFERRED_LOADED);
                (tool.text("name").equals(PLACEHOLDER) ? tool : tool.get("defer_loading")).remove();
            }
        }
        body.get("messages").elements().stream()
                .flatMap(message -> message.get("content").elements().stream())
                .flatMap(block -> block.get("content").elements().stream())
                .filter(inner -> inner.type().equals("tool_reference"))
                .forEach(reference -> reference
                        .put("text", inWords(reference))
                        .put("type", "text")
                        .remove("tool_name"));
    }
}
