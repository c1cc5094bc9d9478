package dev.turnout.delegation.internal.route;

import dev.turnout.delegation.backend.RefusedException;
import dev.turnout.routing.internal.config.Suggestions;
import dev.turnout.wire.Format;
import dev.turnout.wire.internal.model.ModelTable;
import dev.turnout.wire.internal.request.codec.Quirk;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** How hard a model is asked to reason, from least to most, and how each wire spells it. */
public enum Effort {
    NONE,
    MINIMAL,
    LOW,
    MEDIUM,
    HIGH,
    XHIGH,
    MAX,
    ULTRA;

    /** Above every thinking budget, and within the limit of every model that takes one. */
    private static final int USUAL_OUTPUT_LIMIT = 32_000;

    static Effort parse(String written) throws RefusedException {
        List<String> words = Arrays.stream(values()).map(Effort::word).toList();
        int at = words.indexOf(written.toLowerCase(Locale.ROOT));
        if (at < 0) {
            throw new RefusedException(
                    "unknown reasoning_effort `" + written + "`; " + Suggestions.remedy(written, words));
        }
        return values()[at];
    }

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Adds the fields that ask for this effort, and returns the one really asked for; null if the model takes none. */
    @Nullable
    Effort write(ModelEndpoint endpoint, ObjectNode body) {
        if (endpoint.has(Quirk.NO_REASONING)) {
            return null;
        }
        return endpoint.format().equals(Format.OPENAI_RESPONSES)
                ? responses(endpoint, body)
                : endpoint.format().equals(Format.ANTHROPIC_MESSAGES) ? messages(endpoint, body) : chat(endpoint, body);
    }

    private Effort responses(ModelEndpoint endpoint, ObjectNode body) {
        boolean early = endpoint.has(Quirk.OPENAI_REASONER) && !endpoint.has(Quirk.WIDE_EFFORT);
        Effort ceiling = endpoint.has(Quirk.MAX_EFFORT) ? MAX : early ? HIGH : XHIGH;
        Effort sent = this == NONE && !early ? NONE : within(LOW, ceiling);
        body.putObject("reasoning").put("effort", sent.word()).put("summary", "auto");
        return sent;
    }

    private @Nullable Effort messages(ModelEndpoint endpoint, ObjectNode body) {
        if (this == NONE && !endpoint.has(Quirk.ALWAYS_THINKS)) {
            body.putObject("thinking").put("type", "disabled");
            return NONE;
        }
        if (adaptive(endpoint)) {
            Effort sent = forClaude(endpoint);
            body.putObject("thinking").put("type", "adaptive");
            body.putObject("output_config").put("effort", sent.word());
            return sent;
        }
        if (endpoint.has(Quirk.NO_DELEGATED_EFFORT)) {
            return null;
        }
        Effort sent = within(MINIMAL, MAX);
        int budget = ModelTable.thinkingBudget(sent.word());
        body.putObject("thinking").put("type", "enabled").put("budget_tokens", budget);
        body.put("max_tokens", USUAL_OUTPUT_LIMIT);
        return sent;
    }

    private Effort chat(ModelEndpoint endpoint, ObjectNode body) {
        Effort sent = within(NONE, MAX);
        if (!endpoint.provider().equals("openrouter")) {
            body.put("reasoning_effort", sent.word());
        } else if (adaptive(endpoint) && (this != NONE || endpoint.has(Quirk.ALWAYS_THINKS))) {
            // OpenRouter ignores reasoning.effort for these, and passes verbosity on as their effort.
            sent = forClaude(endpoint);
            body.put("verbosity", sent.word());
        } else {
            body.putObject("reasoning").put("enabled", this != NONE).put("effort", sent.word());
        }
        return sent;
    }

    private static boolean adaptive(ModelEndpoint endpoint) {
        return endpoint.has(Quirk.CLAUDE) && !endpoint.has(Quirk.BUDGET_THINKING);
    }

    private Effort forClaude(ModelEndpoint endpoint) {
        return this == XHIGH && endpoint.has(Quirk.NO_XHIGH) ? MAX : within(LOW, MAX);
    }

    private Effort within(Effort floor, Effort ceiling) {
        return compareTo(floor) < 0 ? floor : compareTo(ceiling) > 0 ? ceiling : this;
    }
}
