package dev.turnout.wire.internal.request;

import dev.turnout.wire.Format;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Reply;
import dev.turnout.wire.internal.request.body.Original;
import dev.turnout.wire.internal.request.json.Names;
import dev.turnout.wire.internal.request.json.Node;
import dev.turnout.wire.internal.request.translate.Reasonings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * What must be kept of a reply so that its reasoning can return to its issuer, and to nobody else: who issued each
 * seal, and the seals themselves for clients that cannot carry them. Keys are digests.
 */
public final class Handover {
    /** A shorter call id may be a counter, which other conversations share. */
    private static final int UNIQUE_ID = 20;

    /** A shorter answer, such as "Done.", does not tell one conversation from another. */
    private static final int DISTINCT_TEXT = 64;

    private static final Set<String> SECRET_FIELDS =
            Set.of("signature", "data", "encrypted_content", "thought_signature");

    private Handover() {}

    /** The entries to store after a reply is served; none if it has no reasoning worth restoring. */
    public static Map<String, String> remember(Reply reply, String issuer) {
        Message answer = reply.message();
        Original original = Original.of(answer);
        Map<String, String> entries = new LinkedHashMap<>();
        for (Original.Placed placed : original.seals()) {
            issuerKeys(placed.seal()).forEach(key -> entries.put(key, issuer));
        }
        for (Part.Native item : answer.parts(Part.Native.class)) {
            if (item.format() == Format.OPENAI_RESPONSES && item.type().equals("compaction")) {
                issuerKeys(Node.embedded(item.json())).forEach(key -> entries.put(key, issuer));
            }
        }
        List<Part.ToolCall> calls = answer.parts(Part.ToolCall.class);
        List<String> keys = new ArrayList<>();
        if (!calls.isEmpty()
                && !(original.seals().isEmpty() && original.reasoning().isEmpty())) {
            Part.ToolCall first = calls.getFirst();
            keys.addAll(callKeys(issuer, first.id(), first.name(), first::arguments));
        } else if (!original.seals().isEmpty()) {
            String reasoning = answer.parts(Part.Reasoning.class).stream()
                    .map(Part.Reasoning::text)
                    .collect(Collectors.joining());
            keys.addAll(textKeys(issuer, reasoning, answer.text()));
            keys.addAll(textKeys(issuer, "", answer.text()));
        }
        if (!keys.isEmpty()) {
            String json = original.json();
            keys.forEach(key -> entries.put(key, json));
        }
        return entries;
    }

    /** The keys under which a seal's issuer is stored, the surest first; none for what only looks like a seal. */
    static List<String> issuerKeys(Node seal) {
        List<String> marks = new ArrayList<>();
        if (seal.hasText()) {
            marks.add(seal.text());
        }
        collectSecrets(seal, marks);
        // A Responses item is encrypted anew each time it is shown, and a stored one is known by its id alone.
        if (seal.type().equals("reasoning") && seal.get("id").hasText()) {
            if (Reasonings.isMinted(seal.text("id"))) {
                return List.of();
            }
            marks.add(seal.text("id"));
        }
        return marks.stream().map(mark -> "seal:" + Names.digest(mark)).toList();
    }

    private static void collectSecrets(Node node, List<String> secrets) {
        for (Node inner : node.isArray() ? node.elements() : node.members()) {
            if (inner.hasText() && SECRET_FIELDS.contains(inner.key())) {
                secrets.add(inner.text());
            }
            collectSecrets(inner, secrets);
        }
    }

    /** The keys of an answer that begins with a call, the surest first. Clients may respell its arguments. */
    static List<String> callKeys(String issuer, String id, String name, Supplier<String> arguments) {
        String key = "step:" + Names.digest(issuer, id, name);
        return id.length() >= UNIQUE_ID
                ? List.of(key)
                : List.of("step:" + Names.digest(issuer, id, name, withoutBlanks(arguments.get())), key);
    }

    /** The key of an answer without calls, if it says enough to be known by. Formats join its parts differently. */
    static List<String> textKeys(String issuer, String reasoning, String text) {
        String thought = withoutBlanks(reasoning);
        String said = withoutBlanks(text);
        return thought.isEmpty() && said.length() < DISTINCT_TEXT
                ? List.of()
                : List.of("text:" + Names.digest(issuer, thought, said));
    }

    private static String withoutBlanks(String text) {
        StringBuilder kept = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > ' ') {
                kept.append(text.charAt(i));
            }
        }
        return kept.toString();
    }
}
