package dev.turnout.wire.internal.request;

import dev.turnout.wire.Format;
import dev.turnout.wire.internal.request.body.Body;
import dev.turnout.wire.internal.request.json.Expect;
import dev.turnout.wire.internal.request.json.Node;
import dev.turnout.wire.internal.request.translate.Quirk;
import dev.turnout.wire.internal.request.translate.Target;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The output limit that a target is sent. */
final class OutputLimit {
    private static final int LEAST_IN_RESPONSES = 16;

    // Messages requires a limit. Claude 3 stops at the first, and every later Claude reaches the last.
    private static final int SHORT_DEFAULT = 4096;
    private static final int DEFAULT = 8192;
    private static final int CLAUDE_DEFAULT = 32_000;

    private static final String CAPPED = "the spending limit has no room for more";

    private OutputLimit() {}

    static void set(Body body, int tokens) {
        List<String> stated = stated(body);
        (stated.isEmpty() ? body.limitFields().subList(0, 1) : stated)
                .forEach(field -> body.root().put(field, tokens));
    }

    /** Fills in the limit, and clamps it to the target's own and to the plan's cap. */
    static UpstreamRequest.Output settle(Body body, Destination destination, Plan plan, Target target) {
        Node root = body.root();
        int most = Objects.requireNonNullElse(destination.maxOutputTokens(), Integer.MAX_VALUE);
        int cap = Objects.requireNonNullElse(plan.caps().outputTokens(), Integer.MAX_VALUE);
        Optional<String> writable = body.limitFields().stream()
                .filter(name -> !destination.omitFields().contains(name))
                .findFirst();
        Integer fallback = fallback(destination, plan, target);
        if (stated(body).isEmpty() && writable.isPresent() && (fallback != null || cap < Integer.MAX_VALUE)) {
            int own = Math.min(Objects.requireNonNullElse(fallback, most), most);
            root.put(writable.get(), Math.min(own, cap));
            target.changes()
                    .add("set " + writable.get() + " to " + Math.min(own, cap) + ": "
                            + (cap < own ? CAPPED : "the request had none"));
        }
        int limit = 0;
        for (String field : stated(body)) {
            int asked = Expect.count(root.get(field));
            int sent = Math.max(
                    Math.min(asked, Math.min(most, cap)),
                    target.format() == Format.OPENAI_RESPONSES ? LEAST_IN_RESPONSES : 0);
            if (sent != asked) {
                root.put(field, sent);
                target.changes()
                        .add(
                                sent == cap && cap < most
                                        ? "lowered " + field + " from " + asked + " to " + sent + ": " + CAPPED
                                        : "sent " + field + " " + asked + " as " + sent + ": this target's limit");
            }
            limit = Math.max(limit, sent);
        }
        lowerBudget(root.get("reasoning"), "max_tokens", cap, target);
        lowerBudget(root, "thinking_budget", cap, target);
        return new UpstreamRequest.Output(
                stated(body).isEmpty() ? null : Integer.valueOf(limit),
                root.has("n") ? Math.max(1, Expect.count(root.get("n"))) : 1,
                writable.isPresent() || !stated(body).isEmpty(),
                plan.mode() == Mode.STREAMED
                        && !target.has(Quirk.BILLS_AFTER_DISCONNECT)
                        && !root.get("background").isTrue());
    }

    /** OpenRouter and Alibaba take a thinking budget in Chat. That of Messages is fitted with its other settings. */
    private static void lowerBudget(Node holder, String field, int cap, Target target) {
        if (holder.get(field).number() >= cap) {
            holder.put(field, cap / 2);
            target.changes().add("lowered the thinking budget to " + cap / 2 + " to fit the output limit");
        }
    }

    private static List<String> stated(Body body) {
        return body.limitFields().stream().filter(body.root()::has).toList();
    }

    private static @Nullable Integer fallback(Destination destination, Plan plan, Target target) {
        if (plan.defaultOutputLimit() != null || target.format() != Format.ANTHROPIC_MESSAGES) {
            return plan.defaultOutputLimit();
        }
        if (destination.maxOutputTokens() != null) {
            return destination.maxOutputTokens();
        }
        return target.has(Quirk.SHORT_OUTPUT) ? SHORT_DEFAULT : target.has(Quirk.CLAUDE) ? CLAUDE_DEFAULT : DEFAULT;
    }
}
