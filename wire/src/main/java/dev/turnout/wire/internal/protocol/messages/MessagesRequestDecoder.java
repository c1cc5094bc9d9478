package dev.turnout.wire.internal.protocol.messages;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.wire.Format;
import dev.turnout.wire.Part;
import dev.turnout.wire.Role;
import dev.turnout.wire.internal.ClientTool;
import dev.turnout.wire.internal.json.Expect;
import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.json.SafeNames;
import dev.turnout.wire.internal.request.codec.DataUrl;
import dev.turnout.wire.internal.request.codec.RequestDecoder;
import dev.turnout.wire.internal.request.codec.SettingTable;
import dev.turnout.wire.internal.request.codec.ToolChoice;
import dev.turnout.wire.internal.request.codec.ToolDeclaration;
import dev.turnout.wire.internal.request.codec.ToolNames;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the history of an Anthropic Messages request. */
final class MessagesRequestDecoder extends RequestDecoder {
    private static final Pattern SESSION =
            Pattern.compile("(?:\"session_id\" ?: ?\"|^user_\\w*_account_[\\w-]*_session_)([\\w-]{8,})");
    private static final SettingTable SETTINGS = new SettingTable(MessagesProtocol.class);

    MessagesRequestDecoder(Node body) {
        super(Format.ANTHROPIC_MESSAGES, body);
    }

    @Override
    public SettingTable settings() {
        return SETTINGS;
    }

    @Override
    public List<ToolDeclaration> tools() {
        return Expect.objects(body.get("tools")).stream()
                .map(entry -> new ToolDeclaration(
                        entry,
                        Set.of("", "custom").contains(entry.type())
                                ? new ClientTool(Expect.name(entry.get("name")), null, ClientTool.Kind.FUNCTION)
                                : null,
                        ""))
                .toList();
    }

    @Override
    protected boolean isOffered(ClientTool tool) {
        return !tool.name().equals(DeferredTools.PLACEHOLDER);
    }

    @Override
    public ToolChoice toolChoice(ToolNames names) {
        Node choice = body.get("tool_choice");
        ToolChoice.Mode mode = switch (choice.present() ? choice.type() : "unstated") {
            case "unstated" -> ToolChoice.Mode.UNSTATED;
            case "auto" -> ToolChoice.Mode.AUTO;
            case "none" -> ToolChoice.Mode.NONE;
            case "any", "tool" -> ToolChoice.Mode.REQUIRED;
            default -> throw Expect.wrong(choice, "an object whose type is auto, none, any or tool");
        };
        return new ToolChoice(
                mode,
                choice.type().equals("tool") ? names.upstream(choice.text("name"), null) : null,
                choice.get("disable_parallel_tool_use").isTrue(),
                null);
    }

    @Override
    protected void readHistory() {
        if (BillingHeader.remove(body)) {
            losses.add(BillingHeader.REMOVED);
        }
        List<Part> system = readContent(body.get("system"));
        if (!system.isEmpty()) {
            add(Role.SYSTEM, system);
        }
        for (Node message : Expect.objects(body.get("messages"))) {
            DeferredTools.applyChanges(body, message, losses);
            Node content = message.get("content");
            add(role(message), readContent(Expect.that(content, content.present(), "a string or an array")));
            for (Node member : message.members()) {
                if (!member.key().equals("role") && !member.key().equals("content") && member.present()) {
                    losses.notInFormat("a message's " + SafeNames.shown(member.key()));
                }
            }
        }
    }

    @Override
    protected List<Part> readBlock(Node block) {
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
                        block.text("thinking"), block.get("signature").hasText() ? signature(block) : null));
            case "redacted_thinking" -> List.of(new Part.Reasoning("", signature(block)));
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
                        block.get("content").joinTexts("\n"))));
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

    /** Claude Code's {@code user_id} is JSON, or in older releases a string that ends in the session's id. */
    @Override
    public @Nullable String session() {
        Matcher named = SESSION.matcher(body.get("metadata").text("user_id"));
        return named.find() ? named.group(1) : null;
    }
}
