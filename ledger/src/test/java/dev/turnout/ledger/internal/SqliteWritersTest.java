package dev.turnout.ledger.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqliteWritersTest {
    private final List<String> written = new CopyOnWriteArrayList<>();

    /** Behind hundreds of turns' writes, a receipt would wait for seconds, and a crash would lose it. */
    @Test
    void receiptsGoAheadOfTheTurnsThatWaitToWrite(@TempDir Path folder) throws InterruptedException {
        try (Database database = Database.open(folder.resolve("turnout.db").toString())) {
            List<Thread> writers = new ArrayList<>();
            database.write(
                    "busy",
                    handle -> writers.addAll(List.of(
                            waitingWriter(database, "first turn"),
                            waitingWriter(database, "second turn"),
                            waitingWriter(database.reserved(), "receipts"))));
            for (Thread writer : writers) {
                writer.join();
            }
        }

        assertThat(written).containsExactly("receipts", "first turn", "second turn");
    }

    private Thread waitingWriter(Database database, String name) {
        Thread writer = Thread.ofPlatform().start(() -> database.write(name, handle -> written.add(name)));
        while (writer.isAlive() && writer.getState() != Thread.State.TIMED_WAITING) {
            Thread.onSpinWait();
        }
        return writer;
    }
}
