package dev.turnout.wire.internal.request.translate;

import dev.turnout.wire.Format;
import dev.turnout.wire.internal.request.json.Expect;
import dev.turnout.wire.internal.request.json.Names;
import dev.turnout.wire.internal.request.json.Node;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Carries a client's top-level fields into another format. Each is translated, refused, or listed as dropped. */
public final class Settings {
    private static final int MOST_CHAT_STOPS = 4;

    /** Fields that the conversation, the tool choice or the sending of the request accounts for. */
    private static final Set<String> CARRIED_ELSEWHERE = Set.of(
            "model",
            "stream",
            "stream_options",
            "messages",
            "system",
            "input",
            "instructions",
            "tools",
            "tool_choice",
            "parallel_tool_calls",
            "response_format",
            "output_format",
            "reasoning_effort",
            "thinking");

    /** Objects of which only some fields cross. */
    private static final Map<String, Set<String>> PARTLY_CARRIED = Map.of(
            "reasoning", Set.of("effort", "summary"),
            "output_config", Set.of("effort", "format"),
            "text", Set.of("format"));

    /** Fields that Chat and Responses share, and that OpenAI alone is sure to take. */
    private static final Set<String> OPENAI_ONLY = Set.of(
            "service_tier", "user", "safety_identifier", "prompt_cache_key", "prompt_cache_retention", "moderation");

    /** Values that ask for nothing, so that leaving them out changes nothing. */
    private static final Map<String, Set<String>> IDLE = Map.of(
            "n", Set.of("1"),
            "store", Set.of("false"),
            "background", Set.of("false"),
            "logprobs", Set.of("false"),
            "frequency_penalty", Set.of("0", "0.0"),
            "presence_penalty", Set.of("0", "0.0"),
            "modalities", Set.of("[\"text\"]"),
            "include", Set.of("[]", "[\"reasoning.encrypted_content\"]"),
            "truncation", Set.of("\"disabled\""),
            "service_tier", Set.of("\"auto\""));

    private static final String SEND_HISTORY = "Send the whole history in input";

    /** Fields without which the answer would not be the one asked for, and the remedy for each. */
    private static final Map<String, String> REFUSED = Map.of(
            "n", "Ask for one choice at a time",
            "audio", "Route it to an openai_chat target",
            "modalities", "Route it to an openai_chat target",
            "functions", "Use tools in its place",
            "function_call", "Use tool_choice in its place",
            "background", "Leave it out, or route it to an openai_responses target",
            "prompt", "Send the prompt's text as instructions",
            "conversation", SEND_HISTORY + ", or use previous_response_id",
            "previous_response_id", "That response is unknown here, has expired or was not stored. " + SEND_HISTORY);

    private final Format from;
    private final Node body;
    private final Target target;

    private Settings(Format from, Node body, Target target) {
        this.from = from;
        this.body = body;
        this.target = target;
    }

    /** Refuses a request whose fields cannot cross, before any work is spent on its history. */
    public static void check(Node client, Target target) {
        for (Node field : client.members()) {
            String remedy = REFUSED.get(field.key());
            if (remedy != null && !isIdle(field)) {
                throw target.cannotTake("the field " + field.key(), remedy);
            }
        }
    }

    /** Adds the client's settings, but for reasoning effort and output format, to a translated body. */
    public static void carry(Format from, Node client, Node body, Target target, ToolNames names) {
        ToolChoice.carry(client, body, target, names);
        Settings settings = new Settings(from, body, target);
        for (Node field : client.members()) {
            if (!CARRIED_ELSEWHERE.contains(field.key()) && !isIdle(field) && !settings.carry(field)) {
                target.changes().notInFormat(Names.shown(field.key()));
            }
        }
        if (client.has("max_completion_tokens")) {
            settings.limit(client.get("max_completion_tokens"));
        }
    }

    private static boolean isIdle(Node field) {
        return !field.present()
                || (IDLE.containsKey(field.key()) && IDLE.get(field.key()).contains(field.json()));
    }

    private boolean carry(Node field) {
        boolean toMessages = target.format() == Format.ANTHROPIC_MESSAGES;
        return switch (field.key()) {
            case "max_tokens", "max_completion_tokens", "max_output_tokens" -> limit(field);
            case "temperature", "top_p" -> copy(Expect.that(field, field.isNumber(), "a number"));
            case "top_k", "cache_control" -> toMessages && copy(field);
            case "stop", "stop_sequences" -> stop(field);
            case "store" -> from == Format.OPENAI_RESPONSES; // Turnout keeps that history itself.
            case "reasoning", "output_config", "text" -> partly(field);
            case "verbosity" -> verbosity(field);
            default ->
                OPENAI_ONLY.contains(field.key())
                        && from != Format.ANTHROPIC_MESSAGES
                        && !toMessages
                        && target.has(Quirk.OPENAI)
                        && copy(field);
        };
    }

    private boolean copy(Node field) {
        body.put(field.key(), field);
        return true;
    }

    private boolean limit(Node field) {
        body.put(target.format() == Format.OPENAI_RESPONSES ? "max_output_tokens" : "max_tokens", Expect.count(field));
        return true;
    }

    private boolean partly(Node object) {
        for (Node field : Expect.object(object).members()) {
            boolean carried =
                    PARTLY_CARRIED.getOrDefault(object.key(), Set.of()).contains(field.key())
                            || (field.key().equals("verbosity") && verbosity(field));
            if (field.present() && !carried) {
                target.changes().notInFormat(field.path());
            }
        }
        return true;
    }

    private boolean verbosity(Node field) {
        boolean taken = target.has(Quirk.OPENAI_REASONER) && target.format() != Format.ANTHROPIC_MESSAGES;
        if (taken) {
            (target.format() == Format.OPENAI_CHAT ? body : body.objectAt("text")).put("verbosity", field);
        }
        return taken;
    }

    private boolean stop(Node field) {
        List<String> asked = (field.isArray() ? field.elements() : List.of(field))
                .stream().map(Expect::string).toList();
        boolean toChat = target.format() == Format.OPENAI_CHAT;
        if (target.format() == Format.OPENAI_RESPONSES) {
            return asked.isEmpty();
        }
        // Anthropic refuses a sequence of blanks alone.
        List<Node> sent = asked.stream()
                .filter(sequence -> toChat || !sequence.isBlank())
                .limit(toChat ? MOST_CHAT_STOPS : asked.size())
                .map(Node::string)
                .toList();
        if (sent.size() < asked.size()) {
            target.changes().notInFormat(toChat ? "stop sequences after the fourth" : "blank stop sequences");
        }
        if (!sent.isEmpty()) {
            body.put(toChat ? "stop" : "stop_sequences", Node.array(sent));
        }
        return true;
    }
}
