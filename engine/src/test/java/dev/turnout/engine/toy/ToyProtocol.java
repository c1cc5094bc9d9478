package dev.turnout.engine.toy;

import dev.turnout.wire.Format;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.StopReason;
import dev.turnout.wire.Tool;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.ReplyShape;
import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.protocol.Protocol;
import dev.turnout.wire.internal.reply.codec.Block;
import dev.turnout.wire.internal.reply.codec.ReplyCodec;
import dev.turnout.wire.internal.reply.codec.ReplySink;
import dev.turnout.wire.internal.request.codec.DataUrl;
import dev.turnout.wire.internal.request.codec.OutputFormat;
import dev.turnout.wire.internal.request.codec.Recipient;
import dev.turnout.wire.internal.request.codec.RequestBody;
import dev.turnout.wire.internal.request.codec.RequestEncoder;
import dev.turnout.wire.internal.request.codec.SettingTable;
import dev.turnout.wire.internal.request.codec.ToolChoice;
import dev.turnout.wire.internal.request.codec.ToolNames;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.node.ObjectNode;

/** A made-up API: {@code POST /say/MODEL} with {@code {"lines": [...]}} gets {@code {"said": ..., "used": [in, out]}}. */
public final class ToyProtocol implements Protocol {
    @Override
    public Format format() {
        return new Format("toy");
    }

    @Override
    public String path(Operation operation, String basePath, String model) {
        return basePath + "/say/" + model;
    }

    @Override
    public KeyHeader keyHeader() {
        return new KeyHeader("toy-key", "", "Toy", Set.of("toy-key"));
    }

    @Override
    public RequestEncoder requestEncoder(Recipient target, ToolNames names) {
        return new Encoder(target, names);
    }

    @Override
    public RequestBody requestBody(Node root, Recipient target) {
        return new Body(root, target);
    }

    @Override
    public List<String> signatureTexts(Node signature) {
        return List.of();
    }

    @Override
    public List<ObjectNode> events(ObjectNode body) {
        return List.of(body);
    }

    @Override
    public ReplyCodec.Decoder replyDecoder(ReplySink sink, ReplyShape client) {
        return event -> {
            sink.meter()
                    .report(Usage.of(
                            event.at("/used/0").asLong(), event.at("/used/1").asLong()));
            sink.whole(new Block.Text(), event.path("said").asString(), null);
            sink.stop(StopReason.END_TURN);
        };
    }

    private static final class Encoder extends RequestEncoder {
        Encoder(Recipient target, ToolNames names) {
            super(target, names);
        }

        @Override
        protected void writeHistory(List<Message> history, Node body) {
            body.put("lines", Node.array(entries(history)));
        }

        @Override
        public List<Node> entries(List<Message> messages) {
            return messages.stream().map(message -> Node.string(message.text())).toList();
        }

        @Override
        protected Node text(Node text) {
            return text;
        }

        @Override
        protected Node tool(Tool tool) {
            throw target.cannotTake("a tool", "Send only text");
        }

        @Override
        protected Node image(Part.Image image) {
            throw target.cannotTake("an image", "Send only text");
        }

        @Override
        protected Node document(Part.Document document, DataUrl inline) {
            throw target.cannotTake("a document", "Send only text");
        }
    }

    private static final class Body extends RequestBody {
        Body(Node root, Recipient target) {
            super(root, target);
        }

        @Override
        public String historyField() {
            return "lines";
        }

        @Override
        public void setModel(String model) {}

        @Override
        public void prependInstructions(String text) {
            history().addFirst(Node.string(text));
        }

        @Override
        public boolean set(SettingTable.Kind kind, Node field) {
            return false;
        }

        @Override
        public List<String> limitFields() {
            return List.of("most");
        }

        @Override
        public void setOutput(OutputFormat output) {
            prependInstructions(output.instruction());
        }

        @Override
        public void setEffort(String effort) {
            target.changes().notInFormat("the reasoning effort");
        }

        @Override
        public void setToolChoice(ToolChoice choice) {
            target.changes().notInFormat("tool_choice");
        }
    }
}
