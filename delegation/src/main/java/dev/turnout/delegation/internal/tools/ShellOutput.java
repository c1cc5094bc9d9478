package dev.turnout.delegation.internal.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.OptionalInt;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** What a shell prints. Each command's part ends with a NUL, the shell's own random text and three digits. */
final class ShellOutput {
    private static final int CODE_DIGITS = 3;
    private static final long STACK_BYTES = 256 * 1024;

    private final String ending;
    private final BlockingQueue<OptionalInt> exits = new ArrayBlockingQueue<>(2);
    private final StringBuilder held = new StringBuilder();
    private BoundedOutput printed = new BoundedOutput();

    private ShellOutput(String ending) {
        this.ending = "\0" + ending;
    }

    static ShellOutput follow(InputStream stream, String ending) {
        ShellOutput output = new ShellOutput(ending);
        // Reading a pipe would hold a virtual thread's carrier, and there are few of those.
        Thread.ofPlatform().daemon().name("terminal").stackSize(STACK_BYTES).start(() -> output.drain(stream));
        return output;
    }

    /** The running command's exit code; empty if the shell has ended. */
    OptionalInt awaitExit(int seconds) throws InterruptedException, TimeoutException {
        OptionalInt exit = exits.poll(seconds, TimeUnit.SECONDS);
        if (exit == null) {
            throw new TimeoutException();
        }
        return exit;
    }

    /** What has been printed since the last time. */
    synchronized BoundedOutput take() {
        BoundedOutput taken = printed;
        printed = new BoundedOutput();
        return taken;
    }

    private void drain(InputStream stream) {
        char[] buffer = new char[2_048];
        try (Reader reader = new InputStreamReader(stream, UTF_8)) {
            for (int count = reader.read(buffer); count >= 0; count = reader.read(buffer)) {
                accept(buffer, count);
            }
        } catch (IOException closed) {
            // The same as the end of the output.
        }
        exits.offer(OptionalInt.empty());
    }

    private synchronized void accept(char[] buffer, int count) {
        for (int i = 0; i < count; i++) {
            char next = buffer[i];
            if (!held.isEmpty() && !continuesEnding(next)) {
                printed.add(held.substring(1));
                held.setLength(0);
            }
            if (held.isEmpty() && next != '\0') {
                printed.add(next);
            } else if (held.append(next).length() == ending.length() + CODE_DIGITS) {
                exits.offer(OptionalInt.of(Integer.parseInt(held.substring(ending.length()))));
                held.setLength(0);
            }
        }
    }

    private boolean continuesEnding(char next) {
        return held.length() < ending.length() ? next == ending.charAt(held.length()) : next >= '0' && next <= '9';
    }
}
