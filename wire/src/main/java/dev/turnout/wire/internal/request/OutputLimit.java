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

    private OutputLimit() {}

    static void set(Body body, int tokens) {
        List<String> stated = stated(body);
        (stated.isEmpty() ? body.limitFields().subList(0, 1) : stated)
                .forEach(field -> body.root().put(field, tokens));
    }

    /** Fills in and clamps the limit. Returns the most tokens that all choices can come to; null if there is none. */
    static @Nullable Integer settle(Body body, Destination destination, Plan plan, Target target) {
        Node root = body.root();
        int most = Objects.requireNonNullElse(destination.maxOutputTokens(), Integer.MAX_VALUE);
        if (stated(body).isEmpty()) {
            Integer fallback = fallback(destination, plan, target);
            Optional<String> field = body.limitFields().stream()
                    .filter(name -> !destination.omitFields().contains(name))
                    .findFirst();
            if (fallback == null || field.isEmpty()) {
                return null;
            }
            root.put(field.get(), Math.min(fallback, most));
            target.changes().add("set " + field.get() + " to " + Math.min(fallback, most) + ": the request had none");
        }
        long limit = 0;
        for (String field : stated(body)) {
            int asked = Expect.count(root.get(field));
            int sent = Math.max(
                    Math.min(asked, most), target.format() == Format.OPENAI_RESPONSES ? LEAST_IN_RESPONSES : 0);
            if (sent != asked) {
                root.put(field, sent);
                target.changes().add("sent " + field + " " + asked + " as " + sent + ": this target's limit");
            }
            limit = Math.max(limit, sent);
        }
        int choices = root.has("n") ? Math.max(1, Expect.count(root.get("n"))) : 1;
        return (int) Math.min(limit * choices, Integer.MAX_VALUE);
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
