package dev.turnout.wire.internal.request;

import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.json.SafeNames;
import dev.turnout.wire.internal.request.codec.Changes;
import dev.turnout.wire.internal.request.codec.RequestBody;
import dev.turnout.wire.internal.request.codec.ToolCallRef;
import dev.turnout.wire.internal.request.codec.ToolNames;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Makes past calls acceptable to a provider other than the one that made them. A new id depends only on the old one
 * and on how often that came before, so every turn maps alike and the prompt cache holds.
 */
final class ToolCallRepair {
    private final RequestBody body;
    private final Changes changes;
    private final Set<String> taken = new HashSet<>();
    private final Map<String, Integer> rewrites = new HashMap<>();

    private ToolCallRepair(RequestBody body, Changes changes) {
        this.body = body;
        this.changes = changes;
    }

    static void apply(RequestBody body, ToolNames names, Changes changes) {
        ToolCallRepair repair = new ToolCallRepair(body, changes);
        // The ids sent for the latest calls that had one id, and the batch that they were in.
        record Sent(int batch, Deque<String> ids) {}
        Map<String, Sent> sent = new HashMap<>();
        int batch = 0;
        for (ToolCallRef reference : body.toolCalls()) {
            String id = reference.id();
            Sent earlier = sent.get(id);
            String fitted = id;
            if (reference.isCall()) {
                if (!reference.node().isObject()) {
                    continue;
                }
                if (earlier == null || earlier.batch != batch) {
                    earlier = new Sent(batch, new ArrayDeque<>(1));
                    sent.put(id, earlier);
                }
                fitted = repair.idFor(id, !earlier.ids.isEmpty());
                earlier.ids.add(fitted);
                repair.fitFunction(reference, names);
            } else {
                batch++;
                if (earlier != null) {
                    fitted = earlier.ids.size() > 1 ? earlier.ids.removeFirst() : earlier.ids.getFirst();
                }
            }
            if (!fitted.equals(id)) {
                reference.node().put(reference.idField(), fitted);
                changes.add("rewrote call ids that this provider refuses");
            }
        }
    }

    private String idFor(String id, boolean repeatsInBatch) {
        if (body.takesCallId(id) && (taken.add(id) || (!repeatsInBatch && body.callIdsMayRepeat()))) {
            return id;
        }
        String fresh;
        do {
            String digest =
                    SafeNames.digest(id, rewrites.merge(id, 1, Integer::sum).toString());
            fresh = body.newCallId(id, digest);
        } while (!taken.add(fresh));
        return fresh;
    }

    /** Models invent names and leave arguments unfinished, and providers refuse to read either back. */
    private void fitFunction(ToolCallRef call, ToolNames names) {
        Node function = call.function();
        String name = function.text("name");
        if (function.has("name") && !SafeNames.isPlain(name, ToolNames.LONGEST) && !names.declares(name)) {
            function.put("name", ToolNames.repaired(name));
            changes.add("renamed a past call to a tool that does not exist");
        }
        Node arguments = function.get("arguments");
        if (arguments.isString() && !Node.embedded(arguments.text()).isObject()) {
            function.put(
                    "arguments", ToolCallRef.asObject(arguments.text(), changes).json());
        }
    }
}
