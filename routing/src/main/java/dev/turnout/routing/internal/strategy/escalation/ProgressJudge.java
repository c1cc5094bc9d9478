package dev.turnout.routing.internal.strategy.escalation;

import dev.turnout.routing.Settings;
import dev.turnout.routing.Turn;
import dev.turnout.routing.internal.judge.Excerpt;
import dev.turnout.routing.internal.judge.Judge;
import dev.turnout.routing.internal.judge.JudgeException;
import dev.turnout.routing.internal.judge.Prompts;
import dev.turnout.wire.Message;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Role;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * Asks whether a run is in trouble.
 *
 * @param phased whether the judge is told which model wrote the latest reply, as de-escalation needs
 */
record ProgressJudge(Judge judge, JudgeTranscript transcript, boolean phased) {
    enum Phase {
        EFFICIENT_EVALUATION,
        STRONG_EVALUATION
    }

    record Verdict(boolean escalate, String reason) {}

    static ProgressJudge read(Settings route, Settings table, boolean phased) {
        Judge.Brief brief = new Judge.Brief(
                Prompts.orDefault(route.get("prompt"), ProgressJudge.class, "prompt.md"),
                "EscalationVerdict",
                Prompts.load(ProgressJudge.class, "verdict.schema.json"));
        return new ProgressJudge(
                Judge.read(
                        route,
                        route.get("classifier_target").judge(),
                        phased ? brief.plus(Prompts.load(ProgressJudge.class, "phases.md")) : brief),
                new JudgeTranscript(
                        table.get("recent_turn_window").integerOr(28, 1),
                        table.get("window_message_chars").integerOr(500, 50)),
                phased);
    }

    Verdict assess(Turn turn, Reply reply, Phase phase) throws JudgeException {
        JsonNode verdict = judge.consult(
                turn,
                room -> List.of(Message.of(
                        Role.USER,
                        transcript.of(turn.conversation().messages(), reply.message(), room)
                                + (phased ? "\nPhase: " + phase : ""))));
        if (!verdict.path("escalate").isBoolean()) {
            throw JudgeException.unusable("has no true or false under \"escalate\"");
        }
        String reason = Excerpt.reason(verdict.path("reason").stringValue(""));
        return new Verdict(verdict.path("escalate").booleanValue(), reason.isBlank() ? "no reason given" : reason);
    }
}
