package dev.turnout.wire.internal.request;

/** How a provider is called. */
public enum Mode {
    BUFFERED,
    STREAMED,
    /** A token-counting or compacting endpoint of the client's own format. Only the model and the history change. */
    COUNT
}
