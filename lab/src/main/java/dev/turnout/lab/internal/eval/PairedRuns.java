package dev.turnout.lab.internal.eval;

/** A task's three runs in one round. Only whole ones are compared, so that every arm is measured on the same work. */
record PairedRuns(EvalTask task, int round, RunResult weak, RunResult strong, RunResult route) {
    RunResult run(Arm arm) {
        return switch (arm) {
            case WEAK -> weak;
            case STRONG -> strong;
            case ROUTE -> route;
        };
    }
}
