package dev.turnout.wire.internal.request.body;

import dev.turnout.wire.Format;
import dev.turnout.wire.internal.model.ModelTable;
import dev.turnout.wire.internal.request.json.Node;
import dev.turnout.wire.internal.request.translate.Effort;
import dev.turnout.wire.internal.request.translate.Quirk;
import dev.turnout.wire.internal.request.translate.Target;
import java.util.List;
import java.util.Objects;

/** Anthropic's thinking setting, which each generation of models spells its own way and which rules out others. */
record Thinking(Node root, Target target) {
    private static final String THINKING = "thinking";
    private static final String BUDGET = "budget_tokens";
    private static final String CONFIG = "output_config";

    /** Asks for an effort. Other vendors of this format know only budgets. */
    void ask(String effort) {
        if (effort.equals(Effort.NONE)) {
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
        String effort = Objects.requireNonNullElse(Effort.of(Format.ANTHROPIC_MESSAGES, root), "high");
        if (target.has(Quirk.NO_REASONING)) {
            target.changes().drop(root, THINKING, Body.REFUSED);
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
            target.changes().add("dropped output_config.effort: " + Body.REFUSED);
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
        fitSampling();
    }

    private void fitBudget() {
        double limit = root.get("max_tokens").number();
        if (forcesTool()) {
            target.changes().drop(root, THINKING, "it cannot go with a forced tool call");
        } else if (limit <= Effort.LEAST_BUDGET) {
            target.changes().drop(root, THINKING, "no budget fits within max_tokens");
        } else if (continuesWithoutThinking()) {
            target.changes().drop(root, THINKING, "this turn began without it");
        } else if (root.get(THINKING).get(BUDGET).number() >= limit) {
            long budget = Math.max(Effort.LEAST_BUDGET, (long) limit / 2);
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
            String reason = target.has(Quirk.ADAPTIVE_ONLY) ? Body.REFUSED : "it cannot go with thinking";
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
