package dev.turnout.wire.internal.request.codec;

import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Role;
import dev.turnout.wire.Tool;
import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.json.SafeNames;
import dev.turnout.wire.internal.json.Spellings;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Writes a conversation in one format. Reasoning is written whoever signed it, or with no signature, and call ids as they
 * are: the repairs that follow treat this body as they would a client's own.
 */
public abstract class RequestEncoder {
    private static final String OWN_FORMAT = "Route it to a target of the client's own format";

    /**
     * The provider's tools that agents offer on every turn beside their own, and can work without. A request that has no
     * other tool is asking for that one, and would take an answer from memory for its result.
     */
    private static final Pattern SPARE_TOOLS =
            Pattern.compile("web_search|web_fetch|x_search|image_generation|tool_search|advisor");

    private static final String INLINE = "Send the file's content in place of its id";

    private static final Map<String, String> REMEDIES = Map.of(
            "item_reference", "Set store to false in the client, so that it sends whole items",
            "compaction", "Only its provider can read it: route this session there, or start a new one",
            "compaction_trigger", "Give Codex a model_providers entry of its own, so that it compacts by itself",
            "encrypted_content", "Only its provider can read it: route this agent there",
            "file", INLINE,
            "input_file", INLINE,
            "input_image", INLINE,
            "image", INLINE,
            "document", INLINE);

    protected final Recipient target;
    protected final ToolNames names;
    private IdentityHashMap<Object, String> markers = new IdentityHashMap<>();
    private Spellings spellings = new Spellings();

    protected RequestEncoder(Recipient target, ToolNames names) {
        this.target = target;
        this.names = names;
    }

    /** Writes the history and the tools into a body. */
    public void encode(DecodedRequest prompt, Predicate<String> offered, Node body) {
        prompt.losses().forEach(target.changes()::add);
        for (String type : prompt.providerTools()) {
            if (prompt.clientTools().isEmpty() || !SPARE_TOOLS.matcher(type).lookingAt()) {
                throw target.cannotTake("the tool " + type + " of the client's own vendor", OWN_FORMAT);
            }
            target.changes().add("dropped the tool " + type + ": its provider defines it");
        }
        markers = prompt.cacheMarkers();
        spellings = prompt.spellings();
        List<Message> history = ToolResultPairing.arrange(prompt.conversation().messages(), target.changes());
        if (history.isEmpty()) {
            throw new WireException("The conversation is empty. Send at least one message that has content.");
        }
        writeHistory(history, body);
        Map<String, Node> tools = new LinkedHashMap<>();
        for (Tool tool : prompt.conversation().tools()) {
            tools.put(names.upstream(tool.name(), tool.namespace()), tool(tool));
        }
        tools.keySet().removeIf(offered.negate());
        if (!tools.isEmpty()) {
            body.put("tools", Node.array(List.copyOf(tools.values())));
        }
        if (!prompt.cacheMarkers().isEmpty() && !takesMarkers()) {
            target.changes().notInFormat("cache_control");
        }
    }

    /** The entries that continue a history with some messages. */
    public abstract List<Node> entries(List<Message> messages);

    protected abstract void writeHistory(List<Message> history, Node body);

    protected abstract Node tool(Tool tool);

    protected boolean takesMarkers() {
        return false;
    }

    /** The block that holds a string. */
    protected abstract Node text(Node text);

    protected abstract Node image(Part.Image image);

    protected abstract Node document(Part.Document document, @Nullable DataUrl inline);

    /** The blocks for what a user, a tool or an instruction holds. */
    protected final List<Node> content(Role role, List<Part> parts) {
        List<Node> blocks = new ArrayList<>();
        for (Part part : parts) {
            if (part instanceof Part.Text text) {
                if (!text.text().isEmpty()) {
                    blocks.add(marked(text(spellings.write(text.text())), part));
                }
            } else if (part instanceof Part.Native own && own.format().equals(target.format())) {
                blocks.add(Schemas.parse(own.json(), own.type()));
            } else if (role != Role.USER) {
                target.changes().notInFormat(describe(part) + " in a message of the " + roleName(role));
            } else {
                blocks.add(marked(attachment(part), part));
            }
        }
        return blocks;
    }

