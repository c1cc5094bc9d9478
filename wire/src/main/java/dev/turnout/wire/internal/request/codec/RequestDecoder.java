package dev.turnout.wire.internal.request.codec;

import dev.turnout.wire.Conversation;
import dev.turnout.wire.Format;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Role;
import dev.turnout.wire.Tool;
import dev.turnout.wire.internal.ClientTool;
import dev.turnout.wire.internal.json.Expect;
import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.json.SafeNames;
import dev.turnout.wire.internal.json.Spellings;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one body of a client, in the ways that a translation needs. */
public abstract class RequestDecoder {
    public static final String DEFERRED_LOADED = "offered deferred tools at once: this target cannot load them later";

    private static final String NO_ARGUMENTS = "{\"type\":\"object\",\"properties\":{}}";
    private static final String FREE_TEXT = "{\"type\":\"object\",\"properties\":{\"input\":{\"type\":\"string\"}},"
            + "\"required\":[\"input\"],\"additionalProperties\":false}";

    protected final Changes losses = new Changes();
    protected final Node body;
    private final Format format;
    private final IdentityHashMap<Object, String> markers = new IdentityHashMap<>();
    private final Spellings spellings = new Spellings();
    private final List<Message> messages = new ArrayList<>();
    private final List<Part> batch = new ArrayList<>();
    private Role batchRole = Role.USER;

    protected RequestDecoder(Format format, Node body) {
        this.format = format;
        this.body = body;
    }

    /** Refuses a body whose history has the wrong shape, without reading it. */
    public void validate() {
        Node history = body.get("messages");
        Expect.objects(Expect.that(history, !history.elements().isEmpty(), "an array of at least one message"));
    }

    public boolean hasTools() {
        return !body.get("tools").elements().isEmpty();
    }

    /** Whether a stream must be asked for its usage, and this one was. */
    public boolean asksForUsage() {
        return false;
    }

    /** The session that the body names, if it names one. */
    public @Nullable String session() {
        return null;
    }

    public boolean asksForReasoningSummary() {
        return false;
    }

    /** Null if the protocol has no such thing. */
    public @Nullable StoredHistory storedHistory() {
        return null;
    }

    public abstract SettingTable settings();

    /** Adds the settings, but for the reasoning effort and the output format, to a translated body. */
    public void carrySettings(RequestBody translated) {
        settings().carry(body, translated);
    }

    public abstract List<ToolDeclaration> tools();

    public abstract ToolChoice toolChoice(ToolNames names);

    protected abstract void readHistory();

    /** Reads one block of content into its parts. */
    protected abstract List<Part> readBlock(Node block);

    public final DecodedRequest decode() {
        readHistory();
        endBatch();
        Map<ClientTool, Tool> tools = new LinkedHashMap<>();
        List<String> providerTools = new ArrayList<>();
        for (ToolDeclaration declared : tools()) {
            ClientTool tool = declared.tool();
            if (tool == null) {
                providerTools.add(SafeNames.shown(declared.node().type()));
            } else if (isOffered(tool)) {
                tools.put(tool, marked(readTool(declared, tool), declared.node()));
            }
        }
        Conversation conversation = new Conversation(messages, List.copyOf(tools.values()));
        return new DecodedRequest(
                conversation, spellings, markers, List.copyOf(tools.keySet()), losses.list(), providerTools);
    }

    protected boolean isOffered(ClientTool tool) {
        return true;
    }

    /** Adds a message of its own. */
    protected final void add(Role role, List<Part> parts) {
        endBatch();
        messages.add(new Message(role, parts));
    }

    /** Adds to a message that the format spreads over several entries. */
    protected final void addToBatch(Role role, List<Part> parts) {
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
    protected final List<Part> readContent(Node content) {
        List<Part> parts = new ArrayList<>();
        if (content.hasText()) {
            parts.add(new Part.Text(spellings.read(content)));
        } else if (!content.isString()) {
            Expect.that(content, content.isArray() || !content.present(), "a string or an array");
            for (Node block : Expect.objects(content)) {
                parts.addAll(markedLast(readBlock(block), block));
            }
        }
        return parts;
    }

    protected final List<Part> markedLast(List<Part> parts, Node bearer) {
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

    protected final List<Part> text(Node text) {
        return Expect.that(text, text.isString(), "a string").hasText()
                ? List.of(new Part.Text(spellings.read(text)))
                : List.of();
    }

    protected final List<Part> nativePart(Node block) {
        return List.of(new Part.Native(format, Expect.name(block.get("type")), block.json()));
    }

    protected final Part.Signature signature(Node json) {
        return new Part.Signature(format, json.json());
    }

    protected static Role role(Node message) {
        return switch (message.text("role")) {
            case "system" -> Role.SYSTEM;
            case "developer" -> Role.DEVELOPER;
            case "user" -> Role.USER;
            case "assistant" -> Role.ASSISTANT;
            default -> throw Expect.wrong(message.get("role"), "a known role, such as \"user\" or \"assistant\"");
        };
    }

    /** Arguments as JSON text. Some servers write an object where the format has a string, or nothing for none. */
    protected static String arguments(Node arguments) {
        if (arguments.isObject()) {
            return arguments.json();
        }
        String text = arguments.present() ? Expect.string(arguments) : "";
        return text.isBlank() ? "{}" : text;
    }

    private Tool readTool(ToolDeclaration declared, ClientTool tool) {
        Node node = declared.node();
        if (node.get("defer_loading").isTrue()) {
            losses.add(DEFERRED_LOADED);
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
