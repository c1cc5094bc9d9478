package dev.turnout.bench.ledger;

import dev.turnout.bench.gateway.Server;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Callers on one key who go from replica to replica, and try again after anything but a 402. */
final class Crowd {
    /** The status of a call whose connection broke. */
    static final int CUT = 0;

    private static final int TURNS_PER_SESSION = 4;
    private static final Duration RETRY = Duration.ofMillis(250);

    /** How a call ended, as its caller saw it. */
    record Seen(
            Server replica,
            Instant sent,
            Instant ended,
            int status,
            @Nullable String receiptId) {}

    private final Deployment deployment;
    private final List<Server> replicas;
    private final String secret;
    private final Queue<Seen> seen = new ConcurrentLinkedQueue<>();
    private final List<Thread> callers;
    private volatile boolean dismissed;

    /** The list of replicas may change. Callers share out the routes, and every other turn is streamed. */
    Crowd(Deployment deployment, List<Server> replicas, String secret, List<String> routes, int size) {
        this.deployment = deployment;
        this.replicas = replicas;
        this.secret = secret;
        long crowd = System.nanoTime();
        callers = IntStream.range(0, size)
                .mapToObj(i -> Thread.startVirtualThread(() -> call(i, crowd + "-" + i, routes.get(i % routes.size()))))
                .toList();
    }

    List<Seen> seen() {
        return new ArrayList<>(seen);
    }

    /** Whether every caller has been told that the allowance is spent. */
    boolean gone() {
        return callers.stream().noneMatch(Thread::isAlive);
    }

    /** Lets the calls in flight end, and starts no more. */
    void dismiss() throws InterruptedException {
        dismissed = true;
        for (Thread caller : callers) {
            caller.join();
        }
    }

    private void call(int offset, String name, String route) {
        try {
            int turns = 0;
            for (int tries = offset; !dismissed; tries++) {
                List<Server> live = List.copyOf(replicas);
                int status = live.isEmpty() ? CUT : send(live.get(tries % live.size()), name, route, turns);
                if (status == 402) {
                    return;
                } else if (status == 200) {
                    turns++;
                } else {
                    Thread.sleep(RETRY);
                }
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    private int send(Server replica, String name, String route, int turns) throws InterruptedException {
        Instant sent = Instant.now();
        String session = name + "-" + turns / TURNS_PER_SESSION;
        try {
            HttpResponse<String> response =
                    deployment.turn(replica, secret, route, session, turns % TURNS_PER_SESSION, turns % 2 == 1);
            String receipt =
                    response.headers().firstValue("x-turnout-receipt-id").orElse(null);
            seen.add(new Seen(replica, sent, Instant.now(), response.statusCode(), receipt));
            return response.statusCode();
        } catch (IOException e) {
            seen.add(new Seen(replica, sent, Instant.now(), CUT, null));
            return CUT;
        }
    }
}
