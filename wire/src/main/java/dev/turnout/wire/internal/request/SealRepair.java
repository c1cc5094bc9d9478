package dev.turnout.wire.internal.request;

import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.request.body.Body;
import dev.turnout.wire.internal.request.body.CallMention;
import dev.turnout.wire.internal.request.body.Original;
import dev.turnout.wire.internal.request.body.Step;
import dev.turnout.wire.internal.request.json.Node;
import dev.turnout.wire.internal.request.translate.Changes;
import dev.turnout.wire.internal.request.translate.Target;
import dev.turnout.wire.internal.request.translate.ToolNames;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sends a provider its own reasoning, whole, and nobody else's. The one place where that is decided. */
final class SealRepair {
    private record Seal(Node node, List<String> issuerKeys) {
        static Seal of(Node node) {
            return new Seal(node, Handover.issuerKeys(node));
        }

        /** Unsigned thinking and the items that Turnout made are reasoning that no provider takes back. */
        boolean genuine() {
            return !issuerKeys.isEmpty() || node.isArray();
        }
    }

    private record Question(Step step, List<Seal> seals, List<String> originalKeys) {}

    private final Destination destination;
    private final Seals policy;
    private final Changes changes;
    private final Set<String> restored = new HashSet<>();
    private Map<String, String> recalled = Map.of();

    SealRepair(Destination destination, Seals policy, Target target) {
        this.destination = destination;
        this.policy = policy;
        this.changes = target.changes();
    }

    void apply(Body body, ToolNames names, Memory memory) {
        List<Seal> compactions = body.root().get("input").elements().stream()
                .filter(item -> item.type().equals("compaction"))
                .map(Seal::of)
                .toList();
        List<Question> questions = new ArrayList<>();
        for (Step step : body.steps()) {
            if (destination.dropReasoning() || policy == Seals.NONE) {
                dropAll(step);
            } else {
                questions.add(question(step, names));
            }
        }
        recall(questions, compactions, memory);
        compactions.forEach(this::checkCompaction);
        boolean stateless = body.root().get("store").isFalse();
        // Steps can share a key, and what is stored under it is the latest one's.
        questions.reversed().forEach(question -> repair(question, stateless));
    }

    private void dropAll(Step step) {
        List<Node> seals = step.seals();
        seals.forEach(step::drop);
        if ((destination.dropReasoning() && step.dropUnsealedReasoning()) || !seals.isEmpty()) {
            changes.add("dropped earlier reasoning: "
                    + (destination.dropReasoning() ? "the target omits it" : "the provider rejected a seal"));
        }
    }

    private Question question(Step step, ToolNames names) {
        List<Seal> seals = step.seals().stream().map(Seal::of).toList();
        if (seals.stream().anyMatch(seal -> !seal.issuerKeys.isEmpty())) {
            return new Question(step, seals, List.of());
        }
        String issuer = destination.issuer();
        List<CallMention> calls = step.calls();
        if (calls.isEmpty()) {
            return new Question(step, seals, Handover.textKeys(issuer, step.reasoning(), step.text()));
        }
        CallMention first = calls.getFirst();
        return new Question(
                step, seals, Handover.callKeys(issuer, first.id(), names.original(first.name()), first::arguments));
    }

    private void recall(List<Question> questions, List<Seal> compactions, Memory memory) {
        Set<String> keys = new LinkedHashSet<>();
        compactions.forEach(seal -> keys.addAll(seal.issuerKeys));
        for (Question question : questions) {
            keys.addAll(question.originalKeys);
            question.seals.forEach(seal -> keys.addAll(seal.issuerKeys));
        }
        if (!keys.isEmpty()) {
            recalled = memory.recall(keys);
        }
    }

    private @Nullable String first(List<String> keys) {
        return keys.stream()
                .map(recalled::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** Leaving it out would lose the history that it stands for. */
    private void checkCompaction(Seal item) {
        String issuer = first(item.issuerKeys);
        if (issuer != null && !issuer.equals(destination.issuer())) {
            throw new WireException(item.node.path() + " is a compaction that only another target can read. "
                    + "Route this session to that target, or start a new one.");
        }
    }

    private void repair(Question question, boolean stateless) {
        Step step = question.step;
        String stored = first(question.originalKeys);
        if (stored != null && restored.add(stored)) {
            question.seals.forEach(seal -> step.drop(seal.node));
            Original original = Original.parse(stored);
            List<Original.Placed> usable = original.seals().stream()
                    .filter(placed -> !(stateless && isStoredOnly(placed.seal())))
                    .toList();
            step.restore(new Original(original.reasoning(), usable));
            return;
        }
        for (Seal seal : question.seals) {
            String objection = objection(seal, stateless);
            if (objection != null) {
                step.drop(seal.node);
                changes.add("dropped earlier reasoning: " + objection);
            }
        }
    }

    private @Nullable String objection(Seal seal, boolean stateless) {
        String issuer = first(seal.issuerKeys);
        if (!seal.genuine() || (issuer != null && !issuer.equals(destination.issuer()))) {
            return "another model wrote it";
        }
        if (stateless && isStoredOnly(seal.node)) {
            return "it has no encrypted_content, and store is false";
        }
        return issuer == null && policy == Seals.KNOWN_ONLY ? "its issuer is not known" : null;
    }

    private static boolean isStoredOnly(Node seal) {
        return seal.type().equals("reasoning")
                && !seal.has("encrypted_content")
                && seal.get("content").elements().isEmpty();
    }
}
