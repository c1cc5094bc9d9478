package dev.turnout.wire.internal.request.body;

import dev.turnout.wire.Format;
import dev.turnout.wire.internal.request.json.Node;
import dev.turnout.wire.internal.request.translate.Effort;
import dev.turnout.wire.internal.request.translate.OutputFormat;
import dev.turnout.wire.internal.request.translate.Quirk;
import dev.turnout.wire.internal.request.translate.Reasonings;
import dev.turnout.wire.internal.request.translate.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** A Chat Completions body. */
final class ChatBody extends Body {
    /** Google's documented stand-in for the signature of a call that Gemini did not make. */
    private static final String NO_SIGNATURE = "skip_thought_signature_validator";

    ChatBody(Node root, Target target) {
        super(root, target);
    }

    @Override
    public List<Step> steps() {
        return List.copyOf(chatSteps(history().elements()));
    }

    private List<ChatStep> chatSteps(List<Node> messages) {
        return messages.stream()
                .filter(message -> message.text("role").equals("assistant"))
                .map(message -> new ChatStep(message, target))
                .toList();
    }

    @Override
    public List<CallMention> callMentions() {
        List<CallMention> mentions = new ArrayList<>();
        for (Node message : history().elements()) {
            if (message.has("tool_call_id")) {
                mentions.add(new CallMention(message, "tool_call_id", false));
            }
            message.get("tool_calls").elements().forEach(call -> mentions.add(new CallMention(call, "id", true)));
        }
        return mentions;
    }

    @Override
    public void prependInstructions(String text) {
        List<Node> messages = history().elements();
        if (!messages.isEmpty() && instructs(messages.getFirst())) {
            prepend(messages.getFirst(), "content", text);
        } else {
            history().addFirst(Node.object().put("role", "system").put("content", text));
        }
    }

    private static boolean instructs(Node message) {
        String role = message.text("role");
        return role.equals("system") || role.equals("developer");
    }

    @Override
    public void setOutput(OutputFormat output) {
        if (output.schema() != null && !target.has(Quirk.NO_JSON_SCHEMA)) {
            root.put(
                    "response_format",
                    Node.typed("json_schema").put("json_schema", output.define(Node.object(), target)));
            return;
        }
        if (output.schema() != null) {
            target.changes().add("asked for the output schema in words: this model cannot enforce one");
        }
        // JSON mode is refused unless the prompt mentions JSON.
        if (output.schema() != null || !mentionsJson()) {
            prependInstructions(output.instruction());
        }
        root.put("response_format", Node.typed("json_object"));
    }

    @Override
    public void setEffort(String effort) {
        if (root.get("reasoning").isObject()) {
            root.get("reasoning").put("effort", effort).remove("max_tokens");
            root.remove("reasoning_effort");
        } else {
            root.put("reasoning_effort", effort);
        }
    }

    @Override
    public void fitHistory() {
        fitInstructions();
        chatSteps(history().elements()).forEach(this::fitStep);
        if (target.has(Quirk.THOUGHT_SIGNATURES)) {
            signCurrentTurn();
        }
        if (target.has(Quirk.MISTRAL)) {
            answerResults();
        }
    }

    private void answerResults() {
        String previous = "";
        for (Node message : history().elements()) {
            String role = message.text("role");
            if (previous.equals("tool") && role.equals("user")) {
                message.insertBefore(Node.object().put("role", "assistant").put("content", "I have the results."));
                target.changes().add("added an assistant message: this model takes no user message after a tool's");
            }
            previous = role;
        }
    }

    private void fitInstructions() {
        List<Node> leading = new ArrayList<>();
        boolean started = false;
        for (Node message : history().elements()) {
            if (!instructs(message)) {
                started = true;
            } else if (started && target.has(Quirk.ONE_SYSTEM_MESSAGE)) {
                demote(message);
            } else {
                if (!target.has(Quirk.OPENAI) && message.text("role").equals("developer")) {
                    message.put("role", "system");
                    target.changes().add("sent developer messages as system messages");
                }
                leading.add(message);
            }
        }
        if (leading.size() > 1 && target.has(Quirk.ONE_SYSTEM_MESSAGE)) {
            merge(leading);
        }
    }

