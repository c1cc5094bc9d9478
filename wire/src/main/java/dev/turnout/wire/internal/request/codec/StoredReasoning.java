package dev.turnout.wire.internal.request.codec;

import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.internal.json.Node;
import java.util.ArrayList;
import java.util.List;

/**
 * What a provider wants back with one of its answers, beyond the text and the calls.
 *
 * @param reasoning the readable reasoning that had no signature
 */
public record StoredReasoning(String reasoning, List<Placed> signatures) {
    /**
     * A signature and where it stood.
     *
     * @param position how many texts and calls came before it
     * @param call the index of the call that bore it or came directly after it; otherwise -1
     */
    public record Placed(Node signature, int position, int call) {}

    /** The index among a step's texts and calls before which a signature goes back, given those of its calls. */
    static int place(Placed placed, List<Integer> callPositions) {
        // A Chat client moves all text before the calls, so a call is the surer landmark.
        boolean byCall = placed.position > 0 && placed.call >= 0 && placed.call < callPositions.size();
        return byCall ? callPositions.get(placed.call) : placed.position;
    }

    public static StoredReasoning of(Message answer) {
        List<Placed> signatures = new ArrayList<>();
        List<Node> waiting = new ArrayList<>();
        List<String> unsigned = new ArrayList<>();
        int position = 0;
        int calls = 0;
        for (Part part : answer.parts()) {
            if (part instanceof Part.Reasoning(String text, Part.Signature signature)) {
                if (signature == null) {
                    unsigned.add(text);
                } else {
                    waiting.add(Node.embedded(signature.json()));
                }
            } else if (part instanceof Part.ToolCall call) {
                if (call.signature() != null) {
                    waiting.add(Node.embedded(call.signature().json()));
                }
                settle(waiting, position++, calls++, signatures);
            } else if (part instanceof Part.Text text && !text.text().isBlank()) {
                settle(waiting, position++, -1, signatures);
            }
        }
        settle(waiting, position, -1, signatures);
        return new StoredReasoning(String.join("\n\n", unsigned), signatures);
    }

    private static void settle(List<Node> waiting, int position, int call, List<Placed> signatures) {
        waiting.stream()
                .filter(Node::isObject)
                .forEach(signature -> signatures.add(new Placed(signature, position, call)));
        waiting.clear();
    }

    public String json() {
        Node placed = Node.array();
        for (Placed each : signatures) {
            placed.add(Node.object()
                    .put("position", each.position)
                    .put("call", each.call)
                    .put("seal", each.signature.json()));
        }
        return Node.object().put("reasoning", reasoning).put("seals", placed).json();
    }

    public static StoredReasoning parse(String json) {
        Node stored = Node.embedded(json);
        List<Placed> signatures = new ArrayList<>();
        for (Node each : stored.get("seals").elements()) {
            int position = (int) each.get("position").number();
            int call = (int) each.get("call").number();
            signatures.add(new Placed(Node.embedded(each.text("seal")), position, call));
        }
        return new StoredReasoning(stored.text("reasoning"), signatures);
    }
}
