package dev.turnout.wire.internal.request;

import dev.turnout.wire.Request;
import dev.turnout.wire.internal.json.Expect;
import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.request.codec.Destination;
import dev.turnout.wire.internal.request.codec.Quirk;
import dev.turnout.wire.internal.request.codec.Recipient;
import dev.turnout.wire.internal.request.codec.RequestBody;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The output limit that a target is sent. */
final class OutputLimit {

    private static final String CAPPED = "the spending limit has no room for more";

    private OutputLimit() {}

    static void set(RequestBody body, int tokens) {
        List<String> stated = stated(body);
        (stated.isEmpty() ? body.limitFields().subList(0, 1) : stated)
                .forEach(field -> body.settings().put(field, tokens));
    }

    /** Fills in the limit, and clamps it to the target's own and to the spending cap. */
    static UpstreamRequest.Output settle(RequestBody body, Request request, CallOptions options, Recipient target) {
        Destination destination = target.destination();
        Node root = body.settings();

        int cap = Objects.requireNonNullElse(options.caps().outputTokens(), Integer.MAX_VALUE);
        Optional<String> writable = body.limitFields().stream()
                .filter(name -> !destination.omits(name))
                .findFirst();
        Integer fallback = options.defaultOutputLimit() != null ? options.defaultOutputLimit() : body.requiredLimit();
        int wanted = stated(body).stream()
                .mapToInt(field -> Expect.count(root.get(field)))
                .max()
                .orElse(Objects.requireNonNullElse(fallback, 0));
        int most = Stream.of(destination.maxOutputTokens(), destination.traits().outputLimit())
                .filter(Objects::nonNull)
                .reduce(ContextFit.room(request, destination.traits().window(), wanted), Math::min);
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
            int sent = Math.max(Math.min(asked, Math.min(most, cap)), body.lowestLimit());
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
                options.mode() == CallOptions.Mode.STREAMED
                        && !target.has(Quirk.BILLS_AFTER_DISCONNECT)
                        && !root.get("background").isTrue());
    }

    /** OpenRouter and Alibaba take a thinking budget in Chat. That of Messages is fitted with its other settings. */
    private static void lowerBudget(Node holder, String field, int cap, Recipient target) {
        if (holder.get(field).number() >= cap) {
            holder.put(field, cap / 2);
            target.changes().add("lowered the thinking budget to " + cap / 2 + " to fit the output limit");
        }
    }

    private static List<String> stated(RequestBody body) {
        return body.limitFields().stream().filter(body.settings()::has).toList();
    }
}
