package dev.turnout.wire.internal.request;

import dev.turnout.wire.Edit;
import dev.turnout.wire.Message;
import dev.turnout.wire.Request;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.json.JsonIndex;
import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.protocol.Protocol;
import dev.turnout.wire.internal.protocol.Protocols;
import dev.turnout.wire.internal.request.codec.AssistantStep;
import dev.turnout.wire.internal.request.codec.DecodedRequest;
import dev.turnout.wire.internal.request.codec.Destination;
import dev.turnout.wire.internal.request.codec.OutputFormat;
import dev.turnout.wire.internal.request.codec.Quirk;
import dev.turnout.wire.internal.request.codec.Recipient;
import dev.turnout.wire.internal.request.codec.RequestBody;
import dev.turnout.wire.internal.request.codec.RequestDecoder;
import dev.turnout.wire.internal.request.codec.RequestView;
import dev.turnout.wire.internal.request.codec.ToolChoice;
import dev.turnout.wire.internal.request.codec.ToolNames;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Builds one attempt's body. It starts from the client's own bytes, or from a translation of them. From there on, edits
 * and repairs are the same for both.
 */
final class RequestBuilder {
    private record Draft(RequestBody body, ToolNames names) {}

    private final Destination destination;
    private final CallOptions options;
    private final Protocol protocol;
    private final Recipient target;
    private final HistoryEdits edits = new HistoryEdits();

    RequestBuilder(Destination destination, CallOptions options) {
        this.destination = destination;
        this.options = options;
        this.protocol = Protocols.of(destination.format());
        this.target = Recipient.of(destination);
    }

    UpstreamRequest build(Request request, ReplyCache cache) {
        Draft draft = draft(request);
        RequestBody body = draft.body;
        boolean generates = options.mode() != CallOptions.Mode.COUNT;
        if (generates) {
            request.edits().forEach(edit -> apply(edit, draft));
        }
        if (target.has(Quirk.NO_IMAGES) && body.hasImage()) {
            throw target.cannotDo("an image", "Route it to a model that can see");
        }
        List<String> signatureKeys =
                new ReasoningRepair(protocol, body, options.signatures(), target).apply(draft.names, cache);
        ToolCallRepair.apply(body, draft.names, target.changes());
        body.fitHistory();
        UpstreamRequest.Output output =
                generates ? configure(body, request) : new UpstreamRequest.Output(null, 1, false, false);
        byte[] bytes = body.root().toBytes();
        ClientRequest resumed = body.refersToStoredPrompt()
                        && request.source() instanceof ClientRequest client
                        && client.resumed() != null
                ? client
                : null;
        return new UpstreamRequest(
                bytes,
                target.changes().list(),
                draft.names.reshaped(),
                body.effort(),
                new UpstreamRequest.Reasoning(signatureKeys, edits.json()),
                output,
                body.billing(),
                () -> PromptSize.of(
                        destination,
                        protocol.requestView(JsonIndex.of(bytes).root()),
                        resumed == null ? null : protocol.requestView(resumed.root())));
    }

    private Draft draft(Request request) {
        if (!(request.source() instanceof ClientRequest client)) {
            DecodedRequest decoded = DecodedRequest.of(request.conversation());
            return encode(decoded, ToolNames.flattened(decoded.clientTools(), target.changes()), tool -> true);
        }
        if (client.format().equals(target.format())) {
            Node root = Continuation.bodyFor(client, destination, options);
            return new Draft(
                    open(root),
                    ToolNames.verbatim(client.protocol().requestDecoder(root).tools()));
        }
        if (options.mode() == CallOptions.Mode.COUNT) {
            throw new WireException("This endpoint needs an " + client.format() + " target. Add one to the route.");
        }
        return translate(client);
    }

