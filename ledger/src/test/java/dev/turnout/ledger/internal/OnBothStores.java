package dev.turnout.ledger.internal;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs each test on an empty SQLite and an empty PostgreSQL, under a clock that the test moves. */
@ParameterizedClass
@EnumSource(TestStore.class)
abstract class OnBothStores {
    @Parameter
    TestStore store;

    @TempDir
    Path folder;

    volatile Instant now = Instant.parse("2026-10-22T09:30:00Z");
    final InstantSource clock = () -> now;
    String location;
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    @BeforeEach
    void createStore() {
        location = closeLater(store.create(folder)).location();
    }

    @AfterEach
    void closeAll() throws Exception {
        for (AutoCloseable each : opened) {
            each.close();
        }
    }

    /** Opens the store, as one more process would. */
    Ledger open() {
        return closeLater(Ledger.open(location, clock));
    }

    Database database() {
        return closeLater(Database.open(location));
    }

    void pass(Duration time) {
        now = now.plus(time);
    }

    synchronized <T extends AutoCloseable> T closeLater(T resource) {
        opened.push(resource);
        return resource;
    }

    static void inParallel(int count, IntConsumer work) throws Exception {
        List<Callable<Object>> tasks = IntStream.range(0, count)
                .mapToObj(i -> Executors.callable(() -> work.accept(i)))
                .toList();
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Future<Object> result : threads.invokeAll(tasks)) {
                result.get();
            }
        }
    }
}
