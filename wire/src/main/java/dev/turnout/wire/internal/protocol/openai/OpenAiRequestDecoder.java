package dev.turnout.wire.internal.protocol.openai;

import dev.turnout.wire.Format;
import dev.turnout.wire.Part;
import dev.turnout.wire.internal.ClientTool;
import dev.turnout.wire.internal.json.Expect;
import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.request.codec.DataUrl;
import dev.turnout.wire.internal.request.codec.RequestDecoder;
import dev.turnout.wire.internal.request.codec.ToolChoice;
import dev.turnout.wire.internal.request.codec.ToolDeclaration;
import dev.turnout.wire.internal.request.codec.ToolNames;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the tools, the tool choice and the files of either of OpenAI's formats. */
public abstract class OpenAiRequestDecoder extends RequestDecoder {
    public static final String TOOL_SEARCH = "tool_search";

    /** A namespace is repeated for each of its tools, so a long one would multiply the work. */
    private static final int LONGEST_NAMESPACE = 256;

    protected OpenAiRequestDecoder(Format format, Node body) {
        super(format, body);
    }

    public static boolean runsOnClient(Node toolSearch) {
        return toolSearch.text("execution").equals("client");
    }

    @Override
    public boolean asksForReasoningSummary() {
        return body.get("reasoning").has("summary");
    }

    @Override
    public List<ToolDeclaration> tools() {
        return declared(body.get("tools"), null, "");
    }

    @Override
    public ToolChoice toolChoice(ToolNames names) {
        Node choice = body.get("tool_choice");
        boolean serial = body.get("parallel_tool_calls").isFalse();
        return switch (choice.isString() ? choice.text() : choice.present() ? choice.type() : "unstated") {
            case "unstated" -> new ToolChoice(ToolChoice.Mode.UNSTATED, null, serial, null);
            case "auto" -> new ToolChoice(ToolChoice.Mode.AUTO, null, serial, null);
            case "none" -> new ToolChoice(ToolChoice.Mode.NONE, null, serial, null);
            case "required", "any" -> new ToolChoice(ToolChoice.Mode.REQUIRED, null, serial, null);
            case "allowed_tools" -> {
                Node allowed = definition(choice);
                yield new ToolChoice(
                        allowed.text("mode").equals("required") ? ToolChoice.Mode.REQUIRED : ToolChoice.Mode.AUTO,
                        null,
                        serial,
                        Expect.objects(allowed.get("tools")).stream()
                                .map(tool -> named(tool, names))
                                .collect(Collectors.toSet()));
            }
            default -> {
                Expect.that(choice, choice.isObject(), "auto, none, required, or an object that names a tool");
                yield new ToolChoice(ToolChoice.Mode.REQUIRED, named(choice, names), serial, null);
            }
        };
    }

    protected static List<ToolDeclaration> declared(Node tools, @Nullable String namespace, String description) {
        List<ToolDeclaration> found = new ArrayList<>();
        String preface = description;
        for (Node entry : Expect.objects(tools)) {
            ClientTool.Kind kind = switch (entry.type()) {
                case "", "function" -> ClientTool.Kind.FUNCTION;
                case "custom" -> ClientTool.Kind.CUSTOM;
                case TOOL_SEARCH -> runsOnClient(entry) ? ClientTool.Kind.TOOL_SEARCH : null;
                default -> null;
            };
            if (entry.type().equals("namespace")) {
                Node name = entry.get("name");
                Expect.that(
                        name,
                        name.text().length() <= LONGEST_NAMESPACE,
                        "at most " + LONGEST_NAMESPACE + " characters");
                found.addAll(declared(entry.get("tools"), Expect.name(name), entry.text("description")));
            } else if (kind == null) {
                found.add(new ToolDeclaration(entry, null, ""));
            } else {
                String name = kind == ClientTool.Kind.TOOL_SEARCH
                        ? TOOL_SEARCH
                        : Expect.name(definition(entry).get("name"));
                found.add(new ToolDeclaration(definition(entry), new ClientTool(name, namespace, kind), preface));
                preface = "";
            }
        }
        return found;
    }

    /** A file that the provider stores, and the client knows only by id, stays native. */
    protected final List<Part> file(Node block, Node file) {
        String data = file.text(file.has("file_url") ? "file_url" : "file_data");
        if (data.isEmpty()) {
            return nativePart(block);
        }
        String url = file.has("file_url") || DataUrl.parse(data) != null ? data : DataUrl.of(DataUrl.PDF, data);
        return List.of(new Part.Document(url, file.textOrNull("filename")));
    }

    protected static String freeText(Node input) {
        return Node.object().put("input", Expect.string(input)).json();
    }

    private static String named(Node reference, ToolNames names) {
        return names.upstream(definition(reference).text("name"), reference.textOrNull("namespace"));
    }

    /** Chat nests a definition under its type. */
    private static Node definition(Node entry) {
        Node nested = entry.get(entry.type().isEmpty() ? "function" : entry.type());
        return nested.isObject() ? nested : entry;
    }
}
