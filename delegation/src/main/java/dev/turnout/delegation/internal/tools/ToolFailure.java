package dev.turnout.delegation.internal.tools;

/** Why a tool did not do what was asked, in words for the model. */
final class ToolFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    ToolFailure(String problem) {
        super(problem, null, false, false);
    }
}
