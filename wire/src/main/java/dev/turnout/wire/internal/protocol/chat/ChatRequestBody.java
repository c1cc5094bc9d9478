package dev.turnout.wire.internal.protocol.chat;

import dev.turnout.wire.internal.billing.BillingOptions;
import dev.turnout.wire.internal.json.Expect;
import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.json.SafeNames;
import dev.turnout.wire.internal.protocol.openai.OpenAiRequestBody;
import dev.turnout.wire.internal.request.codec.AssistantStep;
import dev.turnout.wire.internal.request.codec.OutputFormat;
import dev.turnout.wire.internal.request.codec.Quirk;
import dev.turnout.wire.internal.request.codec.Recipient;
import dev.turnout.wire.internal.request.codec.RequestView;
import dev.turnout.wire.internal.request.codec.SettingTable;
import dev.turnout.wire.internal.request.codec.ToolCallRef;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A Chat Completions body. */
final class ChatRequestBody extends OpenAiRequestBody {
    private static final int MOST_STOPS = 4;
    private static final int LONGEST_CALL_ID = 40;
    private static final Pattern MISTRAL_CALL_ID = Pattern.compile("[a-zA-Z0-9]{9}");

    /** The fields with which OpenAI, xAI, OpenRouter and Alibaba turn on search. */
    private static final List<String> SEARCH =
            List.of("web_search_options", "search_parameters", "plugins", "enable_search");

    ChatRequestBody(Node root, Recipient target) {
        super(root, target);
    }

    @Override
    public @Nullable String effort() {
        if (root.get("thinking").type().equals("disabled")) {
            return NO_EFFORT;
        }

        return root.has("reasoning_effort")
                ? root.textOrNull("reasoning_effort")
                : root.get("reasoning").textOrNull("effort");
    }

    @Override
    public @Nullable OutputFormat outputFormat() {
        return OutputFormat.read(
                root.get("response_format"), root.get("response_format").get("json_schema"), false);
    }

    @Override
    public @Nullable Attachment attachment(Node block) {
        return switch (block.type()) {
            case "image_url" -> new Attachment(true, block.get("image_url").text("url"));
            case "file" -> new Attachment(false, block.get("file").text("file_data"));
            case "video_url", "audio_url" -> new Attachment(false, "");
            default -> null;
        };
    }

    /** No reply counts the searches or the tools that a Chat provider runs itself. */
    @Override
    public BillingOptions billing() {
        List<String> unmetered = new ArrayList<>(SEARCH);
        unmetered.removeIf(name -> !root.get(name).isTrue()
                && !root.get(name).isObject()
                && root.get(name).elements().isEmpty());
        if (root.get("tools").elements().stream()
                .anyMatch(tool -> !Set.of("", "function", "custom").contains(tool.type()))) {
            unmetered.add("provider_tool");
        }
        boolean audio = false;
        for (Node message : history().elements()) {
            for (Node part : message.get("content").elements()) {
                audio |= part.type().equals("input_audio");
            }
        }
        return super.billing().with(audio, unmetered);
    }

    @Override
    public boolean takesCallId(String id) {
        if (target.has(Quirk.MISTRAL)) {
            return MISTRAL_CALL_ID.matcher(id).matches();
        }
        return target.has(Quirk.CLAUDE)
                ? SafeNames.isPlain(id, LONGEST_CALL_ID)
                : !id.isBlank() && id.length() <= LONGEST_CALL_ID;
    }

    /** A result belongs to the step before it, and some servers number each step's calls from zero. */
    @Override
    public boolean callIdsMayRepeat() {
        return !target.has(Quirk.CLAUDE);
    }

    @Override
    public String newCallId(String id, String digest) {
        return target.has(Quirk.MISTRAL) ? digest.substring(0, 9) : super.newCallId(id, digest);
    }

