package dev.turnout.wire.internal.request.body;

import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.request.json.Node;
import dev.turnout.wire.internal.request.translate.OutputFormat;
import dev.turnout.wire.internal.request.translate.Quirk;
import dev.turnout.wire.internal.request.translate.Reasonings;
import dev.turnout.wire.internal.request.translate.ResponsesItems;
import dev.turnout.wire.internal.request.translate.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A Responses body. */
final class ResponsesBody extends Body {
    private static final String ENCRYPTED_REASONING = "reasoning.encrypted_content";
    private static final Map<String, String> OPENAI_ID_PREFIXES =
            Map.of("message", "msg", "function_call", "fc", "custom_tool_call", "ctc");

    ResponsesBody(Node root, Target target) {
        super(root, target);
    }

    @Override
    public Node history() {
        return ResponsesItems.input(root);
    }

    /** The items, without turning a lone string into one. */
    private List<Node> items() {
        return root.get("input").elements();
    }

    @Override
    public List<Step> steps() {
        List<Step> steps = new ArrayList<>();
        List<Node> run = new ArrayList<>();
        Node input = root.get("input");
        for (Node item : items()) {
            if (ResponsesItems.fromModel(item)) {
                run.add(item);
            } else if (!run.isEmpty()) {
                steps.add(new ResponsesStep(run, input, item));
                run = new ArrayList<>();
            }
        }
        if (!run.isEmpty()) {
            steps.add(new ResponsesStep(run, input, null));
        }
        return steps;
    }

    @Override
    public List<CallMention> callMentions() {
        return items().stream()
                .filter(item -> item.has("call_id"))
                .map(item -> new CallMention(item, "call_id", !item.type().endsWith("_output")))
                .toList();
    }

    @Override
    public void prependInstructions(String text) {
        prepend(root, "instructions", text);
    }

    @Override
    Node textBlock(String text) {
        return Node.typed("input_text").put("text", text);
    }

    @Override
    public void setOutput(OutputFormat output) {
        boolean anyObject = output.schema() == null;
        // JSON mode is refused unless the input mentions JSON; the instructions do not count.
        if (anyObject && !mentionsJson()) {
            history().addFirst(Node.object().put("role", "system").put("content", output.instruction()));
        }
        Node format = anyObject ? Node.typed("json_object") : output.define(Node.typed("json_schema"), target);
        root.objectAt("text").put("format", format);
    }

    @Override
    public void setEffort(String effort) {
        root.objectAt("reasoning").put("effort", effort);
    }

    @Override
    public void fitHistory() {
        for (Node item : items()) {
            if (item.has("id") && isForeign(item.text("id"), item)) {
                forgetId(item);
            }
            if (item.type().equals("agent_message")) {
                item.get("content").elements().forEach(this::unwrapPayload);
            }
        }
    }

    private boolean isForeign(String id, Node item) {
        return Reasonings.isMinted(id)
                || (target.has(Quirk.OPENAI)
                        && !id.startsWith(OPENAI_ID_PREFIXES.getOrDefault(ResponsesItems.type(item), "")));
    }

    private void forgetId(Node item) {
        if (!ResponsesItems.type(item).equals("item_reference")) {
            item.remove("id");
        } else if (item.text("id").startsWith("rs_")) {
            item.remove();
            target.changes().add("dropped a reference to another model's reasoning");
        } else {
            throw new WireException(item.path() + " refers to an item that no provider has stored. "
                    + "Set store to false in the client, so that it sends whole items.");
        }
    }

    private void unwrapPayload(Node part) {
        if (ResponsesItems.isPlainPayload(part)) {
            part.insertBefore(textBlock(part.text("encrypted_content")));
            part.remove();
            target.changes().add("sent an agent's message as text: it was never encrypted");
        }
    }

    @Override
    public void fitSettings() {
        if (target.has(Quirk.NO_REASONING)) {
            target.changes().drop(root, "reasoning", REFUSED);
            root.get("include").elements().stream()
                    .filter(included -> included.text().equals(ENCRYPTED_REASONING))
                    .forEach(Node::remove);
        }
        if (!root.get("stream").isTrue()) {
            root.remove("stream_options");
        }
    }

    /** Reasoning that the provider does not store can come back only in encrypted form. */
    @Override
    public void finish(List<String> omitted) {
        fitOpenAiSampling();
        boolean reasons = target.has(Quirk.OPENAI_REASONER) || root.has("reasoning");
        if (reasons && root.get("store").isFalse() && !root.has("include") && !omitted.contains("include")) {
            root.put("include", Node.array().add(Node.string(ENCRYPTED_REASONING)));
        }
    }

    @Override
    public List<String> limitFields() {
        return List.of("max_output_tokens");
    }
}
