package dev.turnout.wire.internal.request;

import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.protocol.Protocols;
import java.util.List;

/** Shows the traffic of the tools that a vendor defines as ordinary calls and results, for routers and judges to read. */
public final class BuiltInTools {
    private BuiltInTools() {}

    public static Message asCalls(Message message) {
        return message.parts().stream().noneMatch(Part.Native.class::isInstance)
                ? message
                : new Message(
                        message.role(),
                        message.parts().stream()
                                .flatMap(part -> asCalls(part).stream())
                                .toList());
    }

    private static List<Part> asCalls(Part part) {
        List<Part> read = part instanceof Part.Native block
                ? Protocols.of(block.format()).toolTraffic(Node.embedded(block.json()))
                : List.of();
        return read.isEmpty() ? List.of(part) : read;
    }
}
