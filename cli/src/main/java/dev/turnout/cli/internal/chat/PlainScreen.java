package dev.turnout.cli.internal.chat;

import dev.turnout.cli.internal.common.Text;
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
            return Optional.ofNullable(in.readLine()).map(line -> line.replaceFirst("^\uFEFF", ""));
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
        out.print(Prose.inert(piece));
    }

    @Override
    public void endAnswer() {
        drawn("");
    }

    @Override
    public void say(String line) {
        drawn(Text.inert(line));
    }

    @Override
    public void drawn(String lines) {
        out.println(lines);
        out.flush();
    }

    @Override
    public void note(String line) {
        err.println(Text.inert(line));
        err.flush();
    }
}
