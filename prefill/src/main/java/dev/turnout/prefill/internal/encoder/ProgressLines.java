package dev.turnout.prefill.internal.encoder;

import java.util.function.Consumer;

/** Progress as one line for each step's start and each tenth of it, which suits a terminal and a log alike. */
public final class ProgressLines implements ProgressListener {
    private static final int STRIDE = 10;

    private final Consumer<String> lines;
    private String current = "";
    private long shown;

    public ProgressLines(Consumer<String> lines) {
        this.lines = lines;
    }

    @Override
    public synchronized void at(String step, long done, long total) {
        long percent = total <= 0 ? 0 : 100 * done / total;
        if (!step.equals(current) || percent / STRIDE > shown / STRIDE) {
            current = step;
            shown = percent;
            lines.accept(total <= 0 ? step : step + ": " + percent + "%");
        }
    }
}
