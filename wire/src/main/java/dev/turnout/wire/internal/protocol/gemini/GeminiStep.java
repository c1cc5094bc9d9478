package dev.turnout.wire.internal.protocol.gemini;

import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.request.codec.AssistantStep;
import dev.turnout.wire.internal.request.codec.StoredReasoning;
import dev.turnout.wire.internal.request.codec.ToolCallRef;
import java.util.List;

/** One entry of the model's, whose parts may each bear a thought signature. */
record GeminiStep(Node first) implements AssistantStep {
    @Override
    public String text() {
        return first.get("parts").joinTexts("");
    }

    @Override
    public String reasoning() {
        return "";
    }

    @Override
    public List<ToolCallRef> calls() {
        return callParts().stream()
                .map(part -> new ToolCallRef(part.get("functionCall"), "id", true))
                .toList();
    }

    @Override
    public List<Node> signatures() {
        return first.get("parts").elements().stream()
                .map(part -> part.get(GeminiProtocol.SIGNATURE))
                .filter(Node::present)
                .toList();
    }

    @Override
    public void drop(Node signature) {
        signature.remove();
    }

    @Override
    public void restore(StoredReasoning original) {
        for (StoredReasoning.Placed placed : original.signatures()) {
            boolean onCall = placed.call() >= 0 && placed.call() < callParts().size();
            GeminiRequestEncoder.signed(
                    onCall
                            ? callParts().get(placed.call())
                            : first.get("parts").elements().getLast(),
                    placed.signature());
        }
    }

    @Override
    public void showReasoning() {}

    private List<Node> callParts() {
        return first.get("parts").elements().stream()
                .filter(part -> part.has("functionCall"))
                .toList();
    }
}
