package dev.turnout.routing.internal.strategy.advisor;

import dev.turnout.routing.Settings;
import dev.turnout.routing.Target;
import dev.turnout.routing.Turn;
import dev.turnout.routing.internal.judge.Excerpt;
import dev.turnout.routing.internal.judge.Judge;
import dev.turnout.routing.internal.judge.JudgeException;
import dev.turnout.routing.internal.judge.Prompts;
import dev.turnout.wire.Edit;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Role;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.request.BuiltInTools;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The model that reviews a turn. */
record Advisor(Target target, String prompt, List<Edit> edits, int transcriptChars) {
    private static final Pattern VERDICT = Pattern.compile(
            "[^\\p{L}\\p{N}]*+(?:(?:final\\s++)?verdict[\\W_]*+)?(approve|redo)(?![\\p{L}\\p{N}])[*_`]*+[\\s:.,;—–-]*+",
            Pattern.CASE_INSENSITIVE);

    /** @param remarks whatever follows the verdict: after a refusal, the fixes */
    record Review(boolean approved, String remarks) {}

    static Advisor read(Settings route) {
        List<Edit> edits = new ArrayList<>();
        edits.add(new Edit.MaxOutputTokens(route.get("advisor_max_tokens").integerOr(2048, 1)));
        route.get("advisor_temperature")
                .optional()
                .ifPresent(value -> edits.add(new Edit.Temperature(value.number(0, 2))));
        return new Advisor(
                route.get("advisor_target").judge(),
                Prompts.orDefault(route.get("reviewer_system_prompt"), Advisor.class, "reviewer.md"),
                edits,
                route.get("transcript_max_chars").integerOr(200_000, 256));
    }

    Review review(Turn turn, Reply reply) throws JudgeException {
        ArrayNode transcript = Json.MAPPER.createArrayNode();
        turn.conversation().messages().forEach(message -> transcript.add(json(BuiltInTools.asCalls(message))));
        ObjectNode latest = json(reply.message()).put("text", words(reply));
        IntFunction<List<Message>> shown = room -> {
            String turnText = Excerpt.of(latest.toString(), Math.min(transcriptChars, room / 2), 0.25);
            return List.of(Message.of(
                    Role.USER,
                    "# Conversation so far\n"
                            + Excerpt.of(
                                    transcript.toString(), Math.min(transcriptChars, room - turnText.length()), 0.25)
                            + "\n\n# The turn to review\n" + turnText));
        };
        String answer = Judge.ask(turn, target, Message.of(Role.SYSTEM, prompt), shown, edits)
                .text();
        Matcher verdict = VERDICT.matcher(answer);
        if (!verdict.lookingAt()) {
            throw JudgeException.unusable("starts with neither APPROVE nor REDO");
        }
        return new Review(
                verdict.group(1).equalsIgnoreCase("approve"),
                answer.substring(verdict.end()).strip());
    }

    /** A turn's visible text, else its reasoning. Never empty, since providers refuse an empty message. */
    static String words(Reply reply) {
        return Stream.concat(
                        Stream.of(reply.text()),
                        reply.message().parts(Part.Reasoning.class).stream().map(Part.Reasoning::text))
                .filter(text -> !text.isBlank())
                .findFirst()
                .orElse("(no text)");
    }

    private static ObjectNode json(Message message) {
        ObjectNode json = Json.object().put("role", message.role().name().toLowerCase(Locale.ROOT));
        if (!message.text().isEmpty()) {
            json.put("text", message.text());
        }
        for (Part.ToolCall call : message.parts(Part.ToolCall.class)) {
            json.withArrayProperty("tool_calls")
                    .addObject()
                    .put("name", call.name())
                    .put("arguments", call.arguments());
        }
        for (Part.ToolResult result : message.parts(Part.ToolResult.class)) {
            json.withArrayProperty("tool_results").addObject().put(result.error() ? "error" : "text", result.text());
        }
        return json;
    }
}
