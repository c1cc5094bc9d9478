package dev.turnout.testkit;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** What the provider has seen and what is still open. Event loops write it; tests read it and wait on it. */
final class RequestLog {
    private static final long MAX_RECORDED_BYTES = 64L << 20;
    private static final int MAX_REFUSALS = 100;

    private final int capacity;
    private final Deque<ReceivedRequest> recorded = new ArrayDeque<>();
    private final Deque<ReceivedRequest> untaken = new ArrayDeque<>();
    private final Deque<String> refusals = new ArrayDeque<>();
    private final Map<String, FakeUsage> billed = new HashMap<>();
    private long recordedBytes;
    private long requests;
    private long disconnects;
    private int exchanges;
    private int connections;

    RequestLog(int capacity) {
        this.capacity = capacity;
    }

    /** Returns the request's serial number. */
    synchronized long began(ReceivedRequest request) {
        exchanges++;
        recorded.add(request);
        untaken.add(request);
        recordedBytes += request.size();
        while (recorded.size() > capacity || (recordedBytes > MAX_RECORDED_BYTES && recorded.size() > 1)) {
            ReceivedRequest oldest = recorded.remove();
            recordedBytes -= oldest.size();
            if (oldest.equals(untaken.peek())) {
                untaken.remove();
            }
        }
        notifyAll();
        return ++requests;
    }

    synchronized void ended(boolean byClient) {
        exchanges--;
        disconnects += byClient ? 1 : 0;
        notifyAll();
    }

    synchronized void connected(int change) {
        connections += change;
        notifyAll();
    }

    synchronized void bill(String model, FakeUsage usage) {
        billed.merge(model, usage, FakeUsage::plus);
    }

    synchronized void refused(String why) {
        if (refusals.size() == MAX_REFUSALS) {
            refusals.remove();
        }
        refusals.add(why);
    }

    synchronized ReceivedRequest take(Predicate<ReceivedRequest> wanted, String what) {
        if (capacity == 0) {
            throw new IllegalStateException("Recording is off: start the provider with recording(n) above 0");
        }
        WaitLimit.await(this, () -> untaken.stream().anyMatch(wanted), what);
        ReceivedRequest request = untaken.stream().filter(wanted).findFirst().orElseThrow();
        untaken.remove(request);
        return request;
    }

    synchronized void await(Predicate<RequestLog> condition, String what) {
        WaitLimit.await(this, () -> condition.test(this), what);
    }

    synchronized List<ReceivedRequest> recorded() {
        return List.copyOf(recorded);
    }

    synchronized List<String> refusals() {
        return List.copyOf(refusals);
    }

    synchronized Map<String, FakeUsage> billed() {
        return Map.copyOf(billed);
    }

    synchronized long requests() {
        return requests;
    }

    synchronized long disconnects() {
        return disconnects;
    }

    synchronized int exchanges() {
        return exchanges;
    }

    synchronized int connections() {
        return connections;
    }
}
