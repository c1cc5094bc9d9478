package dev.turnout.wire.internal.protocol.messages;

import dev.turnout.wire.internal.billing.BillingOptions;
import dev.turnout.wire.internal.billing.ToolLimit;
import dev.turnout.wire.internal.json.Expect;
import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.json.SafeNames;
import dev.turnout.wire.internal.request.codec.AssistantStep;
import dev.turnout.wire.internal.request.codec.OutputFormat;
import dev.turnout.wire.internal.request.codec.Quirk;
import dev.turnout.wire.internal.request.codec.Recipient;
import dev.turnout.wire.internal.request.codec.RequestBody;
import dev.turnout.wire.internal.request.codec.Schemas;
import dev.turnout.wire.internal.request.codec.SettingTable;
import dev.turnout.wire.internal.request.codec.ToolCallRef;
import dev.turnout.wire.internal.request.codec.ToolChoice;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An Anthropic Messages body. */
final class MessagesRequestBody extends RequestBody {
    // Claude 3 stops at the first of these limits, and every later Claude reaches the last.
    private static final int SHORT_LIMIT = 4096;
    private static final int USUAL_LIMIT = 8192;
    private static final int CLAUDE_LIMIT = 32_000;

    private final Thinking thinking;

    MessagesRequestBody(Node root, Recipient target) {
        super(root, target);
        this.thinking = new Thinking(root, target);
    }

    @Override
    public @Nullable String effort() {
        return thinking.effort();
    }

    @Override
    public boolean asksForReasoning() {
        return super.asksForReasoning() || root.get("thinking").type().equals("adaptive");
    }

    @Override
    public @Nullable OutputFormat outputFormat() {
        Node demand = root.has("output_format")
                ? root.get("output_format")
                : root.get("output_config").get("format");
        return OutputFormat.read(demand, demand, true);
    }

    @Override
    public @Nullable Attachment attachment(Node block) {
        Node source = block.get("source");
        return switch (block.type()) {
            case "image" -> new Attachment(true, source.text("data"));
            case "document" ->
                source.type().equals("text") || source.has("content")
                        ? null
                        : new Attachment(false, source.text("data"));
            case "container_upload" -> new Attachment(false, "");
            default -> null;
        };
    }

    @Override
    public List<ToolLimit.Field> toolLimits() {
        return root.get("tools").elements().stream()
                .filter(tool ->
                        Stream.of("web_search_", "web_fetch_", "advisor_").anyMatch(tool.type()::startsWith))
                .map(tool -> ToolLimit.Field.of(
                        tool,
                        "max_uses",
                        BillingOptions.billedTools(List.of(tool)),
                        tool.type().startsWith("advisor_")))
                .toList();
    }

    @Override
    public boolean mayBeTrimmed() {
        return root.get("context_management").get("edits").elements().stream()
                .anyMatch(edit -> !edit.type().startsWith("clear_thinking"));
    }

    @Override
    public boolean isTransient(Node block) {
        return super.isTransient(block)
                || (block.get("text").length() < 1024 && BillingHeader.opens(block.text("text")));
    }

    @Override
    public boolean set(SettingTable.Kind kind, Node field) {
        switch (kind) {
            case OUTPUT_LIMIT -> root.put("max_tokens", Expect.count(field));
            case SAMPLING, TOP_K, CACHE_CONTROL -> copy(field);
            case STOP -> setStops(SettingTable.stopSequences(field));
            default -> {
                return false;
            }
        }
        return true;
    }

    private void setStops(List<String> sequences) {
        List<Node> sent = sequences.stream()
                .filter(sequence -> !sequence.isBlank())
                .map(Node::string)
                .toList();
        if (sent.size() < sequences.size()) {
            target.changes().notInFormat("blank stop sequences");
        }
        if (!sent.isEmpty()) {
            root.put("stop_sequences", Node.array(sent));
        }
    }

    @Override
    public void setToolChoice(ToolChoice choice) {
        Node written = Node.typed(
                        switch (choice.mode()) {
                            case UNSTATED, AUTO -> "auto";
                            case NONE -> "none";
                            case REQUIRED -> choice.name() == null ? "any" : "tool";
                        })
                .put("name", choice.name());
        if (choice.serial() && choice.mode() != ToolChoice.Mode.NONE) {
            written.put("disable_parallel_tool_use", true);
        }
        if (choice.serial() || choice.mode() != ToolChoice.Mode.UNSTATED) {
            root.put("tool_choice", written);
        }
    }

    /** The newer models show none unless they are asked. */
    @Override
    public void showReasoningSummary() {
        if (root.get("thinking").type().equals("adaptive")) {
            root.get("thinking").put("display", "summarized");
        }
    }

    @Override
    protected String sureEffort(String asked) {
        return asked;
    }

    /** Clients send one message as a string or as a block, and thinking is bound to it either way. So the note is a block. */
    @Override
    protected void addText(Node entry, String text) {
        if (entry.get("content").hasText()) {
            entry.put("content", Node.array().add(Node.typed("text").put("text", entry.get("content"))));
        }
        super.addText(entry, text);
    }

    @Override
    public Integer requiredLimit() {
        return Objects.requireNonNullElse(
                target.destination().maxOutputTokens(),
                target.has(Quirk.SHORT_OUTPUT) ? SHORT_LIMIT : target.has(Quirk.CLAUDE) ? CLAUDE_LIMIT : USUAL_LIMIT);
    }

    @Override
    public List<AssistantStep> steps() {
        List<AssistantStep> steps = new ArrayList<>();
        for (Node message : history().elements()) {
            if (message.get("content").isArray() && message.text("role").equals("assistant")) {
                steps.add(new MessagesStep(message));
            }
        }
        return steps;
    }

