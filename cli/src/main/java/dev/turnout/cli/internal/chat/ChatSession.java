package dev.turnout.cli.internal.chat;

import dev.turnout.delegation.internal.agent.CancellationToken;
import dev.turnout.delegation.internal.tree.DelegationSession;
import dev.turnout.delegation.internal.tree.Mailbox;
import dev.turnout.routing.ConfigException;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Role;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One conversation, from its start to {@code /new}. Its thread gives the assistant one turn at a time: whatever the user
 * has typed and whatever results have come in since the last.
 */
final class ChatSession implements AutoCloseable {
    private static final int MOST_WAITING = 100;

    private final DelegationSession root;
    private final Assistant assistant;
    private final List<String> typed = new ArrayList<>();

    /** Results that are in the history. They stay in the ledger until a model has answered them. */
    private final Set<Mailbox.Letter> told = new LinkedHashSet<>();

    private @Nullable CancellationToken turn;

    /** Whether results wait for the user's next message, so that nothing is spent unasked after a stop or a restart. */
    private boolean held = true;

    private boolean failed;
    private boolean closed;

    ChatSession(DelegationSession root, Assistant assistant) {
        this.root = root;
        this.assistant = assistant;
        root.mailbox().onLetter(this::wake);
        Thread.ofPlatform().daemon().name("turnout-chat").start(this::work);
    }

    DelegationSession root() {
        return root;
    }

    Assistant assistant() {
        return assistant;
    }

    synchronized void send(String text) {
        if (typed.size() >= MOST_WAITING) {
            throw new ConfigException(
                    "Not sent: " + MOST_WAITING + " messages are waiting. Wait for the answer, or /stop.");
        }
        typed.add(text);
        held = false;
        notifyAll();
    }

    synchronized boolean answering() {
        return turn != null;
    }

    /** Whether any turn has ended without an answer. */
    synchronized boolean failed() {
        return failed;
    }

    /** Waits until every message is answered, and every background result too. */
    synchronized void awaitQuiet() {
        waitWhile(() -> turn != null || (!held && root.mailbox().expecting()) || due());
    }

    /** Returns, with the messages that were never sent, when no request and no process is left. */
    List<String> stop() {
        List<String> unsent;
        synchronized (this) {
            held = true;
            unsent = List.copyOf(typed);
            typed.clear();
            if (turn != null) {
                turn.cancel();
            }
            waitWhile(() -> turn != null);
        }
        root.stop();
        assistant.endCommands();
        return unsent;
    }

    /** Gives up the results that no model has read, which would otherwise go to the next chat in this directory. */
    void dropResults() {
        root.mailbox().letters().forEach(root.mailbox()::confirm);
    }

    @Override
    public void close() {
        stop();
        synchronized (this) {
            closed = true;
            notifyAll();
        }
        root.close();
    }

    private void work() {
        while (true) {
            CancellationToken cancellation = new CancellationToken();
            List<Mailbox.Letter> letters;
            List<String> messages;
            synchronized (this) {
                waitWhile(() -> !closed && !due());
                if (closed) {
                    return;
                }
                letters = untold();
                messages = List.copyOf(typed);
                typed.clear();
                turn = cancellation;
            }
            Assistant.Outcome outcome = Assistant.Outcome.NOT_SENT;
            try {
                outcome = assistant.answer(message(letters, messages), cancellation);
            } finally {
                ended(outcome, letters);
            }
        }
    }

    private synchronized void ended(Assistant.Outcome outcome, List<Mailbox.Letter> letters) {
        switch (outcome) {
            case ANSWERED -> {
                Stream.concat(told.stream(), letters.stream()).forEach(root.mailbox()::confirm);
                told.clear();
            }
            case UNANSWERED -> told.addAll(letters);
            case NOT_SENT -> held = true;
        }
        failed |= outcome != Assistant.Outcome.ANSWERED;
        turn = null;
        notifyAll();
    }

    private static Message message(List<Mailbox.Letter> letters, List<String> messages) {
        return new Message(
                Role.USER,
                Stream.concat(letters.stream().map(Mailbox.Letter::message), messages.stream())
                        .<Part>map(Part.Text::new)
                        .toList());
    }

    private boolean due() {
        return !typed.isEmpty() || (!held && !untold().isEmpty());
    }

    private List<Mailbox.Letter> untold() {
        return root.mailbox().letters().stream()
                .filter(letter -> !told.contains(letter))
                .toList();
    }

    private synchronized void wake() {
        notifyAll();
    }

    /** An interrupt is kept for later: whoever waits here is waiting for processes to be gone. */
    private synchronized void waitWhile(BooleanSupplier condition) {
        boolean interrupted = false;
        while (condition.getAsBoolean()) {
            try {
                wait();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
