package dev.turnout.wire.internal.request.codec;

import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Role;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Puts each batch of results directly after its calls. Responses lets anything come between the two, and clients cut
 * histories anywhere; Chat and Messages refuse both.
 */
final class ToolResultPairing {
    static final String NO_RESULT = "No result was recorded for this call.";

    private ToolResultPairing() {}

    static List<Message> arrange(List<Message> history, Changes changes) {
        // A step's results fill its list as they turn up; the lists become messages at the end.
        record Entry(Role role, List<Part> parts) {}
        List<Entry> entries = new ArrayList<>();
        Map<String, Deque<Entry>> awaited = new LinkedHashMap<>();
        for (Message message : history) {
            List<Part> rest = new ArrayList<>();
            for (Part part : message.parts()) {
                if (!(part instanceof Part.ToolResult result)) {
                    rest.add(part);
                    continue;
                }
                Deque<Entry> steps = awaited.get(result.callId());
                if (steps == null || steps.isEmpty()) {
                    changes.add("sent a tool result as text: its call is not in the history");
                    rest.addAll(result.content());
                } else {
                    steps.removeLast().parts.add(result);
                }
            }
            if (!rest.isEmpty()) {
                entries.add(new Entry(message.role(), rest));
            }
            if (message.role() == Role.ASSISTANT) {
                Entry results = new Entry(Role.USER, new ArrayList<>());
                entries.add(results);
                for (Part.ToolCall call : message.parts(Part.ToolCall.class)) {
                    awaited.computeIfAbsent(call.id(), id -> new ArrayDeque<>(1))
                            .add(results);
                }
            }
        }
        awaited.forEach((id, steps) -> steps.forEach(step -> {
            changes.add("added a result for a tool call that had none");
            step.parts.add(new Part.ToolResult(id, NO_RESULT));
        }));
        return entries.stream()
                .filter(entry -> !entry.parts.isEmpty())
                .map(entry -> new Message(entry.role, entry.parts))
                .toList();
    }
}
