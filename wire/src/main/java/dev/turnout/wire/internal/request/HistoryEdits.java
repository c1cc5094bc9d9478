package dev.turnout.wire.internal.request;

import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.request.codec.AssistantStep;
import dev.turnout.wire.internal.request.codec.RequestBody;
import java.util.List;

/**
 * A router's edits to the history of one request. The client never sees them, but signed reasoning is bound to what came
 * before it. So they are stored with the reply's signatures, and made again before that reply on later turns.
 */
final class HistoryEdits {
    private final Node edits = Node.array();

    void note(String text) {
        edits.add(Node.object().put("note", text));
    }

    void entry(Node entry) {
        edits.add(Node.object().put("entry", entry.json()));
    }

    void showReasoning() {
        edits.add(Node.object().put("show_reasoning", true));
    }

    /** Empty if there were none. */
    String json() {
        return edits.elements().isEmpty()
                ? ""
                : Node.object().put("edits", edits).json();
    }

    static void repeat(String json, RequestBody body, List<AssistantStep> steps, AssistantStep reply) {
        for (Node edit : Node.embedded(json).get("edits").elements()) {
            if (edit.has("note")) {
                body.addNote(edit.text("note"), reply.first());
            } else if (edit.has("entry")) {
                reply.first().insertBefore(Node.embedded(edit.text("entry")));
            } else {
                steps.subList(0, steps.indexOf(reply)).forEach(AssistantStep::showReasoning);
            }
        }
    }
}