    @Override
    public boolean set(SettingTable.Kind kind, Node field) {
        switch (kind) {
            case OUTPUT_LIMIT -> root.put("max_tokens", Expect.count(field));
            case STOP -> setStops(SettingTable.stopSequences(field));
            default -> {
                return kind == SettingTable.Kind.VERBOSITY
                        ? target.has(Quirk.OPENAI_REASONER) && copy(field)
                        : super.set(kind, field);
            }
        }
        return true;
    }

    private void setStops(List<String> sequences) {
        if (sequences.size() > MOST_STOPS) {
            target.changes().notInFormat("stop sequences after the fourth");
        }
        if (!sequences.isEmpty()) {
            root.put(
                    "stop",
                    Node.array(sequences.stream()
                            .limit(MOST_STOPS)
                            .map(Node::string)
                            .toList()));
        }
    }

    @Override
    protected String sureEffort(String asked) {
        return target.has(Quirk.THINKING_SWITCH) || target.has(Quirk.REASONING_OBJECT)
                ? asked
                : super.sureEffort(asked);
    }

    @Override
    protected Node forcedTool(String name) {
        return Node.typed("function").put("function", Node.object().put("name", name));
    }

    @Override
    public List<AssistantStep> steps() {
        return List.copyOf(chatSteps(history().elements()));
    }

    List<ChatStep> chatSteps(List<Node> messages) {
        return messages.stream()
                .filter(message -> message.text("role").equals("assistant"))
                .map(message -> new ChatStep(message, target))
                .toList();
    }

    @Override
    public List<ToolCallRef> toolCalls() {
        List<ToolCallRef> references = new ArrayList<>();
        for (Node message : history().elements()) {
            if (message.has("tool_call_id")) {
                references.add(new ToolCallRef(message, "tool_call_id", false));
            }
            message.get("tool_calls").elements().forEach(call -> references.add(new ToolCallRef(call, "id", true)));
        }
        return references;
    }

    @Override
    public void prependInstructions(String text) {
        List<Node> messages = history().elements();
        if (!messages.isEmpty() && instructs(messages.getFirst())) {
            prepend(messages.getFirst(), "content", text);
        } else {
            history().addFirst(Node.object().put("role", "system").put("content", text));
        }
    }

    static boolean instructs(Node message) {
        String role = message.text("role");
        return role.equals("system") || role.equals("developer");
    }

    @Override
    public void setOutput(OutputFormat output) {
        if (output.schema() != null && !target.has(Quirk.NO_JSON_SCHEMA)) {
            root.put(
                    "response_format",
                    Node.typed("json_schema").put("json_schema", output.define(Node.object(), target)));
            return;
        }
        if (output.schema() != null) {
            target.changes().add("asked for the output schema in words: this model cannot enforce one");
        }
        // JSON mode is refused unless the prompt mentions JSON.
        if (output.schema() != null || !mentionsJson()) {
            prependInstructions(output.instruction());
        }
        root.put("response_format", Node.typed("json_object"));
    }

    @Override
    public void setEffort(String effort) {
        if (target.has(Quirk.REASONING_OBJECT)) {
            root.objectAt("reasoning").put("enabled", !effort.equals(NO_EFFORT));
            if (target.has(Quirk.CLAUDE) && !target.has(Quirk.BUDGET_THINKING) && !effort.equals(NO_EFFORT)) {
                // OpenRouter ignores the effort for these, and passes verbosity on in its place.
                root.put(
                        "verbosity",
                        effort.equals("minimal")
                                ? "low"
                                : effort.equals("xhigh") && target.has(Quirk.NO_XHIGH) ? "max" : effort);
            }
        }
        if (root.get("reasoning").isObject()) {
            root.get("reasoning").put("effort", effort).remove("max_tokens");
            root.remove("reasoning_effort");
        } else {
            root.put("reasoning_effort", effort);
        }
    }

    @Override
    public void fitHistory() {
        new ChatHistoryRepair(this, target).apply();
        answerPrefill();
    }