    private Node attachment(Part part) {
        return switch (part) {
            case Part.Image image -> image(image);
            case Part.Document document -> document(document, DataUrl.parse(document.url()));
            case Part.Native other ->
                throw target.cannotTake(describe(other), REMEDIES.getOrDefault(other.type(), OWN_FORMAT));
            default ->
                throw new WireException("A user's message or a tool's result holds " + describe(part)
                        + ". Put reasoning and calls in assistant messages, and results directly in user messages.");
        };
    }

    private static String describe(Part part) {
        return switch (part) {
            case Part.Native other -> "a block of type " + SafeNames.shown(other.type());
            case Part.Text unused -> "text";
            case Part.Image unused -> "an image";
            case Part.Document unused -> "a document";
            case Part.Reasoning unused -> "reasoning";
            case Part.ToolCall unused -> "a tool call";
            case Part.ToolResult unused -> "a tool result";
        };
    }

    protected final Node marked(Node block, Object source) {
        String marker = markers.get(source);
        return marker == null || !takesMarkers() ? block : block.put("cache_control", Node.embedded(marker));
    }

    /** A signature as this format has it; absent if there is none, or if another format's provider made it. */
    protected final Node ownSignature(Part.@Nullable Signature signature) {
        return signature != null && signature.format().equals(target.format())
                ? Node.embedded(signature.json())
                : Node.nothing();
    }

    /** The fields that define a function, in an object that may already hold its type. */
    protected final Node function(Node definition, Tool tool, String schemaField) {
        Node schema = Schemas.parse(tool.schema(), tool.name());
        // Anthropic and OpenAI both refuse arguments that are not declared an object, and OpenAI a bare object.
        if (!schema.has("type")) {
            schema.put("type", "object");
        }
        if (refusesTopLevelAlternatives()) {
            Schemas.flattenTop(schema, target.changes());
        }
        if (target.has(Quirk.OPENAI) && !schema.has("properties")) {
            schema.put("properties", Node.object());
        }
        boolean strict = Boolean.TRUE.equals(tool.strict()) && Schemas.fitStrict(schema, target);
        definition
                .put("name", names.upstream(tool.name(), tool.namespace()))
                .put("description", tool.description())
                .put(schemaField, schema);
        return strict ? definition.put("strict", true) : definition;
    }

    protected boolean refusesTopLevelAlternatives() {
        return target.has(Quirk.OPENAI) || target.has(Quirk.CLAUDE);
    }

    protected final Node argumentsObject(Part.ToolCall call) {
        return ToolCallRef.asObject(call.arguments(), target.changes());
    }

    /** The results in a message, for a format that has no flag for a failed call. */
    protected final List<Part.ToolResult> unflaggedResults(Message message) {
        List<Part.ToolResult> results = message.parts(Part.ToolResult.class);
        if (results.stream().anyMatch(Part.ToolResult::error)) {
            target.changes().notInFormat("a tool result's is_error");
        }
        return results;
    }

    protected static List<Part> withoutResults(Message message) {
        return message.parts().stream()
                .filter(part -> !(part instanceof Part.ToolResult))
                .toList();
    }

    protected static boolean allText(List<Node> blocks) {
        return blocks.stream().allMatch(block -> block.has("text") && !block.has("cache_control"));
    }

    /** The blocks' texts as one string. A single one is not decoded again. */
    protected static Node joined(List<Node> blocks) {
        return blocks.size() == 1
                ? blocks.getFirst().get("text")
                : Node.string(blocks.stream().map(block -> block.text("text")).collect(Collectors.joining("\n")));
    }

    protected static String roleName(Role role) {
        return role.name().toLowerCase(Locale.ROOT);
    }

    /** A text file as text, since OpenAI's formats take few file types. */
    protected final Node textFile(Part.Document document, DataUrl file) {
        return text(Node.string(document.filename() == null ? file.text() : document.filename() + "\n" + file.text()));
    }

    protected static String filename(Part.Document document) {
        return Objects.requireNonNullElse(document.filename(), "document.pdf");
    }
}
