package dev.turnout.wire.internal.protocol.responses;

import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.billing.BilledItem;
import dev.turnout.wire.internal.billing.BillingOptions;
import dev.turnout.wire.internal.billing.ToolLimit;
import dev.turnout.wire.internal.json.Expect;
import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.protocol.openai.OpenAiRequestBody;
import dev.turnout.wire.internal.reply.codec.ReplyIdentity;
import dev.turnout.wire.internal.request.codec.AssistantStep;
import dev.turnout.wire.internal.request.codec.OutputFormat;
import dev.turnout.wire.internal.request.codec.Quirk;
import dev.turnout.wire.internal.request.codec.Recipient;
import dev.turnout.wire.internal.request.codec.SettingTable;
import dev.turnout.wire.internal.request.codec.ToolCallRef;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A Responses body. */
final class ResponsesRequestBody extends OpenAiRequestBody {
    private static final String ENCRYPTED_REASONING = "reasoning.encrypted_content";
    private static final Map<String, String> OPENAI_ID_PREFIXES =
            Map.of("message", "msg", "function_call", "fc", "custom_tool_call", "ctc");

    ResponsesRequestBody(Node root, Recipient target) {
        super(root, target);
    }

    @Override
    public String historyField() {
        return "input";
    }

    @Override
    public @Nullable String effort() {
        return root.get("reasoning").textOrNull("effort");
    }

    @Override
    public @Nullable OutputFormat outputFormat() {
        return OutputFormat.read(
                root.get("text").get("format"), root.get("text").get("format"), false);
    }

    @Override
    public @Nullable Attachment attachment(Node block) {
        return switch (block.type()) {
            case "input_image", "computer_screenshot" -> new Attachment(true, block.text("image_url"));
            case "input_file" -> new Attachment(false, block.text("file_data"));
            case "item_reference" -> new Attachment(false, "");
            default -> null;
        };
    }

    @Override
    public List<ToolLimit.Field> toolLimits() {
        Set<BilledItem> billed = BillingOptions.billedTools(root.get("tools").elements());
        return billed.isEmpty() ? List.of() : List.of(ToolLimit.Field.of(root, "max_tool_calls", billed, false));
    }

    @Override
    public boolean refersToStoredPrompt() {
        return ResponsesItems.refersToStoredPrompt(root);
    }

    @Override
    public boolean takesCallId(String id) {
        return target.has(Quirk.CLAUDE) ? super.takesCallId(id) : !id.isBlank() && id.length() <= 64;
    }

    @Override
    public List<Node> compactions() {
        return items().stream().filter(item -> item.type().equals("compaction")).toList();
    }

    @Override
    public boolean lacksContent(Node item) {
        return root.get("store").isFalse()
                && item.type().equals("reasoning")
                && !item.has("encrypted_content")
                && item.get("content").elements().isEmpty();
    }

    @Override
    public boolean set(SettingTable.Kind kind, Node field) {
        if (kind == SettingTable.Kind.OUTPUT_LIMIT) {
            root.put("max_output_tokens", Expect.count(field));
        } else if (kind == SettingTable.Kind.VERBOSITY && target.has(Quirk.OPENAI_REASONER)) {
            root.objectAt("text").put("verbosity", field);
        } else {
            return kind == SettingTable.Kind.STOP
                    ? SettingTable.stopSequences(field).isEmpty()
                    : super.set(kind, field);
        }
        return true;
    }

    @Override
    protected Node forcedTool(String name) {
        return Node.typed("function").put("name", name);
    }

    @Override
    public int lowestLimit() {
        return 16;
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
    public List<AssistantStep> steps() {
        List<AssistantStep> steps = new ArrayList<>();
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
    public List<ToolCallRef> toolCalls() {
        return items().stream()
                .filter(item -> item.has("call_id"))
                .map(item -> new ToolCallRef(item, "call_id", !item.type().endsWith("_output")))
                .toList();
    }

    @Override
    public void prependInstructions(String text) {
        prepend(root, "instructions", text);
    }

    @Override
    public Node textBlock(String text) {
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
        restorePhases();
        for (Node item : items()) {
            if (item.has("id") && isForeign(item.text("id"), item)) {
                forgetId(item);
            }
            if (item.type().equals("agent_message")) {
                item.get("content").elements().forEach(this::unwrapPayload);
            }
        }
    }

    /**
     * Labels assistant messages as commentary or final answers again. A marker stands before each message whose phase was
     * kept. An answer too short to be recognised has none, and is a final one if nothing of the model's follows it.
     */
    private void restorePhases() {
        String phase = null;
        boolean marked = false;
        Node unlabelled = null;
        for (Node item : items()) {
            if (item.type().equals(ResponsesItems.PHASE)) {
                phase = item.text("phase");
                marked = true;
                item.remove();
                continue;
            }
            if (marked && unlabelled != null && !ResponsesItems.fromModel(item)) {
                unlabelled.put("phase", "final_answer");
            }
            unlabelled = item.text("role").equals("assistant") && !item.has("phase") ? item : null;
            if (unlabelled != null && phase != null) {
                item.put("phase", phase);
                unlabelled = null;
                phase = null;
            }
        }
    }

    private boolean isForeign(String id, Node item) {
        return ReplyIdentity.isMinted(id)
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
    public void finish() {
        fitEffort();
        fitSampling();
        boolean reasons = target.has(Quirk.OPENAI_REASONER) || root.has("reasoning");
        if (reasons
                && root.get("store").isFalse()
                && !root.has("include")
                && !target.destination().omits("include")) {
            root.put("include", Node.array().add(Node.string(ENCRYPTED_REASONING)));
        }
    }

    @Override
    public List<String> limitFields() {
        return List.of("max_output_tokens");
    }
}
