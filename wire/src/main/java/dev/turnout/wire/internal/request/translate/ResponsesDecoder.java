package dev.turnout.wire.internal.request.translate;

import dev.turnout.wire.Format;
import dev.turnout.wire.Part;
import dev.turnout.wire.Role;
import dev.turnout.wire.internal.request.json.Expect;
import dev.turnout.wire.internal.request.json.Node;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** Reads the history of a Responses request, Codex's items included. */
final class ResponsesDecoder extends Decoder {
    ResponsesDecoder() {
        super(Format.OPENAI_RESPONSES);
    }

    @Override
    void readHistory(Node body) {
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
                boolean sealed = !Reasonings.isMinted(item.text("id"));
                yield List.of(new Part.Reasoning(Reasonings.ofResponses(item), sealed ? seal(item) : null));
            }
            case "function_call" -> call(item, Expect.string(item.get("name")), arguments(item.get("arguments")));
            case "custom_tool_call" -> call(item, Expect.string(item.get("name")), freeText(item.get("input")));
            case "function_call_output", "custom_tool_call_output" -> result(item, readContent(item.get("output")));
            case "tool_search_call" ->
                Declaration.runsOnClient(item)
                        ? call(item, Declaration.TOOL_SEARCH, arguments(item.get("arguments")))
                        : nativePart(item);
            case "tool_search_output" -> Declaration.runsOnClient(item) ? result(item, found(item)) : nativePart(item);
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
        String names = Declaration.all(Format.OPENAI_CHAT, output).stream()
                .map(Declaration::tool)
                .filter(Objects::nonNull)
                .map(tool -> ToolNames.preferred(tool.name(), tool.namespace()))
                .collect(Collectors.joining(", "));
        return List.of(new Part.Text(names.isEmpty() ? "No tools were found." : "Loaded the tools " + names));
    }

    @Override
    List<Part> readBlock(Node block) {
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