    private void merge(List<Node> instructions) {
        List<Node> blocks = new ArrayList<>();
        for (Node message : instructions) {
            Node content = message.get("content");
            blocks.addAll(content.isArray() ? content.elements() : List.of(textBlock(content.text())));
        }
        boolean marked = blocks.stream().anyMatch(block -> block.has("cache_control"));
        Node merged = Node.array(blocks);
        instructions.getFirst().put("content", marked ? merged : Node.string(Reasonings.texts(merged, "\n\n")));
        instructions.subList(1, instructions.size()).forEach(Node::remove);
        target.changes().add("joined the system messages: this model takes one");
    }

    private void fitStep(ChatStep step) {
        Node message = step.message();
        // Some servers answer with these, and OpenAI refuses to read them back.
        if (message.get("tool_calls").isArray() && step.calls().isEmpty()) {
            message.remove("tool_calls");
        }
        if (Stream.of("content", "tool_calls", "function_call", "refusal", "audio")
                .noneMatch(message::has)) {
            message.put("content", "");
        }
        boolean fields = target.has(Quirk.NO_REASONING_CONTENT) && step.dropReasoningFields();
        if ((!target.has(Quirk.MISTRAL) && step.dropReasoningParts()) || fields) {
            target.changes().add("dropped earlier reasoning: " + REFUSED);
        }
        boolean needed = target.has(Quirk.NEEDS_REASONING_CONTENT) && !target.has(Quirk.NO_REASONING_CONTENT);
        if (needed && message.has("tool_calls") && !message.has(ChatStep.REASONING_CONTENT)) {
            message.put(ChatStep.REASONING_CONTENT, message.text("reasoning"));
            target.changes().add("added reasoning_content to past tool calls: this model needs it");
        }
    }

    private void signCurrentTurn() {
        List<Node> messages = history().elements();
        int start = messages.size();
        while (start > 0 && !messages.get(start - 1).text("role").equals("user")) {
            start--;
        }
        for (ChatStep step : chatSteps(messages.subList(start, messages.size()))) {
            List<CallMention> calls = step.calls();
            Node first = calls.isEmpty() ? Node.nothing() : calls.getFirst().node();
            if (first.isObject()
                    && !first.has(ChatStep.EXTRA_CONTENT)
                    && !step.message().has("reasoning_details")) {
                first.objectAt(ChatStep.EXTRA_CONTENT).objectAt("google").put("thought_signature", NO_SIGNATURE);
                target.changes().add("marked other models' calls as having no thought signature");
            }
        }
    }

    @Override
    public void fitSettings() {
        if (target.has(Quirk.NO_REASONING)) {
            target.changes().drop(root, "reasoning_effort", REFUSED);
        }
        if (target.has(Quirk.OPENAI_REASONER)) {
            target.changes().drop(root, "stop", REFUSED);
        }
        if (target.has(Quirk.MAX_COMPLETION_TOKENS)) {
            rename("max_tokens", "max_completion_tokens");
        } else if (target.has(Quirk.MAX_TOKENS_ONLY)) {
            rename("max_completion_tokens", "max_tokens");
        }
        if (target.has(Quirk.NO_JSON_SCHEMA)
                && root.get("response_format").type().equals("json_schema")) {
            setOutput(Objects.requireNonNull(OutputFormat.of(Format.OPENAI_CHAT, root)));
        }
        if (target.has(Quirk.NO_STREAM_OPTIONS) || !root.get("stream").isTrue()) {
            root.remove("stream_options");
        }
    }

    private void rename(String refused, String taken) {
        if (root.has(refused) && !root.has(taken)) {
            root.put(taken, root.get(refused));
        }
        root.remove(refused);
    }

    /** Usage is asked for even when the client declines it: no call may go unpriced. */
    @Override
    public void finish(List<String> omitted) {
        if (target.has(Quirk.CHAT_TOOLS_WITHOUT_REASONING)
                && !root.get("tools").elements().isEmpty()
                && !omitted.contains("reasoning_effort")
                && !Effort.NONE.equals(Effort.of(Format.OPENAI_CHAT, root))) {
            setEffort(Effort.NONE);
            target.changes().add("turned reasoning off: with tools, this model reasons only over openai_responses");
        }
        fitOpenAiSampling();
        if (root.get("stream").isTrue()
                && !target.has(Quirk.NO_STREAM_OPTIONS)
                && !omitted.contains("stream_options")
                && !root.get("stream_options").get("include_usage").isTrue()) {
            root.objectAt("stream_options").put("include_usage", true);
        }
    }

    @Override
    public List<String> limitFields() {
        return target.has(Quirk.MAX_COMPLETION_TOKENS)
                ? List.of("max_completion_tokens", "max_tokens")
                : List.of("max_tokens", "max_completion_tokens");
    }
}
