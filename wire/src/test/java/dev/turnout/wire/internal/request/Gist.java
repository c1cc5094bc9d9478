package dev.turnout.wire.internal.request;

import dev.turnout.wire.Conversation;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Role;
import dev.turnout.wire.internal.Json;
import java.util.ArrayList;
import java.util.List;

/** What every format must keep of a conversation, without what they group, join or name differently. */
final class Gist {
    private Gist() {}

    static List<String> of(Conversation conversation) {
        List<String> gist = new ArrayList<>();
        for (Message message : conversation.messages()) {
            add(message.role() == Role.ASSISTANT ? "said " : "told ", message.parts(), gist);
        }
        return gist;
    }

    private static void add(String who, List<Part> parts, List<String> gist) {
        for (Part part : parts) {
            switch (part) {
                case Part.Text text ->
                    text.text().lines().filter(line -> !line.isBlank()).forEach(line -> gist.add(who + line));
                case Part.ToolCall call -> gist.add("call " + call.id() + " " + Json.MAPPER.readTree(call.arguments()));
                case Part.ToolResult result -> add("result " + result.callId() + " ", result.content(), gist);
                case Part.Image image -> gist.add("image " + image.url());
                case Part.Document document -> gist.add("document " + document.url());
                case Part.Native other -> gist.add("native " + other.type());
                case Part.Reasoning unused -> {}
            }
        }
    }
}
