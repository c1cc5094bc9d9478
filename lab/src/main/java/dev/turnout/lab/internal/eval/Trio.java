package dev.turnout.lab.internal.eval;

/** A task's three runs in one round. Only whole ones are compared, so that every arm is measured on the same work. */
record Trio(Task task, int round, Run weak, Run strong, Run route) {
    Run run(Arm arm) {
        return switch (arm) {
            case WEAK -> weak;
            case STRONG -> strong;
            case ROUTE -> route;
        };
    }
}
