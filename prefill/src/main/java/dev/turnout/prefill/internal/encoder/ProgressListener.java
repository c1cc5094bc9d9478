package dev.turnout.prefill.internal.encoder;

/** Hears how far a long job has come. */
@FunctionalInterface
public interface ProgressListener {
    ProgressListener SILENT = (step, done, total) -> {};

    /** The total is not above 0 when it is unknown. */
    void at(String step, long done, long total);
}