    @Override
    public List<ToolCallRef> toolCalls() {
        List<ToolCallRef> references = new ArrayList<>();
        for (Node message : history().elements()) {
            for (Node block : message.get("content").elements()) {
                switch (block.type()) {
                    case "tool_use" -> references.add(new ToolCallRef(block, "id", true));
                    case "tool_result" -> references.add(new ToolCallRef(block, "tool_use_id", false));
                    default -> {}
                }
            }
        }
        return references;
    }

    /** Anthropic reads the billing header only at the very start, so the text goes after it. */
    @Override
    public void prependInstructions(String text) {
        Node system = root.get("system");
        List<Node> blocks = system.elements();
        if (!blocks.isEmpty() && BillingHeader.opens(blocks.getFirst().text("text"))) {
            blocks.getFirst().insertBefore(blocks.getFirst());
            blocks.getFirst().insertBefore(textBlock(text));
            blocks.getFirst().remove();
        } else if (BillingHeader.opens(system.text())) {
            String[] lines = system.text().split("\n", 2);
            root.put("system", lines[0] + "\n" + paragraphs(text, lines.length > 1 ? lines[1] : ""));
        } else {
            prepend(root, "system", text);
        }
    }

    @Override
    public void setOutput(OutputFormat output) {
        root.remove("output_format");
        if (output.schema() == null) {
            root.get("output_config").remove("format");
            prependInstructions(output.instruction());
            target.changes().add("asked for JSON in words: this format has no JSON mode");
            return;
        }
        Node schema = Schemas.parse(output.schema(), output.name());
        Schemas.fitStrict(schema, target);
        root.objectAt("output_config").put("format", Node.typed("json_schema").put("schema", schema));
    }

    @Override
    public void setEffort(String effort) {
        thinking.ask(effort);
        thinking.fitModel();
    }

    @Override
    public void fitHistory() {
        if (!target.has(Quirk.CLAUDE)) {
            if (BillingHeader.remove(root)) {
                target.changes().add(BillingHeader.REMOVED);
            }
            DeferredTools.loadAll(root, target.changes());
            target.changes().drop(root, "context_management", "only Anthropic's models take it");
        }

        dropEmptyMessages();
        placeSystemMessages();
        List<Node> messages = history().elements();
        if (!messages.isEmpty() && messages.getLast().text("role").equals("assistant")) {
            trimPrefill(messages.getLast());
        }
        answerPrefill();
    }

    private void placeSystemMessages() {
        List<Node> messages = history().elements();
        for (int i = 0; i < messages.size(); i++) {
            if (messages.get(i).text("role").equals("system") && !takesSystemAt(messages, i)) {
                demoteWithoutSettings(messages.get(i));
            }
        }
    }

    /** Blank text and empty messages are refused. Other models write both, and dropping a signature can leave one. */
    private void dropEmptyMessages() {
        List<Node> messages = history().elements();
        List<Node> empty = messages.stream().filter(this::isEmptyWithoutBlanks).toList();
        if (!empty.isEmpty() && empty.size() < messages.size()) {
            empty.forEach(Node::remove);
            target.changes().add("dropped empty messages");
        }
    }

    private boolean isEmptyWithoutBlanks(Node message) {
        Node content = message.get("content");
        for (Node block : content.elements()) {
            if (block.get("text").isBlank()) {
                block.remove();
                target.changes().add("dropped blank text");
            }
        }
        // A system message may be empty and carry a setting instead.
        return (content.isArray() ? content.elements().isEmpty() : content.isBlank())
                && message.members().size() == 2;
    }

    private void demoteWithoutSettings(Node message) {
        DeferredTools.applyChanges(root, message, target.changes());
        for (Node member : message.members()) {
            if (!member.key().equals("role") && !member.key().equals("content")) {
                member.remove();
                target.changes().add("dropped a system message's " + SafeNames.shown(member.key()) + ": " + REFUSED);
            }
        }
        demote(message);
        if (isEmptyWithoutBlanks(message)) {
            message.remove();
        }
    }

    private boolean takesSystemAt(List<Node> messages, int index) {
        return target.has(Quirk.MID_SYSTEM)
                && index > 0
                && !messages.get(index - 1).text("role").equals("assistant")
                && (index == messages.size() - 1
                        || messages.get(index + 1).text("role").equals("assistant"));
    }

    /** The start of an answer must not end in white space. */
    private void trimPrefill(Node message) {
        List<Node> blocks = message.get("content").elements();
        Node holder = blocks.isEmpty() ? message : blocks.getLast();
        String field = blocks.isEmpty() ? "content" : "text";
        String text = holder.text(field);
        if (text.length() != text.stripTrailing().length()) {
            holder.put(field, text.stripTrailing());
            target.changes().add("trimmed the white space after the last assistant message");
        }
    }

    @Override
    public void fitSettings() {
        if (root.remove("reasoning_effort")) {
            target.changes().notInFormat("reasoning_effort");
        }
        if (target.has(Quirk.NO_FORCED_TOOL) && thinking.forcesTool()) {
            throw target.cannotDo("a tool_choice that forces a call", "Set it to auto, and ask for the call in words");
        }
        if (target.has(Quirk.NO_FAST_TIER)) {
            target.changes().drop(root, "speed", REFUSED);
        }
        thinking.fitModel();
    }

    @Override
    public void finish() {
        thinking.fitRequest();
        CacheMarkers.place(
                root,
                target,
                target.has(Quirk.CACHE_MARKERS) && !target.destination().omits("cache_control"));
    }

    @Override
    public List<String> limitFields() {
        return List.of("max_tokens");
    }
}
