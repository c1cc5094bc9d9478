package dev.turnout.cli.internal.chat;

import dev.turnout.cli.internal.common.TerminalText;
import dev.turnout.wire.internal.Texts;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.Optional;

/** A chat in a pipe: answers on one stream, and notes on the other. */
record PlainScreen(BufferedReader in, PrintWriter out, PrintWriter err) implements Screen {
    @Override
    public Optional<String> read() {
        try {
            return Optional.ofNullable(in.readLine()).map(Texts::withoutByteOrderMark);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public boolean live() {
        return false;
    }

    @Override
    public void answer(String piece) {
        out.print(LineWrapper.inert(piece));
    }

    @Override
    public void endAnswer() {
        drawn("");
    }

    @Override
    public void say(String line) {
        drawn(TerminalText.inert(line));
    }

    @Override
    public void drawn(String lines) {
        out.println(lines);
        out.flush();
    }

    @Override
    public void note(String line) {
        err.println(TerminalText.inert(line));
        err.flush();
    }
}
