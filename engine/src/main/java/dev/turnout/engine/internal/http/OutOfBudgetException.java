package dev.turnout.engine.internal.http;

/** A request was refused the memory that it needs. */
public final class OutOfBudgetException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final boolean tooLarge;

    public OutOfBudgetException(MemoryBudget.Answer answer) {
        super(
                answer == MemoryBudget.Answer.TOO_LARGE
                        ? "the request " + MemoryBudget.NEEDS_LARGER_HEAP
                        : "Turnout has no memory to spare for this request; try again shortly",
                null,
                false,
                false);
        this.tooLarge = answer == MemoryBudget.Answer.TOO_LARGE;
    }

    /** Whether it would not fit even if it were alone. */
    public boolean tooLarge() {
        return tooLarge;
    }
}
