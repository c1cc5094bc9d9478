package dev.turnout.delegation.internal.child;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.delegation.internal.host.AgentRuntime;
import dev.turnout.wire.internal.Texts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.temporal.ChronoUnit;
import java.util.regex.Pattern;

/** A child's live log, for {@code tail -f}. The file is opened for each entry, so a thousand children hold none. */
final class ChildLog {
    private static final int MOST_CHARS = 4000;
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\n\\t]]");

    private final Path file;
    private final AgentRuntime host;

    private volatile boolean broken;

    ChildLog(Path file, AgentRuntime host) {
        this.file = file;
        this.host = host;
    }

    Path file() {
        return file;
    }

    void add(String kind, String text) {
        String shown = CONTROL.matcher(Texts.middle(host.secrets().redact(text), MOST_CHARS))
                .replaceAll(" ");
        String time = host.now().truncatedTo(ChronoUnit.SECONDS).toString();
        write(file, time + " " + kind + ": " + shown.replace("\n", "\n    ") + "\n");
    }

    /** A summary within the limit, if there is one. The whole of a longer one goes to a file, which the rest names. */
    String fit(String summary, int mostChars) {
        if (mostChars == 0 || summary.length() <= mostChars) {
            return summary;
        }
        Path whole = file.resolveSibling(String.valueOf(file.getFileName()).replace(".log", "-summary.md"));
        return write(whole, summary)
                ? Texts.middle(summary, mostChars) + "\n[The whole summary is in " + whole + "]"
                : summary;
    }

    private boolean write(Path to, String text) {
        try {
            Files.write(to, text.getBytes(UTF_8), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            return true;
        } catch (IOException e) {
            if (!broken) {
                broken = true;
                host.setup().warnings().accept("cannot write " + to + ", so the child works on without it: " + e);
            }
            return false;
        }
    }
}
