package dev.turnout.wire;

/** Why a model stopped. */
public enum StopReason {
    END_TURN,
    TOOL_CALLS,
    STOP_SEQUENCE,
    /** The output limit or the context window cut it short. */
    LENGTH,
    /** The model refused, or a content filter stopped it. */
    REFUSAL,
    /** The provider paused a long turn of its own tools, and wants the reply sent back to go on. */
    PAUSED
}
