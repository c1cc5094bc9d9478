package dev.turnout.wire.internal.request.translate;

import dev.turnout.wire.internal.request.json.Expect;
import dev.turnout.wire.internal.request.json.Node;

/** Tools that Anthropic shows a model only once a search has referred to them. Others are offered them all at once. */
public final class DeferredTools {
    /** Claude Code declares this only to switch deferred loading on. */
    static final String PLACEHOLDER = "DeferredToolPlaceholder";

    static final String LOADED = "offered deferred tools at once: this target cannot load them later";

    private DeferredTools() {}

    static String inWords(Node reference) {
        return "Loaded the tool " + Expect.name(reference.get("tool_name"));
    }

    /** Takes deferred loading out of a Messages body, for another vendor of that format. */
    public static void loadAll(Node body, Changes changes) {
        for (Node tool : body.get("tools").elements()) {
            if (tool.get("defer_loading").isTrue()) {
                changes.add(LOADED);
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
