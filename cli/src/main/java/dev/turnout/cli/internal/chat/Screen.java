package dev.turnout.cli.internal.chat;

import java.util.Optional;

/** Where a chat is read and shown. Any thread may show something. Only {@link #drawn} lets text steer a terminal. */
interface Screen {
    /** The user's next entry, until there is no more. */
    Optional<String> read();

    /** Whether someone can type while the agent works. If so, showing never blocks. */
    boolean live();

    /** A piece of an answer, which may end in the middle of a line. */
    void answer(String piece);

    /** The answer is whole. */
    void endAnswer();

    /** A line that a command prints. */
    void say(String line);

    /** Lines that are safe already, and may be coloured. */
    void drawn(String lines);

    /** A line about the work, as opposed to its result. */
    void note(String line);
}
