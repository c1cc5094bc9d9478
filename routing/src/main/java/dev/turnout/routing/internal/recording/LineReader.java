package dev.turnout.routing.internal.recording;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Cuts a stream into lines of bounded length, which {@link java.io.BufferedReader} cannot. */
public final class LineReader {
    private final InputStream input;
    private final int limit;
    private final byte[] buffer = new byte[64 * 1024];
    private int start;
    private int end;

    public LineReader(InputStream input, int limit) {
        this.input = input;
        this.limit = limit;
    }

    /** The next line without its line feed, or null at the end. */
    public byte @Nullable [] next() throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        while (start < end || fill()) {
            int stop = start;
            while (stop < end && buffer[stop] != '\n') {
                stop++;
            }
            if (stop - start > limit - line.size()) {
                throw new RecordingException(
                        "the line is longer than " + (limit >> 20) + " MiB. Put one task on each line.");
            }
            line.write(buffer, start, stop - start);
            start = stop + 1;
            if (stop < end) {
                return line.toByteArray();
            }
        }
        return line.size() == 0 ? null : line.toByteArray();
    }

    private boolean fill() throws IOException {
        start = 0;
        end = input.read(buffer);
        return end > 0;
    }
}
