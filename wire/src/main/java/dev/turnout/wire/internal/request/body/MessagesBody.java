package dev.turnout.wire.internal.request.body;

import dev.turnout.wire.internal.request.json.Names;
import dev.turnout.wire.internal.request.json.Node;
import dev.turnout.wire.internal.request.translate.BillingHeader;
import dev.turnout.wire.internal.request.translate.DeferredTools;
import dev.turnout.wire.internal.request.translate.OutputFormat;
import dev.turnout.wire.internal.request.translate.Quirk;
import dev.turnout.wire.internal.request.translate.Schemas;
import dev.turnout.wire.internal.request.translate.Target;
import java.util.ArrayList;
import java.util.List;

/** An Anthropic Messages body. */
final class MessagesBody extends Body {
    private final Thinking thinking;

    MessagesBody(Node root, Target target) {
        super(root, target);
        this.thinking = new Thinking(root, target);
    }

    @Override
    public List<Step> steps() {
        List<Step> steps = new ArrayList<>();
        for (Node message : history().elements()) {
            if (message.get("content").isArray() && message.text("role").equals("assistant")) {
                steps.add(new MessagesStep(message.get("content")));
            }
        }
        return steps;
    }

    @Override
    public List<CallMention> callMentions() {
        List<CallMention> mentions = new ArrayList<>();
        for (Node message : history().elements()) {
            for (Node block : message.get("content").elements()) {
                switch (block.type()) {
                    case "tool_use" -> mentions.add(new CallMention(block, "id", true));
                    case "tool_result" -> mentions.add(new CallMention(block, "tool_use_id", false));
                    default -> {}
                }
            }
        }
        return mentions;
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
        }
        // It needs a beta header, and a client's are not passed on.
        target.changes().drop(root, "context_management", "the provider is not sent the client's beta flags");
        dropEmptyMessages();
        placeSystemMessages();
        List<Node> messages = history().elements();
        if (!messages.isEmpty() && messages.getLast().text("role").equals("assistant")) {
            trimPrefill(messages.getLast());
        }
    }

    private void placeSystemMessages() {
        List<Node> messages = history().elements();
        for (int i = 0; i < messages.size(); i++) {
            if (messages.get(i).text("role").equals("system") && !takesSystemAt(messages, i)) {
                demoteWithoutSettings(messages.get(i));
            }
        }
    }

    /** Blank text and empty messages are refused. Other models write both, and dropping a seal can leave one. */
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
        for (Node member : message.members()) {
            if (!member.key().equals("role") && !member.key().equals("content")) {
                member.remove();
                target.changes().add("dropped a system message's " + Names.shown(member.key()) + ": " + REFUSED);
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
            root.get("tool_choice").put("type", "auto").remove("name");
            target.changes().add("sent tool_choice as auto: this model cannot be forced to call a tool");
        }
        thinking.fitModel();
    }

    @Override
    public void finish(List<String> omitted) {
        thinking.fitRequest();
        CacheMarkers.place(root, target, !omitted.contains("cache_control"));
    }

    @Override
    public List<String> limitFields() {
        return List.of("max_tokens");
    }
}
