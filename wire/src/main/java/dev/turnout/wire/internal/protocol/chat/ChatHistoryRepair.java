package dev.turnout.wire.internal.protocol.chat;

import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.request.codec.Quirk;
import dev.turnout.wire.internal.request.codec.Recipient;
import dev.turnout.wire.internal.request.codec.RequestBody;
import dev.turnout.wire.internal.request.codec.ToolCallRef;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Fits a Chat history that other models or clients wrote to what one vendor accepts. */
record ChatHistoryRepair(ChatRequestBody body, Recipient target) {
    /** Google's documented stand-in for the signature of a call that Gemini did not make. */
    private static final String NO_SIGNATURE = "skip_thought_signature_validator";

    void apply() {
        fitInstructions();
        body.chatSteps(body.history().elements()).forEach(this::fitStep);
        if (target.has(Quirk.THOUGHT_SIGNATURES)) {
            signCurrentTurn();
        }
        if (target.has(Quirk.MISTRAL)) {
            answerResults();
        }
    }

    private void answerResults() {
        String previous = "";
        for (Node message : body.history().elements()) {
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
        for (Node message : body.history().elements()) {
            if (!ChatRequestBody.instructs(message)) {
                started = true;
            } else if (started && target.has(Quirk.ONE_SYSTEM_MESSAGE)) {
                body.demote(message);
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
            blocks.addAll(content.isArray() ? content.elements() : List.of(body.textBlock(content.text())));
        }
        boolean marked = blocks.stream().anyMatch(block -> block.has("cache_control"));
        Node merged = Node.array(blocks);
        instructions.getFirst().put("content", marked ? merged : Node.string(merged.joinTexts("\n\n")));
        instructions.subList(1, instructions.size()).forEach(Node::remove);
        target.changes().add("joined the system messages: this model takes one");
    }

    private void fitStep(ChatStep step) {
        Node message = step.message();
        // Some servers answer with these, and OpenAI refuses to read them back.
        if (message.get("tool_calls").isArray()
                && message.get("tool_calls").elements().isEmpty()) {
            message.remove("tool_calls");
        }
        if (!message.has("content")
                && !message.has("tool_calls")
                && Stream.of("function_call", "refusal", "audio").noneMatch(message::has)) {
            message.put("content", "");
        }
        boolean fields = target.has(Quirk.NO_REASONING_CONTENT) && step.dropReasoningFields();
        if ((!target.has(Quirk.MISTRAL) && step.dropReasoningParts()) || fields) {
            target.changes().add("dropped earlier reasoning: " + RequestBody.REFUSED);
        }
        boolean needed = target.has(Quirk.NEEDS_REASONING_CONTENT) && !target.has(Quirk.NO_REASONING_CONTENT);
        if (needed
                && (message.has("tool_calls") || body.root().has("tools"))
                && !message.has(ChatStep.REASONING_CONTENT)) {
            message.put(ChatStep.REASONING_CONTENT, message.text("reasoning"));
            target.changes().add("added reasoning_content to past answers: this model needs it");
        }
    }

    private void signCurrentTurn() {
        List<Node> messages = body.history().elements();
        int start = messages.size();
        while (start > 0 && !messages.get(start - 1).text("role").equals("user")) {
            start--;
        }
        for (ChatStep step : body.chatSteps(messages.subList(start, messages.size()))) {
            List<ToolCallRef> calls = step.calls();
            Node first = calls.isEmpty() ? Node.nothing() : calls.getFirst().node();
            if (first.isObject()
                    && !first.has(ChatStep.EXTRA_CONTENT)
                    && !step.message().has("reasoning_details")) {
                first.objectAt(ChatStep.EXTRA_CONTENT).objectAt("google").put("thought_signature", NO_SIGNATURE);
                target.changes().add("marked other models' calls as having no thought signature");
            }
        }
    }
}
