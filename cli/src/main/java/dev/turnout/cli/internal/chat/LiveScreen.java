package dev.turnout.cli.internal.chat;

import dev.turnout.cli.internal.common.Console;
import dev.turnout.cli.internal.common.TerminalText;
import java.io.PrintWriter;
import java.util.List;
import java.util.Optional;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.PrintAboveWriter;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.reader.impl.completer.StringsCompleter;
import org.jline.terminal.Terminal;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStyle;
import org.jline.utils.Status;

/** A chat on a terminal. The prompt stays open while the agent works: output goes above it, and the work's state below. */
final class LiveScreen implements Screen, AutoCloseable {
    private static final String STATUS = "turnout-status";
    private static final AttributedStyle FAINT = AttributedStyle.DEFAULT.faint();

    private final Terminal terminal;
    private final LineReader reader;
    private final Console console;
    private final LineWrapper prose;
    private volatile List<String> wanted = List.of();

    LiveScreen(Terminal terminal) {
        this.terminal = terminal;
        this.reader = LineReaderBuilder.builder()
                .terminal(terminal)
                .parser(new DefaultParser().escapeChars(null).quoteChars(new char[0]))
                .completer(new StringsCompleter(SlashCommand.names()))
                // A message is text, in which ! and \ mean nothing.
                .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                .variable(LineReader.SECONDARY_PROMPT_PATTERN, "  ")
                .build();
        this.console = new Console(new PrintWriter(new PrintAboveWriter(reader)));
        this.prose = new LineWrapper(this::width, console::println);
        reader.getWidgets().put(STATUS, this::drawStatus);
        // Between two entries, Ctrl-C would end the process.
        terminal.handle(Terminal.Signal.INT, signal -> {});
    }

    /** Ctrl-C clears a line that has text, and otherwise stops the work. */
    @Override
    public Optional<String> read() {
        try {
            return Optional.of(reader.readLine("> "));
        } catch (UserInterruptException e) {
            return Optional.of(e.getPartialLine().isEmpty() ? "/stop" : "");
        } catch (EndOfFileException e) {
            return Optional.empty();
        }
    }

    @Override
    public boolean live() {
        return true;
    }

    @Override
    public void answer(String piece) {
        prose.add(piece);
    }

    @Override
    public void endAnswer() {
        prose.end();
    }

    @Override
    public void say(String line) {
        console.println(TerminalText.inert(line));
    }

    @Override
    public void drawn(String lines) {
        console.println(lines);
    }

    @Override
    public void note(String line) {
        console.println(new AttributedString(TerminalText.inert(line), FAINT).toAnsi(terminal));
    }

    /** Replaces the rows at the foot of the terminal, where it has any. */
    void status(List<String> lines) {
        wanted = lines;
        try {
            // A widget runs under the editor's lock, so the two never move the cursor at once.
            reader.callWidget(STATUS);
        } catch (IllegalStateException betweenEntries) {
            // The next call draws them.
        }
    }

    @Override
    public void close() {
        console.close();
    }

    private boolean drawStatus() {
        Status status = Status.getStatus(terminal);
        if (status != null) {
            status.update(wanted.stream()
                    .limit(Math.max(1, terminal.getRows() / 2))
                    .map(line ->
                            new AttributedString(TerminalText.inert(line), FAINT).columnSubSequence(0, width() - 1))
                    .toList());
        }
        return true;
    }

    private int width() {
        return terminal.getColumns() < 20 ? 80 : terminal.getColumns();
    }
}
