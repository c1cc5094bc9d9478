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
import java.util.ArrayList;
import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** A model that is shown messages under a prompt, and answers in JSON of a given shape. */
public final class Judge {
    private static final String FENCE = "```";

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

    public JsonNode consult(Turn turn, List<Message> shown) throws JudgeException {
        List<Message> messages = new ArrayList<>(List.of(prompt));
        // Providers refuse a request that holds nothing but instructions.
        messages.addAll(shown.isEmpty() ? List.of(Message.of(Role.USER, "(the user has said nothing)")) : shown);
        Request request = Request.of(new Conversation(messages, List.of())).with(edits);
        Reply reply = await(turn, target, request);
        try {
            return Json.MAPPER.readTree(unfenced(reply.text().strip()));
        } catch (JacksonException e) {
            throw JudgeException.unusable(
                    reply.stopReason() == StopReason.LENGTH ? "was cut short by max_output_tokens" : "is not JSON");
        }
    }

    /** Makes one call that only the router reads. */
    public static Reply await(Turn turn, Target target, Request request) throws JudgeException {
        try {
            return turn.call(target, request, Call.Purpose.JUDGE).await();
        } catch (CallException e) {
            throw JudgeException.failed(e);
        }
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
