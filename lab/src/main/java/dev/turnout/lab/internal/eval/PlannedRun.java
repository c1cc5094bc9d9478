package dev.turnout.lab.internal.eval;

import dev.turnout.wire.internal.Digest;

/** A run that the experiment wants. Rounds count from 1. */
record PlannedRun(EvalTask task, int round, Contestant contestant) {
    /** The same for as long as neither the task nor the contestant is changed. */
    String key() {
        return contestant.role() + "-" + Digest.of(task.digest(), contestant.digest()) + "-" + round;
    }
}
