package dev.turnout.routing.internal.session;

import dev.turnout.wire.Conversation;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Role;
import dev.turnout.wire.internal.Digest;
import dev.turnout.wire.internal.Json;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.cfg.JsonNodeFeature;

/**
 * Digests of a conversation that survive what clients do when they send a reply back: they drop reasoning, trim and
 * merge text, split a message into several, and write tool arguments out again in their own way.
 *
 * @param whole the digest of everything
 * @param answered the digest up to and including the last reply, if there is one
 * @param lastCalls digests of the last reply's tool calls, or of the latest reply that has any
 */
public record HistoryDigest(String whole, @Nullable String answered, List<String> lastCalls) {
    /** A live stream keeps only the start of a long text. */
    private static final int REPLY_CHARS = 4096;

    /** Claude Code's first system block changes on every request. */
    private static final String BILLING_BLOCK = "x-anthropic-billing-header:";

    private static final ObjectWriter SORTED = Json.MAPPER.writer().with(JsonNodeFeature.WRITE_PROPERTIES_SORTED);

    static HistoryDigest of(Conversation conversation) {
        String whole = "";
        String answered = null;
        List<String> lastCalls = List.of();
        List<Message> messages = conversation.messages();
        for (int start = 0, end; start < messages.size(); start = end) {
            boolean reply = messages.get(start).role() == Role.ASSISTANT;
            List<Part> parts = new ArrayList<>();
            for (end = start; end < messages.size() && (messages.get(end).role() == Role.ASSISTANT) == reply; end++) {
                parts.addAll(messages.get(end).parts());
            }
            if (reply) {
                List<String> calls = calls(parts);
                whole = afterReply(whole, parts, calls);
                answered = whole;
                lastCalls = calls.isEmpty() ? lastCalls : calls;
            } else {
                whole = afterInput(whole, parts);
            }
        }
        return new HistoryDigest(whole, answered, lastCalls);
    }

    /** The digest of one reply, whatever came before it. */
    public static String ofReply(List<Part> parts) {
        return afterReply("", parts, calls(parts));
    }

    /** This history once a reply has joined it. */
    HistoryDigest with(Message reply) {
        List<String> calls = calls(reply.parts());
        String digest = afterReply(whole, reply.parts(), calls);
        return new HistoryDigest(digest, digest, calls);
    }

    private static String afterInput(String before, List<Part> parts) {
        Digest digest = new Digest().add(before);
        parts.forEach(part -> addInput(digest, part));
        return digest.finish();
    }

    private static void addInput(Digest digest, Part part) {
        switch (part) {
            case Part.Text text -> {
                if (!text.text().startsWith(BILLING_BLOCK)) {
                    digest.add(text.text().strip());
                }
            }
            case Part.Image image -> digest.add(image.url());
            case Part.Document document -> digest.add(document.url());
            case Part.ToolResult result -> result.content().forEach(content -> addInput(digest, content));
            case Part.Native other -> digest.add(other.type());
            default -> {}
        }
    }

    private static String afterReply(String before, List<Part> parts, List<String> calls) {
        StringBuilder visible = new StringBuilder();
        Part.textOf(parts)
                .chars()
                .filter(c -> !Character.isWhitespace(c))
                .limit(REPLY_CHARS)
                .forEach(c -> visible.append((char) c));
        return Digest.of(before, visible.toString(), String.join("", calls));
    }

    /** Some providers number their calls from zero in every reply, so an id alone tells nothing apart. */
    private static List<String> calls(List<Part> parts) {
        List<String> calls = new ArrayList<>();
        for (Part part : parts) {
            if (part instanceof Part.ToolCall call) {
                calls.add(Digest.of(call.id(), call.name(), canonical(call.arguments())));
            }
        }
        return calls;
    }

    private static String canonical(String arguments) {
        try {
            return arguments.isBlank() ? "{}" : SORTED.writeValueAsString(Json.MAPPER.readTree(arguments));
        } catch (JacksonException e) {
            return arguments;
        }
    }
}
