package dev.turnout.wire.internal.request.translate;

import dev.turnout.wire.Conversation;
import dev.turnout.wire.Format;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Role;
import dev.turnout.wire.Tool;
import dev.turnout.wire.internal.ClientTool;
import dev.turnout.wire.internal.request.json.Expect;
import dev.turnout.wire.internal.request.json.Names;
import dev.turnout.wire.internal.request.json.Node;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What reading a body takes in any format. A subclass reads one format's history, once. */
abstract class Decoder {
    static final String NO_ARGUMENTS = "{\"type\":\"object\",\"properties\":{}}";
    private static final String FREE_TEXT = "{\"type\":\"object\",\"properties\":{\"input\":{\"type\":\"string\"}},"
            + "\"required\":[\"input\"],\"additionalProperties\":false}";

    final Changes losses = new Changes();
    private final Format format;
    private final IdentityHashMap<Object, String> markers = new IdentityHashMap<>();
    private final List<Message> messages = new ArrayList<>();
    private final List<Part> batch = new ArrayList<>();
    private Role batchRole = Role.USER;

    Decoder(Format format) {
        this.format = format;
    }

    abstract void readHistory(Node body);

    /** Reads one block of content into its parts. */
    abstract List<Part> readBlock(Node block);

    final Prompt decode(Node body) {
        readHistory(body);
        endBatch();
        Map<ClientTool, Tool> tools = new LinkedHashMap<>();
        for (Declaration declared : Declaration.all(format, body)) {
            ClientTool tool = declared.tool();
            if (tool == null) {
                losses.add("dropped the tool " + Names.shown(declared.node().type()) + ": its provider defines it");
            } else if (!tool.name().equals(DeferredTools.PLACEHOLDER)) {
                tools.put(tool, marked(readTool(declared, tool), declared.node()));
            }
        }
        Conversation conversation = new Conversation(messages, List.copyOf(tools.values()));
        return new Prompt(conversation, markers, List.copyOf(tools.keySet()), losses.list());
    }

    /** Adds a message of its own. */
    final void add(Role role, List<Part> parts) {
        endBatch();
        messages.add(new Message(role, parts));
    }

    /** Adds to a message that the format spreads over several entries. */
    final void addToBatch(Role role, List<Part> parts) {
        if (role != batchRole) {
            endBatch();
        }
        batchRole = role;
        batch.addAll(parts);
    }

    private void endBatch() {
        if (!batch.isEmpty()) {
            messages.add(new Message(batchRole, batch));
            batch.clear();
        }
    }

    /** Reads content that is a string, an array of blocks, or absent. */
    final List<Part> readContent(Node content) {
        List<Part> parts = new ArrayList<>();
        if (content.hasText()) {
            parts.add(new Part.Text(content.text()));
        } else if (!content.isString()) {
            Expect.that(content, content.isArray() || !content.present(), "a string or an array");
            for (Node block : Expect.objects(content)) {
                parts.addAll(markedLast(readBlock(block), block));
            }
        }
        return parts;
    }

    final List<Part> markedLast(List<Part> parts, Node bearer) {
        if (!parts.isEmpty()) {
            marked(parts.getLast(), bearer);
        }
        return parts;
    }

    private <T> T marked(T item, Node bearer) {
        if (bearer.get("cache_control").isObject()) {
            markers.put(item, bearer.get("cache_control").json());
        }
        if (bearer.has("prompt_cache_breakpoint")) {
            losses.notInFormat("prompt_cache_breakpoint");
        }
        return item;
    }

    final List<Part> text(Node text) {
        return Expect.string(text).isEmpty() ? List.of() : List.of(new Part.Text(text.text()));
    }

    final List<Part> nativePart(Node block) {
        return List.of(new Part.Native(format, Expect.name(block.get("type")), block.json()));
    }

    final Part.Seal seal(Node json) {
        return new Part.Seal(format, json.json());
    }

    /** An OpenAI file part. One that the provider stores, and the client knows only by id, stays native. */
    final List<Part> file(Node block, Node file) {
        String data = file.text(file.has("file_url") ? "file_url" : "file_data");
        if (data.isEmpty()) {
            return nativePart(block);
        }
        String url = file.has("file_url") || DataUrl.parse(data) != null ? data : DataUrl.of(DataUrl.PDF, data);
        return List.of(new Part.Document(url, file.textOrNull("filename")));
    }

    static Role role(Node message) {
        return switch (message.text("role")) {
            case "system" -> Role.SYSTEM;
            case "developer" -> Role.DEVELOPER;
            case "user" -> Role.USER;
            case "assistant" -> Role.ASSISTANT;
            default -> throw Expect.wrong(message.get("role"), "a known role, such as \"user\" or \"assistant\"");
        };
    }

    /** Arguments as JSON text. Some servers write an object where the format has a string, or nothing for none. */
    static String arguments(Node arguments) {
        if (arguments.isObject()) {
            return arguments.json();
        }
        String text = arguments.present() ? Expect.string(arguments) : "";
        return text.isBlank() ? "{}" : text;
    }

    static String freeText(Node input) {
        return Node.object().put("input", Expect.string(input)).json();
    }

    private Tool readTool(Declaration declared, ClientTool tool) {
        Node node = declared.node();
        if (node.get("defer_loading").isTrue()) {
            losses.add(DeferredTools.LOADED);
        }
        for (String field : List.of("input_examples", "output_schema", "allowed_callers")) {
            if (node.has(field)) {
                losses.notInFormat("a tool's " + field);
            }
        }
        String description = Stream.of(declared.preface(), node.text("description"), grammar(node.get("format")))
                .filter(text -> !text.isEmpty())
                .collect(Collectors.joining("\n\n"));
        Node schema = node.get(node.has("input_schema") ? "input_schema" : "parameters");
        String absent = tool.kind() == ClientTool.Kind.CUSTOM ? FREE_TEXT : NO_ARGUMENTS;
        return new Tool(
                tool.name(),
                description.isEmpty() ? null : description,
                schema.present() ? Expect.object(schema).json() : absent,
                node.has("strict") ? Expect.flag(node.get("strict")) : null,
                tool.namespace());
    }

    private String grammar(Node format) {
        Node grammar = format.has("grammar") ? format.get("grammar") : format;
        if (!grammar.has("definition")) {
            return "";
        }
        losses.add("described a custom tool's grammar: this format cannot enforce it");
        return "`input` must follow this " + grammar.text("syntax") + " grammar:\n" + grammar.text("definition");
    }
}
