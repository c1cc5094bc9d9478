package dev.turnout.routing.internal.judge;

import dev.turnout.routing.Call;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Settings;
import dev.turnout.routing.Target;
import dev.turnout.routing.Turn;
import dev.turnout.wire.Conversation;
import dev.turnout.wire.Edit;
import dev.turnout.wire.Message;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Request;
import dev.turnout.wire.Role;
import dev.turnout.wire.StopReason;
import dev.turnout.wire.internal.Json;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** A model that is shown messages under a prompt, and answers in JSON of a given shape. */
public final class Judge {
    private static final String FENCE = "```";
    private static final int MOST_TRIES = 3;
    private static final int LEAST_ROOM = 1_500;
    private static final int VERDICT_TOKENS = 700;

    /** Code and logs have fewer characters to a token than prose. */
    private static final int CHARS_PER_TOKEN = 3;

    private final Target target;
    private final Message prompt;
    private final List<Edit> edits;

    private Judge(Target target, String prompt, List<Edit> edits) {
        this.target = target;
        this.prompt = Message.of(Role.SYSTEM, prompt);
        this.edits = edits;
    }

    /** What a judge is asked to do, and the name and JSON Schema of its verdict. */
    public record Brief(String prompt, String schemaName, String schema) {
        public Brief plus(String guidance) {
            return new Brief(prompt + "\n\n" + guidance, schemaName, schema);
        }
    }

    /** Reads {@code max_output_tokens} and {@code response_format_type}. */
    public static Judge read(Settings settings, Target target, Brief brief) {
        if (brief.prompt().contains("{{RESPONSE_SCHEMA}}")) {
            throw settings.error("prompt", "remove {{RESPONSE_SCHEMA}}: the schema is sent to the judge for you");
        }
        Edit limit = new Edit.MaxOutputTokens(settings.get("max_output_tokens").integerOr(4096, 1));
        Settings.Value format = settings.get("response_format_type");
        if (format.present() && format.oneOf("json_schema", "json_object").equals("json_object")) {
            Brief told = brief.plus("Reply with one JSON object that satisfies this JSON Schema:\n" + brief.schema());
            return new Judge(target, told.prompt(), List.of(limit, new Edit.JsonObjectOutput()));
        }
        return new Judge(
                target, brief.prompt(), List.of(limit, new Edit.JsonSchemaOutput(brief.schemaName(), brief.schema())));
    }

    /** Asks about these messages, less what the judge cannot take. */
    public JsonNode consult(Turn turn, List<Message> shown) throws JudgeException {
        // Providers refuse a request that holds nothing but instructions.
        return consult(
                turn,
                room -> shown.isEmpty()
                        ? List.of(Message.of(Role.USER, "(the user has said nothing)"))
                        : JudgeInput.fitted(shown, room, target.seesImages()));
    }

    /** Asks about the evidence that fits a number of characters. */
    public JsonNode consult(Turn turn, IntFunction<List<Message>> evidence) throws JudgeException {
        Reply reply = ask(turn, target, prompt, evidence, edits);
        try {
            return Json.MAPPER.readTree(unfenced(reply.text().strip()));
        } catch (JacksonException e) {
            throw JudgeException.unusable(
                    reply.stopReason() == StopReason.LENGTH ? "was cut short by max_output_tokens" : "is not JSON");
        }
    }

    /** Makes a call that only the router reads. Evidence that overflows the judge is halved and sent again. */
    public static Reply ask(
            Turn turn, Target target, Message prompt, IntFunction<List<Message>> evidence, List<Edit> edits)
            throws JudgeException {
        int room = roomIn(target, prompt);
        for (int tries = 1; ; tries++) {
            List<Message> shown = evidence.apply(room);
            try {
                return turn.call(
                                target,
                                Request.of(new Conversation(
                                                Stream.concat(Stream.of(prompt), shown.stream())
                                                        .toList(),
                                                List.of()))
                                        .with(edits),
                                Call.Purpose.JUDGE)
                        .await();
            } catch (CallException e) {
                int length = shown.stream()
                        .mapToInt(message -> message.text().length())
                        .sum();
                if (e.kind() != CallException.Kind.OVERFLOW || tries == MOST_TRIES || length <= LEAST_ROOM) {
                    throw JudgeException.failed(e);
                }
                room = Math.max(LEAST_ROOM, Math.min(roomIn(target, prompt), length / 2));
            }
        }
    }

    /** The characters that fit a judge's window beside its prompt and its verdict. */
    private static int roomIn(Target target, Message prompt) {
        return target.contextWindow().stream()
                .map(window -> Math.clamp(
                        (long) (window - VERDICT_TOKENS) * CHARS_PER_TOKEN
                                - prompt.text().length(),
                        LEAST_ROOM,
                        Integer.MAX_VALUE))
                .findFirst()
                .orElse(Integer.MAX_VALUE);
    }

    private static String unfenced(String text) {
        if (!text.startsWith(FENCE)) {
            return text;
        }
        int start = FENCE.length() + (text.regionMatches(true, FENCE.length(), "json", 0, 4) ? 4 : 0);
        int end = text.lastIndexOf(FENCE);
        return text.substring(start, end < start ? text.length() : end);
    }
}
