package dev.turnout.lab.internal.replay;

import dev.turnout.routing.CallException;
import dev.turnout.routing.Question;
import dev.turnout.routing.Target;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Request;

/** Answers the calls that only a router reads. */
interface Judges {
    /** An answer, and what it would cost in live traffic. */
    record Verdict<T>(T answer, ReplayCost cost) {}

    Verdict<Reply> consult(Target judge, Request request) throws CallException;

    Verdict<Question.Answer> ask(Target judge, Question question) throws CallException;
}
