package dev.turnout.delegation.internal.child;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.delegation.internal.agent.Agent;
import dev.turnout.delegation.internal.route.ToolDefinition;
import dev.turnout.delegation.progress.SubagentEvent;
import dev.turnout.wire.Part;
import dev.turnout.wire.Reply;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.Texts;
import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/** Turns an agent's steps into its child's pulse, transcript, events and {@code tool_trace}. */
final class ChildListener implements Agent.Listener {
    /** The argument that says most about a call, first one first. */
    private static final List<String> TELLING = List.of("command", "pattern", "path", "name", "action");

    private final Child child;
    private final ArrayNode trace;

    ChildListener(Child child, ArrayNode trace) {
        this.child = child;
        this.trace = trace;
    }

    @Override
    public void asking() {
        child.status.doing(Watchdog.Phase.WAITING, "thinking");
    }

    @Override
    public void replied(Reply reply) {
        child.status.doing(Watchdog.Phase.IDLE, "thinking");
        if (!reply.text().isBlank()) {
            child.status.said(reply.text());
        }
    }

    @Override
    public void calling(Part.ToolCall call) {
        String what = (Texts.line(call.name(), 64) + " " + gist(call)).strip();
        child.status.doing(
                call.name().equals(ToolDefinition.NAME) ? Watchdog.Phase.WAITING : Watchdog.Phase.IN_TOOL, what);
        child.status.log("call", call.name() + " " + call.arguments());
        child.status.report(SubagentEvent.Kind.TOOL, what);
    }

    @Override
    public void returned(Part.ToolCall call, Part.ToolResult result) {
        child.status.doing(Watchdog.Phase.IDLE, "thinking");
        child.status.log(result.error() ? "error" : "result", result.text());
        trace.addObject()
                .put("tool", call.name())
                .put("args_bytes", call.arguments().getBytes(UTF_8).length)
                .put("input_summary", gist(call))
                .put("result_bytes", result.text().getBytes(UTF_8).length)
                .put("status", result.error() ? "error" : "ok");
    }

    @Override
    public void compressed(int messagesBefore, int messagesAfter) {
        child.status.log("compressed", messagesBefore + " messages to " + messagesAfter);
    }

    @Override
    public List<String> notes() {
        List<String> notes = child.inbox.take();
        notes.forEach(note -> child.status.log("note", note));
        return notes;
    }

    private String gist(Part.ToolCall call) {
        try {
            JsonNode arguments = Json.MAPPER.readTree(call.arguments());
            return TELLING.stream()
                    .map(arguments::path)
                    .filter(JsonNode::isString)
                    .findFirst()
                    .map(value -> Texts.line(child.withoutSecrets(value.stringValue()), 100))
                    .orElse("");
        } catch (JacksonException e) {
            return "(not JSON)";
        }
    }
}
