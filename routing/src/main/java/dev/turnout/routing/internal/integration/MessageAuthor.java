package dev.turnout.routing.internal.integration;

import dev.turnout.routing.Target;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Notes which model wrote a reply, among the attributes that frameworks keep with a message. A provider refuses
 * reasoning that another model has signed, so that is left out when the history changes hands.
 */
public final class MessageAuthor {
    public static final String ATTRIBUTE = "turnout_author";
    public static final String DROPPED = "dropped reasoning that another model wrote";

    private static final Pattern REASONING =
            Pattern.compile("thinking|thought|reasoning|signature", Pattern.CASE_INSENSITIVE);

    private MessageAuthor() {}

    public static String of(Target target) {
        return ((ChatModelTarget) target).provider() + "/" + target.model();
    }

    /** Whether a message with these attributes is known to come from another model. */
    public static boolean foreign(Map<String, Object> attributes, Target reader) {
        return attributes.get(ATTRIBUTE) instanceof String author && !author.equals(of(reader));
    }

    public static Map<String, Object> withoutReasoning(Map<String, Object> attributes) {
        Map<String, Object> kept = new HashMap<>(attributes);
        kept.keySet()
                .removeIf(key -> !"".equals(attributes.get(key))
                        && REASONING.matcher(key).find());
        return kept;
    }
}
