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

    /** Carries out a system message's changes to the tools, and puts words in their place, for a model that takes none. */
    static void applyChanges(Node body, Node message, Changes changes) {
        for (Node block : message.get("content").elements()) {
            boolean adds = block.type().equals("tool_addition");
            if (!adds && !block.type().equals("tool_removal")) {
                continue;
            }
            Node definition = block.get("tool").get("definition");
            String name = (definition.present() ? definition : block.get("tool")).text("name");
            for (Node tool : body.get("tools").elements()) {
                if (tool.text("name").equals(name)) {
                    (adds && !definition.present() ? tool.get("defer_loading") : tool).remove();
                }
            }
            if (definition.present()) {
                (body.get("tools").isArray() ? body : body.put("tools", Node.array()))
                        .get("tools")
                        .add(definition);
            }
            block.insertBefore(Node.typed("text")
                    .put("text", "The tool " + name + (adds ? " is now available." : " is no longer available.")));
            block.remove();
            changes.add("made a change of tools in the list of tools: this model takes none in a message");
        }
    }
}
