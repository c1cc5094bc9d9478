package dev.turnout.wire.internal.request;

import dev.turnout.wire.Format;
import dev.turnout.wire.internal.request.body.Body;
import dev.turnout.wire.internal.request.body.CallMention;
import dev.turnout.wire.internal.request.json.Names;
import dev.turnout.wire.internal.request.json.Node;
import dev.turnout.wire.internal.request.translate.CallArguments;
import dev.turnout.wire.internal.request.translate.Quirk;
import dev.turnout.wire.internal.request.translate.Target;
import dev.turnout.wire.internal.request.translate.ToolNames;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Makes past calls acceptable to a provider other than the one that made them. A new id depends only on the old one
 * and on how often that came before, so every turn maps alike and the prompt cache holds.
 */
final class CallRepair {
    private static final int LONGEST_ID = 64;
    private static final int LONGEST_CHAT_ID = 40;
    private static final Pattern MISTRAL_ID = Pattern.compile("[a-zA-Z0-9]{9}");

    private final Target target;
    private final Set<String> taken = new HashSet<>();
    private final Map<String, Integer> rewrites = new HashMap<>();

    private CallRepair(Target target) {
        this.target = target;
    }

    static void apply(Body body, ToolNames names, Target target) {
        CallRepair repair = new CallRepair(target);
        // The ids sent for the latest calls that had one id, and the batch that they were in.
        record Sent(int batch, Deque<String> ids) {}
        Map<String, Sent> sent = new HashMap<>();
        int batch = 0;
        for (CallMention mention : body.callMentions()) {
            String id = mention.id();
            Sent earlier = sent.get(id);
            String fitted = id;
            if (mention.isCall()) {
                if (!mention.node().isObject()) {
                    continue;
                }
                if (earlier == null || earlier.batch != batch) {
                    earlier = new Sent(batch, new ArrayDeque<>(1));
                    sent.put(id, earlier);
                }
                fitted = repair.idFor(id, !earlier.ids.isEmpty());
                earlier.ids.add(fitted);
                repair.fitFunction(mention, names);
            } else {
                batch++;
                if (earlier != null) {
                    fitted = earlier.ids.size() > 1 ? earlier.ids.removeFirst() : earlier.ids.getFirst();
                }
            }
            if (!fitted.equals(id)) {
                mention.node().put(mention.idField(), fitted);
                target.changes().add("rewrote call ids that this provider refuses");
            }
        }
    }

    private String idFor(String id, boolean repeatsInBatch) {
        // Chat pairs a result with the step before it, and some of its servers number each step's calls from zero.
        boolean mayRepeat = !repeatsInBatch && target.format() == Format.OPENAI_CHAT && !target.has(Quirk.CLAUDE);
        if (isValid(id) && (taken.add(id) || mayRepeat)) {
            return id;
        }
        String fresh;
        do {
            String digest = Names.digest(id, rewrites.merge(id, 1, Integer::sum).toString());
            fresh = isMistral()
                    ? digest.substring(0, 9)
                    : (id.isEmpty() ? "call" : Names.plain(id, 23)) + "_" + digest.substring(0, 16);
        } while (!taken.add(fresh));
        return fresh;
    }

    private boolean isValid(String id) {
        if (isMistral()) {
            return MISTRAL_ID.matcher(id).matches();
        }
        int longest = target.format() == Format.OPENAI_CHAT ? LONGEST_CHAT_ID : LONGEST_ID;
        boolean plainOnly = target.format() == Format.ANTHROPIC_MESSAGES || target.has(Quirk.CLAUDE);
        return plainOnly ? Names.isPlain(id, longest) : !id.isBlank() && id.length() <= longest;
    }

    private boolean isMistral() {
        return target.format() == Format.OPENAI_CHAT && target.has(Quirk.MISTRAL);
    }

    /** Models invent names and leave arguments unfinished, and providers refuse to read either back. */
    private void fitFunction(CallMention call, ToolNames names) {
        Node function = call.function();
        String name = function.text("name");
        if (function.has("name") && !Names.isPlain(name, ToolNames.LONGEST) && !names.declares(name)) {
            function.put("name", ToolNames.repaired(name));
            target.changes().add("renamed a past call to a tool that does not exist");
        }
        Node arguments = function.get("arguments");
        if (arguments.isString() && !CallArguments.areObject(arguments.text())) {
            function.put(
                    "arguments",
                    CallArguments.object(arguments.text(), target.changes()).json());
        }
    }
}
