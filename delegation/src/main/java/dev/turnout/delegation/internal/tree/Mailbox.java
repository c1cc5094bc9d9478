package dev.turnout.delegation.internal.tree;

import dev.turnout.delegation.internal.child.Child;
import dev.turnout.wire.internal.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import tools.jackson.databind.node.ObjectNode;

/** Background results on their way to the conversation. Each is stored before it is offered, and until it is confirmed. */
public final class Mailbox {
    /**
     * Something that the conversation is to be told.
     *
     * @param early whether it only tells of a failure whose siblings still run. The result that follows repeats it
     */
    public record Letter(String id, boolean early, String json) {
        /** The text of the message for the model. */
        public String message() {
            String heading = early
                    ? "[A background task failed. The others in its call are still running.]"
                    : "[Background tasks have ended.]";
            return heading + "\n" + json;
        }
    }

    private record Awaited(ResultGroup unit, CompletableFuture<Boolean> posted) {}

    private static final Set<String> UNREMARKABLE = Set.of("completed", "interrupted");

    private final TreePublisher publisher;
    private final Map<String, Awaited> awaited = new ConcurrentHashMap<>();
    private final Map<String, Letter> letters = new LinkedHashMap<>();
    private volatile Runnable bell = () -> {};

    Mailbox(TreePublisher publisher) {
        this.publisher = publisher;
    }

    /** Has this run, on a child's thread, whenever there is a new letter. */
    public void onLetter(Runnable ring) {
        bell = ring;
    }

    /** Adds what earlier processes of this conversation left undelivered. Children that died with one are {@code unknown}. */
    public void recover() {
        publisher.leftBehind().forEach(left -> post(new Letter(left.id(), false, left.body())));
    }

    /** The letters that are not yet confirmed, oldest first. */
    public synchronized List<Letter> letters() {
        return List.copyOf(letters.values());
    }

    /** Whether results are still to come. */
    public boolean expecting() {
        return !awaited.isEmpty();
    }

    /** The conversation has this letter now, so it is never offered again. */
    public void confirm(Letter letter) {
        synchronized (this) {
            letters.remove(letter.id());
        }
        if (!letter.early()) {
            publisher.delivered(letter.id());
        }
    }

    /** Waits for the letters of children that have ended, since each is posted a moment after its last result. */
    void settle() {
        awaited.values().stream()
                .filter(each -> each.unit().ended())
                .forEach(each -> each.posted().join());
    }

    List<ResultGroup> expect(Batch batch) {
        List<ResultGroup> units = ResultGroup.of(batch);
        for (ResultGroup unit : units) {
            awaited.put(unit.id(), new Awaited(unit, new CompletableFuture<>()));
            publisher.changed(unit);
            // One callback at a time, so that the last child to end, and only that one, delivers the unit.
            ReentrantLock turns = new ReentrantLock();
            unit.children()
                    .forEach(child -> child.afterwards(entry -> {
                        turns.lock();
                        try {
                            ended(unit, child, entry);
                        } finally {
                            turns.unlock();
                        }
                    }));
        }
        publisher.flush();
        return units;
    }

    private void ended(ResultGroup unit, Child child, ObjectNode entry) {
        Awaited waiting = awaited.get(unit.id());
        if (waiting == null) {
            return;
        }
        publisher.changed(unit);
        if (unit.ended()) {
            try {
                publisher.flush();
                add(new Letter(unit.id(), false, unit.json()));
            } finally {
                awaited.remove(unit.id());
                waiting.posted().complete(true);
            }
            bell.run();
        } else if (!UNREMARKABLE.contains(entry.path("status").asString())) {
            ObjectNode notice = Json.object().put("delegation_id", unit.id()).set("result", entry);
            post(new Letter(child.id(), true, CallResult.of(notice).json()));
        }
    }

    private void post(Letter letter) {
        add(letter);
        bell.run();
    }

    private synchronized void add(Letter letter) {
        letters.put(letter.id(), letter);
    }
}
