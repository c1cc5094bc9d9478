package dev.turnout.delegation.internal.tree;

import dev.turnout.delegation.internal.child.Child;
import dev.turnout.ledger.internal.Delegations;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/** Does the rounds of a root's children: checks their pulses, shows them in the ledger, and passes on its requests. */
final class Supervisor {
    private static final System.Logger LOG = System.getLogger(Supervisor.class.getName());
    private static final Duration ROUND = Duration.ofMillis(200);

    private final TreePublisher publisher;
    private final Mailbox mailbox;
    private final Set<Child> running = new LinkedHashSet<>();
    private final Thread rounds;
    private volatile boolean closed;
    private volatile boolean finished;

    Supervisor(TreePublisher publisher, Mailbox mailbox) {
        this.publisher = publisher;
        this.mailbox = mailbox;
        this.rounds = Thread.ofVirtual().name("turnout-supervisor").unstarted(this::doRounds);
        rounds.start();
    }

    void adopt(List<Child> children) {
        publisher.watch(children);
        synchronized (this) {
            running.addAll(children);
        }
        for (Child child : children) {
            var unused = child.result().thenRun(() -> forget(child));
            if (closed) {
                child.stop();
            }
        }
    }

    synchronized List<Child> running() {
        return running.stream().filter(child -> !child.result().isDone()).toList();
    }

    boolean closed() {
        return closed;
    }

    /** An orchestrator may be starting children just as it is stopped, hence the loop. */
    void stopAll() {
        for (List<Child> left = all(); !left.isEmpty(); left = all()) {
            left.forEach(Child::stop);
            left.forEach(child -> {
                child.result().join();
                forget(child);
            });
        }
        mailbox.settle();
    }

    void close() {
        closed = true;
        stopAll();
        finished = true;
        LockSupport.unpark(rounds);
        publisher.close();
    }

    private synchronized List<Child> all() {
        return List.copyOf(running);
    }

    private synchronized void forget(Child child) {
        running.remove(child);
    }

    private void doRounds() {
        while (!finished) {
            try {
                List<Child> children = running();
                children.forEach(Child::checkForStall);
                publisher.flush();
                if (!children.isEmpty()) {
                    publisher.wishes().forEach(this::grant);
                }
            } catch (RuntimeException e) {
                LOG.log(System.Logger.Level.ERROR, "a round of the children failed", e);
            }
            LockSupport.parkNanos(ROUND.toNanos());
        }
    }

    private void grant(Delegations.Wish wish) {
        for (Child child : running()) {
            if (child.tree().id().equals(wish.treeId())
                    && (wish.childId() == null || child.id().equals(wish.childId()))) {
                if (wish.message() == null) {
                    child.stop();
                } else {
                    child.steer(wish.message());
                }
            }
        }
    }
}
