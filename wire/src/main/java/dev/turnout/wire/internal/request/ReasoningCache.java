package dev.turnout.wire.internal.request;

import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Reply;
import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.json.SafeNames;
import dev.turnout.wire.internal.protocol.Protocol;
import dev.turnout.wire.internal.protocol.Protocols;
import dev.turnout.wire.internal.request.codec.StoredReasoning;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * What must be kept of a reply so that its reasoning can return to its issuer, and to nobody else: who issued each
 * signature, and the signatures themselves for clients that cannot carry them. Keys are digests.
 */
public final class ReasoningCache {
    /** A shorter call id may be a counter, which other conversations share. */
    private static final int UNIQUE_ID = 20;

    /** A shorter answer, such as "Done.", does not tell one conversation from another. */
    private static final int DISTINCT_TEXT = 64;

    /** Stands in the place of an issuer or of stored reasoning. */
    static final String REJECTED = "rejected";

    /** How the keys of answers begin. */
    static final List<String> ANSWER_KEYS = List.of("step:", "text:");

    private ReasoningCache() {}

    /** The entries to store after a provider has rejected a request's signatures, so that they are never sent again. */
    public static Map<String, String> rejected(UpstreamRequest.Reasoning sent) {
        return sent.sentKeys().stream().distinct().collect(Collectors.toMap(key -> key, key -> REJECTED));
    }

    /** The entries to store after a reply is served; none if it has no reasoning worth restoring. */
    public static Map<String, String> remember(Reply reply, String issuer, String edits) {
        String suffix = edits.isEmpty() ? "" : "\n" + edits;
        Message answer = reply.message();
        StoredReasoning original = StoredReasoning.of(answer);
        Map<String, String> entries = new LinkedHashMap<>();
        for (Part part : answer.parts()) {
            Part.Signature signed = switch (part) {
                case Part.Reasoning reasoning -> reasoning.signature();
                case Part.ToolCall call -> call.signature();
                case Part.Native item
                when item.type().equals("compaction") -> new Part.Signature(item.format(), item.json());
                default -> null;
            };
            if (signed != null) {
                issuerKeys(Protocols.of(signed.format()), Node.embedded(signed.json()))
                        .forEach(key -> entries.put(key, issuer + suffix));
            }
        }
        List<Part.ToolCall> calls = answer.parts(Part.ToolCall.class);
        List<String> keys = new ArrayList<>();
        if (!calls.isEmpty()
                && !(original.signatures().isEmpty() && original.reasoning().isEmpty())) {
            Part.ToolCall first = calls.getFirst();
            keys.addAll(callKeys(issuer, first.id(), first.name(), first::arguments));
        } else if (!original.signatures().isEmpty()) {
            String reasoning = answer.parts(Part.Reasoning.class).stream()
                    .map(Part.Reasoning::text)
                    .collect(Collectors.joining());
            keys.addAll(textKeys(issuer, reasoning, answer.text()));
            keys.addAll(textKeys(issuer, "", answer.text()));
        }
        if (!keys.isEmpty()) {
            String json = original.json() + suffix;
            keys.forEach(key -> entries.put(key, json));
        }
        return entries;
    }

    /** The keys under which a signature's issuer is stored, the surest first; none for what only looks like a signature. */
    static List<String> issuerKeys(Protocol protocol, Node signature) {
        return protocol.signatureTexts(signature).stream()
                .map(text -> "seal:" + SafeNames.digest(text))
                .toList();
    }

    /** The keys of an answer that begins with a call, the surest first. Clients may respell its arguments. */
    static List<String> callKeys(String issuer, String id, String name, Supplier<String> arguments) {
        String key = "step:" + SafeNames.digest(issuer, id, name);
        return id.length() >= UNIQUE_ID
                ? List.of(key)
                : List.of("step:" + SafeNames.digest(issuer, id, name, withoutBlanks(arguments.get())), key);
    }

    /** The key of an answer without calls, if it says enough to be known by. Formats join its parts differently. */
    static List<String> textKeys(String issuer, String reasoning, String text) {
        String thought = withoutBlanks(reasoning);
        String said = withoutBlanks(text);
        return thought.isEmpty() && said.length() < DISTINCT_TEXT
                ? List.of()
                : List.of("text:" + SafeNames.digest(issuer, thought, said));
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
