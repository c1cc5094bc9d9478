package dev.turnout.wire.internal.reply;

import dev.turnout.wire.Part;
import dev.turnout.wire.Reply;
import dev.turnout.wire.internal.ClientTool;
import dev.turnout.wire.internal.ReplyShape;
import dev.turnout.wire.internal.reply.event.Block;
import dev.turnout.wire.internal.reply.event.Decoding;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns a finished reply into the events that would have streamed it. */
final class Recital {
    private Recital() {}

    static void recite(Reply reply, ReplyShape client, Decoding out) {
        for (Part part : reply.message().parts()) {
            switch (part) {
                case Part.Text text -> block(out, new Block.Text(), text.text(), null);
                case Part.Reasoning thought -> block(out, new Block.Reasoning(true), thought.text(), thought.seal());
                case Part.ToolCall call ->
                    block(out, out.call(call.id(), toolOf(call, client)), call.arguments(), call.seal());
                case Part.Native other -> out.opaque(other);
                case Part.Image image -> out.lost("an image");
                case Part.Document document -> out.lost("a document");
                case Part.ToolResult result -> out.lost("a tool result");
            }
        }
        out.stop(reply.stopReason());
    }

    private static void block(Decoding out, Block kind, String text, Part.@Nullable Seal seal) {
        int block = out.start(kind);
        out.delta(block, text);
        if (seal != null) {
            out.seal(block, seal);
        }
        out.end(block);
    }

    /** A reply's calls already bear the client's names. Only the tool's kind is looked up. */
    private static ClientTool toolOf(Part.ToolCall call, ReplyShape client) {
        return client.tools().values().stream()
                .filter(tool -> tool.name().equals(call.name()) && Objects.equals(tool.namespace(), call.namespace()))
                .findFirst()
                .orElseGet(() -> new ClientTool(call.name(), call.namespace(), ClientTool.Kind.FUNCTION));
    }
}
