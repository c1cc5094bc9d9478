package dev.turnout.wire;

/** Who wrote a message. Tool results are parts of a {@link #USER} message. */
public enum Role {
    SYSTEM,
    DEVELOPER,
    USER,
    ASSISTANT;

    /** Whether this role instructs the model rather than converses with it. */
    public boolean instructs() {
        return this == SYSTEM || this == DEVELOPER;
    }
}
