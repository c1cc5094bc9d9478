package dev.turnout.wire.internal.protocol.responses;

import dev.turnout.wire.Format;
import dev.turnout.wire.Part;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Role;
import dev.turnout.wire.internal.json.Expect;
import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.protocol.openai.OpenAiRequestDecoder;
import dev.turnout.wire.internal.reply.codec.ReplyIdentity;
import dev.turnout.wire.internal.request.codec.Destination;
import dev.turnout.wire.internal.request.codec.Recipient;
import dev.turnout.wire.internal.request.codec.SettingTable;
import dev.turnout.wire.internal.request.codec.StoredHistory;
import dev.turnout.wire.internal.request.codec.ToolDeclaration;
import dev.turnout.wire.internal.request.codec.ToolNames;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the history of a Responses request, Codex's items included. */
final class ResponsesRequestDecoder extends OpenAiRequestDecoder implements StoredHistory {
    private static final SettingTable SETTINGS = new SettingTable(ResponsesProtocol.class);

    ResponsesRequestDecoder(Node body) {
        super(Format.OPENAI_RESPONSES, body);
    }

    @Override
    public void validate() {
        Node input = body.get("input");
        if (!input.isString() && (input.present() || !ResponsesItems.refersToStoredPrompt(body))) {
            Expect.objects(Expect.that(input, input.isArray(), "a string or an array of items"));
        }
    }

    @Override
    public SettingTable settings() {
        return SETTINGS;
    }

    @Override
    public boolean hasTools() {
        return super.hasTools()
                || body.get("input").elements().stream()
                        .anyMatch(item -> item.type().equals("additional_tools"));
    }

    /** Those in {@code tools}, and then those that items add along the history. */
    @Override
    public List<ToolDeclaration> tools() {
        List<ToolDeclaration> found = super.tools();
        body.get("input").elements().stream()
                .filter(item -> item.get("tools").isArray() && !item.type().equals("mcp_list_tools"))
                .forEach(item -> found.addAll(declared(item.get("tools"), null, "")));
        return found;
    }

    @Override
    public StoredHistory storedHistory() {
        return this;
    }

    @Override
    public String field() {
        return "previous_response_id";
    }

    @Override
    public boolean storesReply() {
        return !body.get("store").isFalse();
    }

    @Override
    public @Nullable Node with(Reply reply) {
        if (body.has(field()) || body.has("conversation")) {
            return null;
        }
        Node input = ResponsesItems.input(body);
        new ResponsesRequestEncoder(Recipient.any(Format.OPENAI_RESPONSES), ToolNames.verbatim(tools()))
                .entries(List.of(reply.message()))
                .forEach(input::add);
        return input;
    }

    @Override
    public void restore(Node history) {
        ResponsesItems.input(body).elements().forEach(history::add);
        body.put("input", history).remove(field());
    }

    @Override
    public boolean isKeptBy(Destination destination) {
        return !destination.omits(field())
                && destination.extraBody().path("store").asBoolean(true);
    }

    @Override
    protected void readHistory() {
        List<Part> instructions = readContent(body.get("instructions"));
        if (!instructions.isEmpty()) {
            add(Role.SYSTEM, instructions);
        }
        Expect.objects(ResponsesItems.input(body)).forEach(this::readItem);
    }

    private void readItem(Node item) {
        Role side = ResponsesItems.fromModel(item) ? Role.ASSISTANT : Role.USER;
        switch (ResponsesItems.type(item)) {
            case "message" -> {
                if (role(item) == Role.ASSISTANT) {
                    addToBatch(side, readContent(item.get("content")));
                } else {
                    add(role(item), readContent(item.get("content")));
                }
            }
            case "agent_message" -> add(Role.USER, readContent(item.get("content")));
            case "additional_tools" -> {} // Read with the other tools.
            case "item_reference" ->
                add(Role.USER, List.of(new Part.Native(Format.OPENAI_RESPONSES, "item_reference", item.json())));
            default -> addToBatch(side, markedLast(parts(item), item));
        }
    }

    private List<Part> parts(Node item) {
        return switch (item.type()) {
            case "reasoning" -> {
                boolean sealed = !ReplyIdentity.isMinted(item.text("id"));
                yield List.of(new Part.Reasoning(ResponsesItems.reasoningOf(item), sealed ? signature(item) : null));
            }
            case "function_call" -> call(item, Expect.string(item.get("name")), arguments(item.get("arguments")));
            case "custom_tool_call" -> call(item, Expect.string(item.get("name")), freeText(item.get("input")));
            case "function_call_output", "custom_tool_call_output" -> result(item, readContent(item.get("output")));
            case "tool_search_call" ->
                runsOnClient(item) ? call(item, TOOL_SEARCH, arguments(item.get("arguments"))) : nativePart(item);
            case "tool_search_output" -> runsOnClient(item) ? result(item, found(item)) : nativePart(item);
            default -> nativePart(item);
        };
    }

    private static List<Part> call(Node item, String name, String arguments) {
        String id = Expect.string(item.get("call_id"));
        return List.of(new Part.ToolCall(id, name, arguments, item.textOrNull("namespace"), null));
    }

    private static List<Part> result(Node item, List<Part> content) {
        return List.of(new Part.ToolResult(item.text("call_id"), content, false));
    }

    /** The definitions join the tools, so the result only names them. */
    private static List<Part> found(Node output) {
        String names = declared(output.get("tools"), null, "").stream()
                .map(ToolDeclaration::tool)
                .filter(Objects::nonNull)
                .map(tool -> ToolNames.preferred(tool.name(), tool.namespace()))
                .collect(Collectors.joining(", "));
        return List.of(new Part.Text(names.isEmpty() ? "No tools were found." : "Loaded the tools " + names));
    }

    @Override
    protected List<Part> readBlock(Node block) {
        if (ResponsesItems.isPlainPayload(block)) {
            return text(block.get("encrypted_content"));
        }
        return switch (block.type()) {
            case "input_text", "output_text", "text" -> text(block.get("text"));
            case "refusal" -> text(block.get("refusal"));
            case "input_image" ->
                block.has("image_url")
                        ? List.of(new Part.Image(Expect.name(block.get("image_url")), block.textOrNull("detail")))
                        : nativePart(block);
            case "input_file" -> file(block, block);
            default -> nativePart(block);
        };
    }
}
