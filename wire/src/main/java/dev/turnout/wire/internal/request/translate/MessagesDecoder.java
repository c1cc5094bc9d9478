package dev.turnout.wire.internal.request.translate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.wire.Format;
import dev.turnout.wire.Part;
import dev.turnout.wire.Role;
import dev.turnout.wire.internal.request.json.Expect;
import dev.turnout.wire.internal.request.json.Names;
import dev.turnout.wire.internal.request.json.Node;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the history of an Anthropic Messages request. */
final class MessagesDecoder extends Decoder {
    MessagesDecoder() {
        super(Format.ANTHROPIC_MESSAGES);
    }

    @Override
    void readHistory(Node body) {
        if (BillingHeader.remove(body)) {
            losses.add(BillingHeader.REMOVED);
        }
        List<Part> system = readContent(body.get("system"));
        if (!system.isEmpty()) {
            add(Role.SYSTEM, system);
        }
        for (Node message : Expect.objects(body.get("messages"))) {
            Node content = message.get("content");
            add(role(message), readContent(Expect.that(content, content.present(), "a string or an array")));
            for (Node member : message.members()) {
                if (!member.key().equals("role") && !member.key().equals("content") && member.present()) {
                    losses.notInFormat("a message's " + Names.shown(member.key()));
                }
            }
        }
    }

    @Override
    List<Part> readBlock(Node block) {
        if (block.get("citations").get("enabled").isTrue()
                || !block.get("citations").elements().isEmpty()) {
            losses.notInFormat("citations");
        }
        return switch (block.type()) {
            case "text" -> text(block.get("text"));
            case "image" -> {
                String url = url(Expect.object(block.get("source")));
                yield url == null ? nativePart(block) : List.of(new Part.Image(url, null));
            }
            case "document" -> document(block);
            case "thinking" ->
                List.of(new Part.Reasoning(
                        block.text("thinking"), block.get("signature").hasText() ? seal(block) : null));
            case "redacted_thinking" -> List.of(new Part.Reasoning("", seal(block)));
            case "tool_use" ->
                List.of(new Part.ToolCall(
                        Expect.string(block.get("id")),
                        Expect.string(block.get("name")),
                        arguments(block.get("input"))));
            case "tool_result" ->
                List.of(new Part.ToolResult(
                        Expect.string(block.get("tool_use_id")),
                        readContent(block.get("content")),
                        Expect.flag(block.get("is_error"))
                                || block.text("status").equals("failed")));
            case "tool_reference" -> List.of(new Part.Text(DeferredTools.inWords(block)));
            case "search_result" ->
                List.of(new Part.Text(String.join(
                        "\n",
                        block.text("title"),
                        block.text("source"),
                        Reasonings.texts(block.get("content"), "\n"))));
            case "compaction" -> block.get("content").hasText() ? text(block.get("content")) : nativePart(block);
            default -> nativePart(block);
        };
    }

    private List<Part> document(Node block) {
        Node source = Expect.object(block.get("source"));
        List<Part> parts = new ArrayList<>(readContent(block.get("context")));
        if (source.type().equals("content")) {
            parts.addAll(readContent(source.get("content")));
            return parts;
        }
        String url = url(source);
        parts.addAll(url == null ? nativePart(block) : List.of(new Part.Document(url, block.textOrNull("title"))));
        return parts;
    }

    /** Null for a file that the provider stores. */
    private static @Nullable String url(Node source) {
        return switch (source.type()) {
            case "url" -> Expect.name(source.get("url"));
            case "base64" -> DataUrl.of(Expect.name(source.get("media_type")), Expect.string(source.get("data")));
            case "text" -> {
                byte[] text = Expect.string(source.get("data")).getBytes(UTF_8);
                yield DataUrl.of("text/plain", Base64.getEncoder().encodeToString(text));
            }
            default -> null;
        };
    }
}