    @Override
    public void fitSettings() {
        if (target.has(Quirk.NO_REASONING)) {
            target.changes().drop(root, "reasoning_effort", REFUSED);
            if (target.has(Quirk.REASONING_OBJECT)) {
                target.changes().drop(root, "reasoning", REFUSED);
            }
        }
        if (target.has(Quirk.OPENAI_REASONER)) {
            target.changes().drop(root, "stop", REFUSED);
        }
        if (target.has(Quirk.MAX_COMPLETION_TOKENS)) {
            rename("max_tokens", "max_completion_tokens");
        } else if (target.has(Quirk.MAX_TOKENS_ONLY)) {
            rename("max_completion_tokens", "max_tokens");
        }
        if (target.has(Quirk.NO_JSON_SCHEMA)
                && root.get("response_format").type().equals("json_schema")) {
            setOutput(Objects.requireNonNull(outputFormat()));
        }
        if (target.has(Quirk.NO_STREAM_OPTIONS) || !root.get("stream").isTrue()) {
            root.remove("stream_options");
        }
    }

    private void rename(String refused, String taken) {
        if (root.has(refused) && !root.has(taken)) {
            root.put(taken, root.get(refused));
        }
        root.remove(refused);
    }

    /** Usage is asked for even when the client declines it: no call may go unpriced. */
    @Override
    public void finish() {
        if (target.has(Quirk.CHAT_TOOLS_WITHOUT_REASONING)
                && !root.get("tools").elements().isEmpty()
                && !target.destination().omits("reasoning_effort")
                && target.destination().traits().efforts().getOrDefault(NO_EFFORT, true)
                && !RequestView.NO_EFFORT.equals(effort())) {
            setEffort(RequestView.NO_EFFORT);
            target.changes().add("turned reasoning off: with tools, this model reasons only over openai_responses");
        }
        fitEffort();
        if (target.has(Quirk.THINKING_SWITCH)) {
            switchThinking();
        }
        if (target.has(Quirk.CHAT_CACHE_MARKERS) && !target.destination().omits("cache_control")) {
            markForCache();
        }
        fitSampling();
        if (root.get("stream").isTrue()
                && !target.has(Quirk.NO_STREAM_OPTIONS)
                && !target.destination().omits("stream_options")
                && !root.get("stream_options").get("include_usage").isTrue()) {
            root.objectAt("stream_options").put("include_usage", true);
        }
    }

    private void switchThinking() {
        boolean forced = root.text("tool_choice").equals("required")
                || root.get("tool_choice").has("function");
        if (forced && !NO_EFFORT.equals(effort())) {
            target.changes().add("turned thinking off: it cannot go with a forced tool call");
        }
        if (forced || NO_EFFORT.equals(effort())) {
            root.put("thinking", Node.typed("disabled")).remove("reasoning_effort");
        }
    }

    /** Claude caches nothing without a marker. A client that places its own is left to it. */
    private void markForCache() {
        List<Node> messages = history().elements();
        boolean marked = root.has("cache_control")
                || messages.stream()
                        .anyMatch(message -> message.has("cache_control")
                                || message.get("content").elements().stream()
                                        .anyMatch(part -> part.has("cache_control")));
        if (marked || messages.isEmpty()) {
            return;
        }
        // The first serves every conversation with these instructions, and the last this one's next turn.
        for (Node message : instructs(messages.getFirst())
                ? List.of(messages.getFirst(), messages.getLast())
                : List.of(messages.getLast())) {
            if (message.get("content").hasText()) {
                message.put("content", Node.array().add(Node.typed("text").put("text", message.get("content"))));
            }
            message.get("content").elements().reversed().stream()
                    .filter(part -> part.has("text"))
                    .findFirst()
                    .ifPresent(part -> part.put("cache_control", Node.typed("ephemeral")));
        }
    }

    @Override
    public List<String> limitFields() {
        return target.has(Quirk.MAX_COMPLETION_TOKENS)
                ? List.of("max_completion_tokens", "max_tokens")
                : List.of("max_tokens", "max_completion_tokens");
    }
}
