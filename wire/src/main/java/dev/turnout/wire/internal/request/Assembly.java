package dev.turnout.wire.internal.request;

import dev.turnout.wire.Edit;
import dev.turnout.wire.Format;
import dev.turnout.wire.Message;
import dev.turnout.wire.Request;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.billing.BillingOptions;
import dev.turnout.wire.internal.billing.ToolLimit;
import dev.turnout.wire.internal.request.body.Body;
import dev.turnout.wire.internal.request.body.Step;
import dev.turnout.wire.internal.request.json.Node;
import dev.turnout.wire.internal.request.json.Outline;
import dev.turnout.wire.internal.request.translate.Changes;
import dev.turnout.wire.internal.request.translate.Declaration;
import dev.turnout.wire.internal.request.translate.Effort;
import dev.turnout.wire.internal.request.translate.Encoder;
import dev.turnout.wire.internal.request.translate.OutputFormat;
import dev.turnout.wire.internal.request.translate.Prompt;
import dev.turnout.wire.internal.request.translate.Quirks;
import dev.turnout.wire.internal.request.translate.Settings;
import dev.turnout.wire.internal.request.translate.Target;
import dev.turnout.wire.internal.request.translate.ToolNames;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/**
 * Builds one attempt's body. It starts from the client's own bytes, or from a translation of them; from there on,
 * edits and repairs are the same for both.
 */
final class Assembly {
    private record Draft(Body body, ToolNames names) {}

    private final Destination destination;
    private final Plan plan;
    private final Target target;

    Assembly(Destination destination, Plan plan) {
        this.destination = destination;
        this.plan = plan;
        this.target =
                new Target(destination.format(), Quirks.of(destination.host(), destination.model()), new Changes());
    }

    UpstreamRequest build(Request request, Memory memory) {
        Draft draft = draft(request);
        Body body = draft.body;
        Node root = body.root();
        root.put("model", destination.model());
        if (plan.mode() != Mode.COUNT) {
            request.edits().forEach(edit -> apply(edit, draft));
        }
        new SealRepair(destination, plan.seals(), target).apply(body, draft.names, memory);
        CallRepair.apply(body, draft.names, target);
        body.fitHistory();
        UpstreamRequest.Output output =
                plan.mode() == Mode.COUNT ? new UpstreamRequest.Output(null, 1, false, false) : configure(body);
        byte[] bytes = root.toBytes();
        ClientRequest held = root.has("previous_response_id")
                        && request.source() instanceof ClientRequest client
                        && client.resumed() != null
                ? client
                : null;
        return new UpstreamRequest(
                bytes,
                target.changes().list(),
                draft.names.reshaped(),
                Effort.of(target.format(), root),
                output,
                BillingOptions.of(target.format(), root),
                () -> PromptSize.of(
                        destination,
                        Outline.of(bytes).root(),
                        held == null ? null : held.root().get("input")));
    }

    private Draft draft(Request request) {
        if (!(request.source() instanceof ClientRequest client)) {
            return translate(Prompt.of(request.conversation()));
        }
        if (client.format() == target.format()) {
            Node root = Continuation.bodyFor(client, destination, plan);
            return new Draft(Body.of(root, target), ToolNames.verbatim(Declaration.all(target.format(), root)));
        }
        if (plan.mode() == Mode.COUNT) {
            throw new WireException(
                    "This endpoint needs an " + client.format().key() + " target. Add one to the route.");
        }
        Node original = client.root();
        Settings.check(original, target);
        Draft draft = translate(client.prompt());
        Settings.carry(client.format(), original, draft.body.root(), target, draft.names);
        OutputFormat output = OutputFormat.of(client.format(), original);
        if (output != null) {
            draft.body.setOutput(output);
        }
        String effort =
                destination.reasoningEffort() == null ? Effort.carried(client.format(), original, target) : null;
        if (effort != null) {
            draft.body.setEffort(effort);
        }
        Node thinking = draft.body.root().get("thinking");
        if (original.get("reasoning").has("summary") && thinking.type().equals("adaptive")) {
            thinking.put("display", "summarized"); // The newer models show none unless asked.
        }
        return draft;
    }

    private Draft translate(Prompt prompt) {
        Node root = Node.object().put("model", destination.model());
        ToolNames names = ToolNames.flattened(prompt.clientTools(), target.changes());
        Encoder.encode(prompt, target, names, root);
        if (target.format() == Format.OPENAI_RESPONSES
                && !destination.extraBody().has("store")) {
            root.put("store", false); // This client cannot refer to a stored response, and did not ask for one.
        }
        return new Draft(Body.of(root, target), names);
    }

    private void apply(Edit edit, Draft draft) {
        Body body = draft.body;
        switch (edit) {
            case Edit.PrependInstructions(String text) -> body.prependInstructions(text);
            case Edit.AppendNote(String text) -> body.appendNote(text);
            case Edit.AppendMessages(List<Message> messages) ->
                Encoder.entries(messages, target, draft.names).forEach(body.history()::add);
            case Edit.ReasoningAsText() -> body.steps().forEach(Step::showReasoning);
            case Edit.MaxOutputTokens(int tokens) -> OutputLimit.set(body, tokens);
            case Edit.Temperature(double value) ->
                body.root().put("temperature", Node.of(Json.MAPPER.valueToTree(BigDecimal.valueOf(value))));
            case Edit.JsonSchemaOutput(String name, String schema) ->
                body.setOutput(new OutputFormat(name, schema, true, null));
            case Edit.JsonObjectOutput() -> body.setOutput(OutputFormat.ANY_OBJECT);
        }
    }

    /** Applies the target's configuration, and the plan's caps. */
    private UpstreamRequest.Output configure(Body body) {
        Node root = body.root();
        if (destination.systemPrompt() != null && !destination.systemPrompt().isBlank()) {
            body.prependInstructions(destination.systemPrompt());
        }
        setStream(root);
        body.fitSettings();
        for (String field : destination.omitFields()) {
            target.changes().drop(root, field, "the target omits it");
        }
        for (Map.Entry<String, JsonNode> extra : destination.extraBody().properties()) {
            String field = extra.getKey();
            List<String> spellings = body.limitFields().contains(field) ? body.limitFields() : List.of(field);
            if (spellings.stream().noneMatch(root::has) && !field.equals("stream")) {
                root.put(field, Node.of(extra.getValue()));
            }
        }
        if (destination.reasoningEffort() != null) {
            body.setEffort(destination.reasoningEffort());
        }
        if (plan.caps().toolUses() != null) {
            ToolLimit.cap(
                    target.format(), root, plan.caps().toolUses(), destination.omitFields(), target.changes()::add);
        }
        UpstreamRequest.Output output = OutputLimit.settle(body, destination, plan, target);
        body.finish(destination.omitFields());
        return output;
    }

    private void setStream(Node root) {
        boolean streamed = plan.mode() == Mode.STREAMED;
        if (root.get("stream").isTrue() != streamed) {
            root.put("stream", streamed);
        }
    }
}
