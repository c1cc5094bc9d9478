package dev.turnout.delegation.internal.tools;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;

/**
 * Every process that descends from one that we started. A daemon leaves its parent, its group and its session, but it
 * keeps its environment, so a random mark there finds it. Needs Linux's {@code /proc}.
 */
final class ProcessTree {
    private static final String VARIABLE = "TURNOUT_BROOD";
    private static final int MOST_SWEEPS = 200;
    private static final long PAUSE_NANOS = 5_000_000;
    private static final Instant OUR_START = startOf(ProcessHandle.current());

    /** A sweep looks at every process, so a thousand children that end together share a few sweeps. */
    private static final Set<String> DOOMED = ConcurrentHashMap.newKeySet();

    private static final Lock SWEEPING = new ReentrantLock();

    private final String id = UUID.randomUUID().toString();

    void mark(Map<String, String> environment) {
        environment.put(VARIABLE, id);
    }

    /** Returns once no process with the mark is running. */
    void kill() {
        String mark = VARIABLE + "=" + id;
        DOOMED.add(mark);
        SWEEPING.lock();
        try {
            if (DOOMED.contains(mark)) {
                Set<String> marks = new HashSet<>(DOOMED);
                for (int i = 0; i < MOST_SWEEPS && sweep(marks); i++) {
                    LockSupport.parkNanos(PAUSE_NANOS);
                }
                DOOMED.removeAll(marks);
            }
        } finally {
            SWEEPING.unlock();
        }
    }

    private static boolean sweep(Set<String> marks) {
        List<ProcessHandle> found = ProcessHandle.allProcesses()
                .filter(process -> !startOf(process).isBefore(OUR_START) && bears(process, marks))
                .toList();
        found.forEach(ProcessHandle::destroyForcibly);
        return !found.isEmpty();
    }

    private static boolean bears(ProcessHandle process, Set<String> marks) {
        try {
            String environment = Files.readString(Path.of("/proc/" + process.pid() + "/environ"), ISO_8859_1);
            return Stream.of(environment.split("\0")).anyMatch(marks::contains);
        } catch (IOException goneOrNotOurs) {
            return false;
        }
    }

    private static Instant startOf(ProcessHandle process) {
        return process.info().startInstant().orElse(Instant.EPOCH);
    }
}
