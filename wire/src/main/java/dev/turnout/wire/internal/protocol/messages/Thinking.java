package dev.turnout.wire.internal.protocol.messages;

import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.model.ModelTable;
import dev.turnout.wire.internal.request.codec.ModelTraits;
import dev.turnout.wire.internal.request.codec.Quirk;
import dev.turnout.wire.internal.request.codec.Recipient;
import dev.turnout.wire.internal.request.codec.RequestBody;
import dev.turnout.wire.internal.request.codec.RequestView;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Anthropic's thinking setting, which each generation of models spells its own way and which rules out others. */
record Thinking(Node root, Recipient target) {
    private static final int LEAST_BUDGET = 1024;
    private static final String THINKING = "thinking";
    private static final String BUDGET = "budget_tokens";
    private static final String CONFIG = "output_config";

    /** The effort that the body asks for; null if it leaves that to the model. */
    @Nullable
    String effort() {
        String stated = root.get(CONFIG).textOrNull("effort");
        double budget = root.get(THINKING).get(BUDGET).number();
        return switch (root.get(THINKING).type()) {
            case "disabled" -> RequestView.NO_EFFORT;
            case "enabled" ->
                stated != null
                        ? stated
                        : ModelTraits.EFFORTS.stream()
                                .filter(word -> budget == ModelTable.thinkingBudget(word)
                                        && !word.equals(RequestView.NO_EFFORT))
                                .findFirst()
                                .filter(word -> target.has(Quirk.REASONS))
                                .orElse(budget < 4096 ? "low" : budget < 16384 ? "medium" : "high");
            case "between_tools" -> "low";
            default -> stated;
        };
    }

    /** Asks for an effort. Other vendors of this format know only budgets. */
    void ask(String effort) {
        if (effort.equals(RequestView.NO_EFFORT)) {
            root.put(THINKING, Node.typed("disabled"));
            removeEffort();
        } else if (!target.has(Quirk.CLAUDE) || target.has(Quirk.BUDGET_THINKING)) {
            budget(effort);
        } else {
            adaptive();
            root.objectAt(CONFIG).put("effort", effort.equals("minimal") ? "low" : effort);
        }
    }

    private void budget(String effort) {
        root.objectAt(THINKING).put("type", "enabled").put(BUDGET, ModelTable.thinkingBudget(effort));
        removeEffort();
    }

    private void adaptive() {
        root.objectAt(THINKING).put("type", "adaptive").remove(BUDGET);
    }

    private boolean removeEffort() {
        boolean removed = root.get(CONFIG).remove("effort");
        if (removed && root.get(CONFIG).members().isEmpty()) {
            root.remove(CONFIG);
        }
        return removed;
    }

    /** Respells what a client asked of another model. */
    void fitModel() {
        String type = root.get(THINKING).type();
        String effort = Objects.requireNonNullElse(effort(), "high");
        if (target.has(Quirk.NO_REASONING)) {
            target.changes().drop(root, THINKING, RequestBody.REFUSED);
        } else if (target.has(Quirk.BUDGET_THINKING) && (type.equals("adaptive") || type.equals("between_tools"))) {
            budget(effort);
            target.changes().add("sent adaptive thinking as a token budget");
        } else if (target.has(Quirk.ADAPTIVE_ONLY) && type.equals("enabled")) {
            ask(effort);
            target.changes().add("sent the thinking budget as an effort");
        } else if (target.has(Quirk.ALWAYS_THINKS) && type.equals("disabled")) {
            ask("low");
            target.changes().add("sent disabled thinking as low effort: this model always thinks");
        }
        if (target.has(Quirk.BUDGET_THINKING) && removeEffort()) {
            target.changes().add("dropped output_config.effort: " + RequestBody.REFUSED);
        }
        if (target.has(Quirk.NO_XHIGH) && root.get(CONFIG).text("effort").equals("xhigh")) {
            root.get(CONFIG).put("effort", "high");
            target.changes().add("sent reasoning effort xhigh as high");
        }
    }

    /** Settles thinking against the output limit, the tool choice and the history, and then sampling against it. */
    void fitRequest() {
        String type = root.get(THINKING).type();
        if (type.equals("enabled")) {
            fitBudget();
        }
        if (!root.get(THINKING).type().matches("enabled|adaptive") && !target.has(Quirk.ALWAYS_THINKS)) {
            // This edit is refused without thinking, and would have nothing to clear.
            root.get("context_management").get("edits").elements().stream()
                    .filter(edit -> edit.type().startsWith("clear_thinking"))
                    .forEach(Node::remove);
        }
        fitSampling();
    }

    private void fitBudget() {
        double limit = root.get("max_tokens").number();
        if (forcesTool()) {
            target.changes().drop(root, THINKING, "it cannot go with a forced tool call");
        } else if (limit <= LEAST_BUDGET) {
            target.changes().drop(root, THINKING, "no budget fits within max_tokens");
        } else if (continuesWithoutThinking()) {
            target.changes().drop(root, THINKING, "this turn began without it");
        } else if (root.get(THINKING).get(BUDGET).number() >= limit) {
            long budget = Math.max(LEAST_BUDGET, (long) limit / 2);
            root.get(THINKING).put(BUDGET, budget);
            target.changes().add("lowered the thinking budget to " + budget + " to fit max_tokens");
        }
    }

    boolean forcesTool() {
        String type = root.get("tool_choice").type();
        return type.equals("any") || type.equals("tool");
    }

    /** A turn, with all its tool calls, must think from its first message or not at all. */
    private boolean continuesWithoutThinking() {
        List<Node> messages = root.get("messages").elements();
        Node opening = null;
        boolean answered = true;
        for (Node message : messages.reversed()) {
            if (message.text("role").equals("assistant")) {
                if (!answered) {
                    break;
                }
                opening = message;
            } else {
                // The user's messages in a row count as one, and the results come first among them.
                answered = message.get("content").elements().stream().anyMatch(block -> block.has("tool_use_id"));
            }
        }
        List<Node> blocks = opening == null ? List.of() : opening.get("content").elements();
        return opening != null && (blocks.isEmpty() || !MessagesStep.isThinking(blocks.getFirst()));
    }

    private void fitSampling() {
        String type = root.get(THINKING).type();
        boolean thinks = type.equals("enabled") || type.equals("adaptive");
        if (target.has(Quirk.ADAPTIVE_ONLY) || thinks) {
            String reason = target.has(Quirk.ADAPTIVE_ONLY) ? RequestBody.REFUSED : "it cannot go with thinking";
            List.of("temperature", "top_p", "top_k")
                    .forEach(f -> target.changes().drop(root, f, reason));
        }
        if (root.get("temperature").number() > 1) {
            root.put("temperature", 1);
            target.changes().add("lowered temperature to 1, the most in this format");
        }
        if (target.has(Quirk.CLAUDE) && root.has("temperature")) {
            target.changes().drop(root, "top_p", "it cannot go with temperature");
        }
    }
}
