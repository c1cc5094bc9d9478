package dev.turnout.wire.internal.request;

import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.protocol.Protocol;
import dev.turnout.wire.internal.request.codec.AssistantStep;
import dev.turnout.wire.internal.request.codec.Changes;
import dev.turnout.wire.internal.request.codec.Destination;
import dev.turnout.wire.internal.request.codec.Recipient;
import dev.turnout.wire.internal.request.codec.RequestBody;
import dev.turnout.wire.internal.request.codec.StoredReasoning;
import dev.turnout.wire.internal.request.codec.ToolCallRef;
import dev.turnout.wire.internal.request.codec.ToolNames;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sends a provider its own reasoning, whole, and nobody else's. The one place where that is decided. */
final class ReasoningRepair {
    /** From here on, it pays to ask first whether any answer of this caller has left reasoning to restore. */
    private static final int MANY_STEPS = 4;

    private record Signature(Node node, List<String> issuerKeys) {

        /** Unsigned thinking and the items that Turnout made are reasoning that no provider takes back. */
        boolean genuine() {
            return !issuerKeys.isEmpty() || node.isArray();
        }
    }

    private record Question(AssistantStep step, List<Signature> signatures, List<String> originalKeys) {}

    private final Protocol protocol;
    private final RequestBody body;
    private final Destination destination;
    private final CallOptions.Signatures policy;
    private final Changes changes;
    private final Set<String> restored = new HashSet<>();
    private final List<String> sentKeys = new ArrayList<>();
    private Map<String, String> recalled = Map.of();

    ReasoningRepair(Protocol protocol, RequestBody body, CallOptions.Signatures policy, Recipient target) {
        this.protocol = protocol;
        this.body = body;
        this.destination = target.destination();
        this.policy = policy;
        this.changes = target.changes();
    }

    /** Returns the keys of the signatures that the body then holds. */
    List<String> apply(ToolNames names, ReplyCache cache) {
        List<Signature> compactions =
                body.compactions().stream().map(this::signature).toList();
        List<Question> questions = new ArrayList<>();
        List<AssistantStep> steps = body.steps();
        boolean restorable = steps.size() < MANY_STEPS || cache.mayHold(ReasoningCache.ANSWER_KEYS);
        for (AssistantStep step : steps) {
            if (destination.dropReasoning() || policy == CallOptions.Signatures.NONE) {
                dropAll(step);
            } else if (restorable || !step.signatures().isEmpty()) {
                questions.add(question(step, names));
            }
        }
        recall(questions, compactions, cache);
        compactions.forEach(this::checkCompaction);

        for (Question question : questions) {
            repeatEdits(question, steps);
        }
        // Steps can share a key, and what is stored under it is the latest one's.
        questions.reversed().forEach(this::repair);
        return sentKeys;
    }

    private void dropAll(AssistantStep step) {
        List<Node> signatures = step.signatures();
        signatures.forEach(step::drop);
        if ((destination.dropReasoning() && step.dropUnsignedReasoning()) || !signatures.isEmpty()) {
            changes.add("dropped earlier reasoning: "
                    + (destination.dropReasoning() ? "the target omits it" : "the provider rejected a signature"));
        }
    }

    private Question question(AssistantStep step, ToolNames names) {
        List<Signature> signatures =
                step.signatures().stream().map(this::signature).toList();
        if (signatures.stream().anyMatch(signature -> !signature.issuerKeys.isEmpty())) {
            return new Question(step, signatures, List.of());
        }
        String issuer = destination.issuer();
        List<ToolCallRef> calls = step.calls();
        if (calls.isEmpty()) {
            return new Question(step, signatures, ReasoningCache.textKeys(issuer, step.reasoning(), step.text()));
        }
        ToolCallRef first = calls.getFirst();
        return new Question(
                step,
                signatures,
                ReasoningCache.callKeys(issuer, first.id(), names.original(first.name()), first::arguments));
    }

    private void recall(List<Question> questions, List<Signature> compactions, ReplyCache cache) {
        Set<String> keys = new LinkedHashSet<>();
        compactions.forEach(signature -> keys.addAll(signature.issuerKeys));
        for (Question question : questions) {
            keys.addAll(question.originalKeys);
            question.signatures.forEach(signature -> keys.addAll(signature.issuerKeys));
        }
        if (!keys.isEmpty()) {
            recalled = cache.recall(keys);
        }
    }

    private @Nullable String first(List<String> keys) {
        return entry(keys).map(entry -> entry.split("\n", 2)[0]).orElse(null);
    }

    /** An entry's first line is an issuer or stored reasoning, and a second holds the edits that came before it. */
    private Optional<String> entry(List<String> keys) {
        return keys.stream().map(recalled::get).filter(Objects::nonNull).findFirst();
    }

    private void repeatEdits(Question question, List<AssistantStep> steps) {
        entry(question.originalKeys)
                .or(() -> question.signatures.stream()
                        .flatMap(signature -> entry(signature.issuerKeys).stream())
                        .filter(entry -> entry.startsWith(destination.issuer()))
                        .findFirst())
                .filter(entry -> entry.contains("\n"))
                .ifPresent(entry ->
                        HistoryEdits.repeat(entry.substring(entry.indexOf('\n') + 1), body, steps, question.step));
    }

    /** Leaving it out would lose the history that it stands for. */
    private void checkCompaction(Signature item) {
        String issuer = first(item.issuerKeys);
        if (issuer != null && !issuer.equals(destination.issuer())) {
            throw new WireException(item.node.path() + " is a compaction that only another target can read. "
                    + "Route this session to that target, or start a new one.");
        }
    }

    private void repair(Question question) {
        AssistantStep step = question.step;
        String stored = first(question.originalKeys);
        if (stored != null && !stored.equals(ReasoningCache.REJECTED) && restored.add(stored)) {
            sentKeys.addAll(question.originalKeys);
            question.signatures.forEach(signature -> step.drop(signature.node));
            StoredReasoning original = StoredReasoning.parse(stored);
            List<StoredReasoning.Placed> usable = original.signatures().stream()
                    .filter(placed -> !body.lacksContent(placed.signature()))
                    .toList();
            step.restore(new StoredReasoning(original.reasoning(), usable));
            return;
        }
        for (Signature signature : question.signatures) {
            String objection = objection(signature);
            if (objection != null) {
                step.drop(signature.node);
                changes.add("dropped earlier reasoning: " + objection);
            } else {
                sentKeys.addAll(signature.issuerKeys);
            }
        }
    }

    private @Nullable String objection(Signature signature) {
        String issuer = first(signature.issuerKeys);
        if (ReasoningCache.REJECTED.equals(issuer)) {
            return "the provider rejected a signature";
        }
        if (!signature.genuine() || (issuer != null && !issuer.equals(destination.issuer()))) {
            return "another model wrote it";
        }
        if (body.lacksContent(signature.node)) {
            return "it has no encrypted_content, and store is false";
        }
        return issuer == null && policy == CallOptions.Signatures.KNOWN_ONLY ? "its issuer is not known" : null;
    }

    private Signature signature(Node node) {
        return new Signature(node, ReasoningCache.issuerKeys(protocol, node));
    }
}
