package dev.turnout.wire.internal.request.body;

import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.internal.request.json.Node;
import java.util.ArrayList;
import java.util.List;

/**
 * What a provider wants back with one of its answers, beyond the text and the calls.
 *
 * @param reasoning the readable reasoning that had no seal
 */
public record Original(String reasoning, List<Placed> seals) {
    /**
     * A seal and where it stood.
     *
     * @param position how many texts and calls came before it
     * @param call the index of the call that bore it or came directly after it; otherwise -1
     */
    public record Placed(Node seal, int position, int call) {}

    /** The index among a step's texts and calls before which a seal goes back, given those of its calls. */
    static int place(Placed placed, List<Integer> callPositions) {
        // A Chat client moves all text before the calls, so a call is the surer landmark.
        boolean byCall = placed.position > 0 && placed.call >= 0 && placed.call < callPositions.size();
        return byCall ? callPositions.get(placed.call) : placed.position;
    }

    public static Original of(Message answer) {
        List<Placed> seals = new ArrayList<>();
        List<Node> waiting = new ArrayList<>();
        List<String> unsealed = new ArrayList<>();
        int position = 0;
        int calls = 0;
        for (Part part : answer.parts()) {
            if (part instanceof Part.Reasoning(String text, Part.Seal seal)) {
                if (seal == null) {
                    unsealed.add(text);
                } else {
                    waiting.add(Node.embedded(seal.json()));
                }
            } else if (part instanceof Part.ToolCall call) {
                if (call.seal() != null) {
                    waiting.add(Node.embedded(call.seal().json()));
                }
                settle(waiting, position++, calls++, seals);
            } else if (part instanceof Part.Text text && !text.text().isBlank()) {
                settle(waiting, position++, -1, seals);
            }
        }
        settle(waiting, position, -1, seals);
        return new Original(String.join("\n\n", unsealed), seals);
    }

    private static void settle(List<Node> waiting, int position, int call, List<Placed> seals) {
        waiting.stream().filter(Node::isObject).forEach(seal -> seals.add(new Placed(seal, position, call)));
        waiting.clear();
    }

    public String json() {
        Node placed = Node.array();
        for (Placed each : seals) {
            placed.add(Node.object()
                    .put("position", each.position)
                    .put("call", each.call)
                    .put("seal", each.seal.json()));
        }
        return Node.object().put("reasoning", reasoning).put("seals", placed).json();
    }

    public static Original parse(String json) {
        Node stored = Node.embedded(json);
        List<Placed> seals = new ArrayList<>();
        for (Node each : stored.get("seals").elements()) {
            int position = (int) each.get("position").number();
            int call = (int) each.get("call").number();
            seals.add(new Placed(Node.embedded(each.text("seal")), position, call));
        }
        return new Original(stored.text("reasoning"), seals);
    }
}
