package dev.turnout.routing.internal.session;

import dev.turnout.routing.internal.signals.Compaction;
import dev.turnout.wire.Conversation;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Role;
import dev.turnout.wire.internal.Digest;
import dev.turnout.wire.internal.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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
 * @param messages the history
 */
public record HistoryDigest(String whole, @Nullable String answered, List<Message> messages) {
    /** A shorter call id may be a counter, and a shorter text a stock phrase. */
    private static final int UNIQUE_ID = 20;

    private static final int RARE_TEXT = 64;
    private static final int SHORT_DIGEST = 10;

    /** A live stream keeps only the start of a long text. */
    private static final int REPLY_CHARS = 4096;

    /** Claude Code's first system block changes on every request. */
    private static final String BILLING_BLOCK = "x-anthropic-billing-header:";

    private static final ObjectWriter SORTED = Json.MAPPER.writer().with(JsonNodeFeature.WRITE_PROPERTIES_SORTED);

    static HistoryDigest of(Conversation conversation) {
        String whole = "";
        String answered = null;
        List<Message> messages = conversation.messages();
        for (int start = 0, end; start < messages.size(); start = end) {
            boolean reply = messages.get(start).role() == Role.ASSISTANT;
            List<Part> parts = new ArrayList<>();
            for (end = start; end < messages.size() && (messages.get(end).role() == Role.ASSISTANT) == reply; end++) {
                parts.addAll(messages.get(end).parts());
            }
            if (reply) {
                whole = afterReply(whole, parts, calls(parts));
                answered = whole;
            } else {
                whole = afterInput(whole, parts);
            }
        }
        return new HistoryDigest(whole, answered, messages);
    }

    /** The outline of the history up to its last reply, which it must have. */
    HistoryOutline outline() {
        List<List<Part>> steps = new ArrayList<>(List.of(new ArrayList<>()));
        Digest instructions = new Digest();
        for (Message message : messages) {
            if (message.role().instructs()) {
                instructions.add(message.text().replaceAll("\\d", ""));
            } else {
                // Inputs stand at the even places, and replies at the odd ones.
                if ((message.role() == Role.ASSISTANT) != (steps.size() % 2 == 0)) {
                    steps.add(new ArrayList<>());
                }
                steps.getLast().addAll(message.parts());
            }
        }
        int length = steps.size() - steps.size() % 2;
        IntFunction<String> digest =
                at -> (at % 2 == 1 ? ofReply(steps.get(at)) : afterInput("", steps.get(at))).substring(0, SHORT_DIGEST);
        return new HistoryOutline(
                IntStream.iterate(length - 1, at -> at >= 0, at -> at - 1)
                        .limit(HistoryOutline.MOST_STEPS)
                        .mapToObj(digest)
                        .toList(),
                length,
                digest.apply(0),
                instructions.finish().substring(0, SHORT_DIGEST),
                Compaction.opens(messages),
                distinctness(new Message(Role.ASSISTANT, steps.get(length - 1))));
    }

    private static HistoryOutline.Distinctness distinctness(Message reply) {
        List<Part.ToolCall> calls = reply.parts(Part.ToolCall.class);
        if (calls.stream().anyMatch(call -> call.id().length() >= UNIQUE_ID)) {
            return HistoryOutline.Distinctness.UNIQUE;
        }
        return calls.isEmpty()
                        && reply.text()
                                        .chars()
                                        .filter(c -> !Character.isWhitespace(c))
                                        .limit(RARE_TEXT)
                                        .count()
                                < RARE_TEXT
                ? HistoryOutline.Distinctness.COMMON
                : HistoryOutline.Distinctness.RARE;
    }

    /** The digest of one reply, whatever came before it. */
    public static String ofReply(List<Part> parts) {
        return afterReply("", parts, calls(parts));
    }

    /** This history once a reply has joined it. */
    HistoryDigest with(Message reply) {
        String digest = afterReply(whole, reply.parts(), calls(reply.parts()));
        return new HistoryDigest(
                digest,
                digest,
                Stream.concat(messages.stream(), Stream.of(reply)).toList());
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
