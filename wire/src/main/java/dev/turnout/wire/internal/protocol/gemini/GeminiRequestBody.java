package dev.turnout.wire.internal.protocol.gemini;

import dev.turnout.wire.internal.json.Expect;
import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.model.ModelTable;
import dev.turnout.wire.internal.reply.codec.ReplyIdentity;
import dev.turnout.wire.internal.request.codec.AssistantStep;
import dev.turnout.wire.internal.request.codec.ModelTraits;
import dev.turnout.wire.internal.request.codec.OutputFormat;
import dev.turnout.wire.internal.request.codec.Quirk;
import dev.turnout.wire.internal.request.codec.Recipient;
import dev.turnout.wire.internal.request.codec.RequestBody;
import dev.turnout.wire.internal.request.codec.Schemas;
import dev.turnout.wire.internal.request.codec.SettingTable;
import dev.turnout.wire.internal.request.codec.ToolChoice;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A Gemini body. The model, and whether it streams, are in the address. */
final class GeminiRequestBody extends RequestBody {
    /** Google's documented stand-in for the signature of a call that Gemini did not make. */
    private static final String NO_SIGNATURE = "skip_thought_signature_validator";

    private static final int MOST_STOPS = 5;

    GeminiRequestBody(Node root, Recipient target) {
        super(root, target);
    }

    @Override
    public String historyField() {
        return "contents";
    }

    @Override
    public Node settings() {
        return root.objectAt("generationConfig");
    }

    @Override
    public List<String> limitFields() {
        return List.of("maxOutputTokens");
    }

    @Override
    public void setModel(String model) {}

    @Override
    public void setStream(boolean streamed) {}

    @Override
    public @Nullable Attachment attachment(Node block) {
        Node inline = block.get("inlineData");
        return inline.present()
                ? new Attachment(inline.text("mimeType").startsWith("image/"), inline.text("data"))
                : null;
    }

    @Override
    public @Nullable String effort() {
        Node thinking = root.get("generationConfig").get("thinkingConfig");
        double budget = thinking.get("thinkingBudget").number();
        return thinking.has("thinkingLevel")
                ? thinking.text("thinkingLevel").toLowerCase(Locale.ROOT)
                : budget == 0
                        ? NO_EFFORT
                        : ModelTraits.EFFORTS.stream()
                                .skip(1)
                                .filter(word -> ModelTable.thinkingBudget(word) == budget)
                                .findFirst()
                                .orElse(null);
    }

    @Override
    public void setEffort(String effort) {
        String sent = noting(effort, sureEffort(effort));
        Node thinking = settings().objectAt("thinkingConfig");
        if (target.has(Quirk.THINKING_BUDGET)) {
            thinking.put("thinkingBudget", sent.equals(NO_EFFORT) ? 0 : ModelTable.thinkingBudget(sent));
        } else {
            thinking.put("thinkingLevel", sent.toUpperCase(Locale.ROOT));
        }
    }

    @Override
    public void showReasoningSummary() {
        if (target.has(Quirk.REASONS)) {
            settings().objectAt("thinkingConfig").put("includeThoughts", true);
        }
    }

    @Override
    public List<AssistantStep> steps() {
        return history().elements().stream()
                .filter(entry -> entry.text("role").equals("model"))
                .<AssistantStep>map(GeminiStep::new)
                .toList();
    }

    @Override
    public void prependInstructions(String text) {
        Node system = root.objectAt("systemInstruction");
        (system.has("parts") ? system : system.put("parts", Node.array()))
                .get("parts")
                .addFirst(textBlock(text));
    }

    @Override
    public Node textBlock(String text) {
        return Node.object().put("text", text);
    }

    @Override
    protected Node userEntry(String text) {
        return Node.object().put("role", "user").put("parts", Node.array().add(textBlock(text)));
    }

    @Override
    protected void addText(Node entry, String text) {
        entry.get("parts").add(textBlock(text));
    }

    @Override
    public boolean set(SettingTable.Kind kind, Node field) {
        switch (kind) {
            case OUTPUT_LIMIT -> settings().put("maxOutputTokens", Expect.count(field));
            case SAMPLING, TOP_K ->
                settings().put(Map.of("top_p", "topP", "top_k", "topK").getOrDefault(field.key(), field.key()), field);
            case STOP -> {
                List<String> sequences = SettingTable.stopSequences(field);
                settings()
                        .put(
                                "stopSequences",
                                Node.array(sequences.stream()
                                        .limit(MOST_STOPS)
                                        .map(Node::string)
                                        .toList()));
                return sequences.size() <= MOST_STOPS;
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    @Override
    public void setToolChoice(ToolChoice choice) {
        if (choice.serial()) {
            target.changes().notInFormat("the demand for one call at a time");
        }
        if (choice.mode() != ToolChoice.Mode.UNSTATED) {
            Node config = root.objectAt("toolConfig")
                    .objectAt("functionCallingConfig")
                    .put(
                            "mode",
                            choice.mode() == ToolChoice.Mode.REQUIRED
                                    ? "ANY"
                                    : choice.mode().name());
            if (choice.name() != null) {
                config.put("allowedFunctionNames", Node.array().add(Node.string(choice.name())));
            }
        }
    }

    @Override
    public void setOutput(OutputFormat output) {
        settings().put("responseMimeType", "application/json");
        if (output.schema() != null) {
            settings().put("responseJsonSchema", Schemas.parse(output.schema(), output.name()));
        }
    }

    /** The first call of each step since the user last spoke must be signed. Ids that Turnout made mean nothing here. */
    @Override
    public void fitHistory() {
        boolean currentTurn = true;
        for (Node entry : history().elements().reversed()) {
            List<Node> parts = entry.get("parts").elements();
            currentTurn &=
                    entry.text("role").equals("model") || parts.stream().anyMatch(part -> part.has("functionResponse"));
            Node call = parts.stream()
                    .filter(part -> part.has("functionCall"))
                    .findFirst()
                    .orElse(null);
            if (currentTurn && call != null && !call.has(GeminiProtocol.SIGNATURE)) {
                call.put(GeminiProtocol.SIGNATURE, NO_SIGNATURE);
                target.changes().add("marked other models' calls as having no thought signature");
            }
            parts.stream()
                    .flatMap(part -> Stream.of(part.get("functionCall"), part.get("functionResponse")))
                    .filter(inner -> ReplyIdentity.isMinted(inner.text("id")))
                    .forEach(inner -> inner.remove("id"));
        }
    }

    @Override
    public void finish() {
        if (target.has(Quirk.NO_SAMPLING)) {
            List.of("temperature", "topP", "topK")
                    .forEach(field -> target.changes().drop(settings(), field, REFUSED));
        }
        if (target.has(Quirk.NO_REASONING)) {
            target.changes().drop(settings(), "thinkingConfig", REFUSED);
        }
    }
}