    private Draft translate(ClientRequest client) {
        Node original = client.root();
        RequestDecoder decoder = client.protocol().requestDecoder(original);
        decoder.settings().check(original, target);
        DecodedRequest decoded = client.decodedOnce();
        ToolNames names = ToolNames.flattened(decoded.clientTools(), target.changes());
        ToolChoice choice = decoder.toolChoice(names);
        Draft draft = encode(decoded, names, choice::allows);
        choice.carry(draft.body, names);
        decoder.carrySettings(draft.body);
        RequestView asked = client.protocol().requestView(original);
        Optional.ofNullable(asked.outputFormat()).ifPresent(draft.body::setOutput);
        if (destination.reasoningEffort() == null) {
            Optional.ofNullable(asked.effort()).ifPresent(draft.body::carryEffort);
        }
        if (decoder.asksForReasoningSummary()) {
            draft.body.showReasoningSummary();
        }
        return draft;
    }

    private Draft encode(DecodedRequest decoded, ToolNames names, Predicate<String> offered) {
        RequestBody body = open(Node.object());
        protocol.requestEncoder(target, names).encode(decoded, offered, body.root());
        return new Draft(body, names);
    }

    private RequestBody open(Node root) {
        RequestBody body = protocol.requestBody(root, target);
        body.setModel(destination.model());
        return body;
    }

    private void apply(Edit edit, Draft draft) {
        RequestBody body = draft.body;
        switch (edit) {
            case Edit.PrependInstructions(String text) -> body.prependInstructions(text);
            case Edit.AppendNote(String text) -> {
                body.appendNote(text);
                edits.note(text);
            }
            case Edit.AppendMessages(List<Message> messages) ->
                protocol.requestEncoder(target, draft.names).entries(messages).forEach(entry -> {
                    edits.entry(entry);
                    body.history().add(entry);
                });
            case Edit.ReasoningAsText() -> {
                body.steps().forEach(AssistantStep::showReasoning);
                edits.showReasoning();
            }
            case Edit.MaxOutputTokens(int tokens) -> OutputLimit.set(body, tokens);
            case Edit.Temperature(double value) ->
                body.settings().put("temperature", Node.of(Json.MAPPER.valueToTree(BigDecimal.valueOf(value))));
            case Edit.JsonSchemaOutput(String name, String schema) ->
                body.setOutput(new OutputFormat(name, schema, true, null));
            case Edit.JsonObjectOutput() -> body.setOutput(OutputFormat.ANY_OBJECT);
        }
    }

    /** Applies the target's configuration, and the caps. */
    private UpstreamRequest.Output configure(RequestBody body, Request request) {
        Node root = body.root();
        if (destination.systemPrompt() != null && !destination.systemPrompt().isBlank()) {
            body.prependInstructions(destination.systemPrompt());
        }
        body.setStream(options.mode() == CallOptions.Mode.STREAMED);
        body.fitSettings();
        destination.omitFields().forEach(field -> target.changes().drop(root, field, "the target omits it"));
        destination.extraBody().forEachEntry((field, value) -> {
            List<String> spellings = body.limitFields().contains(field) ? body.limitFields() : List.of(field);
            if (spellings.stream().noneMatch(root::has) && !field.equals("stream")) {
                root.put(field, Node.of(value));
            } else if (root.get(field).equals(body.settings())) {
                Node.of(value).members().stream()
                        .filter(inner -> !body.settings().has(inner.key()))
                        .forEach(inner -> body.settings().put(inner.key(), inner));
            }
        });
        if (destination.reasoningEffort() != null && !target.has(Quirk.NO_REASONING)) {
            body.setEffort(destination.reasoningEffort());
        }
        Integer toolUses = options.caps().toolUses();
        if (toolUses != null) {
            body.toolLimits().stream()
                    .filter(field -> !destination.omits(field.name()))
                    .forEach(field -> field.cap(toolUses, target.changes()::add));
        }
        UpstreamRequest.Output output = OutputLimit.settle(body, request, options, target);
        body.finish();
        if (OptionalSettings.drop(options.refused(), root, target.changes())) {
            // Other settings may depend on one that has gone, and may bring it back.
            body.finish();
            OptionalSettings.drop(options.refused(), root, target.changes());
        }
        return output;
    }
}
