package dev.turnout.wire.internal.request.translate;

import dev.turnout.wire.Format;
import dev.turnout.wire.internal.request.json.Names;
import dev.turnout.wire.internal.request.json.Node;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How hard a model is asked to reason, as OpenAI's words for it and as Anthropic's token budgets. */
public final class Effort {
    public static final String NONE = "none";
    public static final int LEAST_BUDGET = 1024;

    private Effort() {}

    /** The effort that a body asks for; null if it leaves that to the model. */
    public static @Nullable String of(Format format, Node body) {
        return switch (format) {
            case OPENAI_CHAT ->
                body.has("reasoning_effort")
                        ? body.textOrNull("reasoning_effort")
                        : body.get("reasoning").textOrNull("effort");
            case OPENAI_RESPONSES -> body.get("reasoning").textOrNull("effort");
            case ANTHROPIC_MESSAGES -> {
                String stated = body.get("output_config").textOrNull("effort");
                Node thinking = body.get("thinking");
                yield switch (thinking.type()) {
                    case "disabled" -> NONE;
                    case "enabled" -> stated == null ? ofBudget(thinking.get("budget_tokens")) : stated;
                    case "between_tools" -> "low";
                    default -> stated;
                };
            }
        };
    }

    private static String ofBudget(Node budget) {
        double tokens = budget.number();
        return tokens < 4096 ? "low" : tokens < 16384 ? "medium" : "high";
    }

    /** The nearest effort that a target of an OpenAI format is sure to take; null if there is none. */
    static @Nullable String nearest(String effort, Target target) {
        boolean wide = target.has(Quirk.WIDE_EFFORT);
        return switch (effort) {
            case NONE -> wide ? NONE : null;
            case "minimal" -> "low";
            case "xhigh" -> wide ? effort : "high";
            case "max" -> target.has(Quirk.MAX_EFFORT) ? effort : wide ? "xhigh" : "high";
            default -> effort;
        };
    }

    /** A client's effort for a target of another format, noting any difference. */
    public static @Nullable String carried(Format from, Node body, Target target) {
        String asked = of(from, body);
        if (asked == null || target.format() == Format.ANTHROPIC_MESSAGES) {
            return asked;
        }
        String sent = nearest(asked, target);
        if (!asked.equals(sent)) {
            target.changes()
                    .add("sent reasoning effort " + Names.shown(asked) + " as "
                            + Objects.requireNonNullElse(sent, "the model's default"));
        }
        return sent;
    }
}
