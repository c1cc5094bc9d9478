package dev.turnout.ledger.internal;

import dev.turnout.routing.Receipt;
import dev.turnout.routing.internal.store.StoreException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Every receipt. Reads see all that this process recorded before them, and throw {@link StoreException}. */
public final class Receipts {
    private static final int QUEUE_CAPACITY = 20_000;
    private static final Duration PATIENCE = Duration.ofSeconds(2);
    private static final int MOST_OF_A_SESSION = 10_000;

    /** Receipts in the order in which they were stored, and the cursor that reads on from them. */
    public record Page(List<Receipt> receipts, long cursor) {}

    private final ReceiptTable table;
    private final ReceiptQueue queue;

    Receipts(ReceiptTable table, UnstoredReceipts unstored) {
        this.table = table;
        this.queue = new ReceiptQueue(table::putAll, unstored::save, QUEUE_CAPACITY, PATIENCE);
    }

    /** Whether this is a delegated task's receipt, whose cost is that of its turns' receipts over again. */
    public static boolean isTask(Receipt receipt) {
        return ReceiptSums.isTask(receipt);
    }

    /** Stores a receipt soon, in place of any earlier one with its id. It never blocks. */
    public void record(Receipt receipt) {
        queue.add(receipt);
    }

    /**
     * Admits a turn: at once as a rule, and after a wait while the store is behind.
     *
     * @throws StoreException when the queue of receipts stays full
     */
    public void awaitRoom() {
        queue.awaitRoom();
    }

    /** How many receipts are not yet stored. */
    public int queued() {
        return queue.size();
    }

    /** Waits until other processes can read what this one has recorded. */
    public void flush() {
        queue.flush();
    }

    /** Stores the receipts in a file, each in place of any with its id, and returns how many there were. */
    public long importFrom(Path file) throws IOException {
        return ReceiptLines.read(file, table::putAll);
    }

    public Optional<Receipt> find(String id) {
        return queue.find(id).or(() -> table.find(id));
    }

    /** A session's latest 10,000 receipts, oldest first: those of one key, or with null those of every caller. */
    public List<Receipt> ofSession(@Nullable String key, String session) {
        return newest(ReceiptFilter.ALL.withKey(key).withSession(session), null, MOST_OF_A_SESSION)
                .reversed();
    }

    /** The newest receipts first. For the next page, pass the last receipt of this one. */
    public List<Receipt> newest(ReceiptFilter filter, @Nullable Receipt olderThan, int limit) {
        flush();
        return table.newest(filter, olderThan, limit);
    }

    /** As {@link #newest}, with only the last receipt of each key's session that has several. */
    public List<Receipt> lastOfEachSession(ReceiptFilter filter, @Nullable Receipt olderThan, int limit) {
        flush();
        return table.lastOfEachSession(filter, olderThan, limit);
    }

    /**
     * What any process stored after a cursor, which is 0 for the beginning. None is skipped; one that was replaced
     * comes again.
     */
    public Page after(long cursor, ReceiptFilter filter, int limit) {
        flush();
        return table.after(cursor, filter, limit);
    }

    /** The cursor after the last stored receipt. */
    public long end() {
        flush();
        return table.end();
    }

    void close() {
        queue.close();
    }

    /** As {@link #newest}, with only those that have this incident. */
    public List<Receipt> newestWith(Incident kind, ReceiptFilter filter, @Nullable Receipt olderThan, int limit) {
        flush();
        return table.newestWith(kind, filter, olderThan, limit);
    }
}
