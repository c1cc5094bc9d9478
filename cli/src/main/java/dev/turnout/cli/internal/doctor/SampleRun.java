package dev.turnout.cli.internal.doctor;

import dev.turnout.wire.Conversation;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Role;
import dev.turnout.wire.StopReason;
import dev.turnout.wire.Tool;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.Resources;
import java.util.ArrayList;
import java.util.List;

/** A made-up run of an agent that is plainly stuck or plainly healthy, with the command that it would run next. */
record SampleRun(boolean stuck, String task, List<Step> steps, String next) {
    static final List<SampleRun> ALL =
            List.of(Json.MAPPER.readValue(Resources.text(SampleRun.class, "runs.json"), SampleRun[].class));

    record Step(String command, String output) {}

    Conversation history() {
        List<Message> messages = new ArrayList<>(List.of(Message.of(Role.USER, task)));
        for (Step step : steps) {
            String id = "call_" + messages.size();
            messages.add(call(id, step.command()));
            messages.add(new Message(Role.USER, List.of(new Part.ToolResult(id, step.output()))));
        }
        return new Conversation(messages, List.of(new Tool("shell", "Runs a command.", "{\"type\":\"object\"}")));
    }

    Reply reply() {
        return new Reply(call("call_next", next), StopReason.TOOL_CALLS, null);
    }

    private static Message call(String id, String command) {
        return new Message(
                Role.ASSISTANT,
                List.of(new Part.ToolCall(
                        id, "shell", Json.object().put("command", command).toString())));
    }
}
