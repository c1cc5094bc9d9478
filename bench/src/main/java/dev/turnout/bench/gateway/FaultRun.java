package dev.turnout.bench.gateway;

import dev.turnout.ledger.internal.Ledger;
import dev.turnout.ledger.internal.ReceiptFilter;
import dev.turnout.ledger.internal.Receipts;
import dev.turnout.routing.Receipt;
import dev.turnout.testkit.FakeError;
import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.Gate;
import dev.turnout.testkit.ReceivedRequest;
import dev.turnout.wire.internal.Json;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.http.HttpClientAgent;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import tools.jackson.databind.node.ObjectNode;

/**
 * Sends 100,000 requests, or as many as its argument says, through a gateway with a 256 MB heap, while the provider
 * misbehaves and clients leave. Fails unless each has one receipt that agrees with what its client saw, and nothing
 * is left open. Some requests have 20 MB, and some replies never end.
 */
public final class FaultRun {
    private static final int AT_ONCE = 200;
    private static final int ONE_HUGE_IN = 500;
    private static final String HUGE = "word ".repeat(4_000_000);
    /** Longer than any reply that the gateway reads. */
    private static final FakeReply ENDLESS_BODY = FakeReply.raw(200, "application/json", "{\"id\":\"" + HUGE + HUGE);

    private static final List<String> ROUTES = List.of("alone", "spared", "live", "held");
    private static final List<String> PATHS = List.of("/v1/chat/completions", "/v1/responses", "/v1/messages");
    private static final List<String> ENDINGS = List.of("data: [DONE]", "response.completed", "message_stop");
    private static final String TEXT = "word ".repeat(10) + Workload.LAST_WORD;

    /** What a client saw. */
    private enum Seen {
        ANSWER,
        ERROR,
        /** For want of memory, before it became a turn. */
        REFUSED,
        LEFT
    }

    private final Random faults = new Random(1);
    private final Gate never = new Gate();
    private final Map<String, HttpClientRequest> leaving = new ConcurrentHashMap<>();
    private final Map<String, Seen> seen = new ConcurrentHashMap<>();
    private final Set<String> problems = ConcurrentHashMap.newKeySet();

    private FaultRun() {}

    public static void main(String[] arguments) throws Exception {
        FaultRun run = new FaultRun();
        run.run(arguments.length == 0 ? 100_000 : Integer.parseInt(arguments[0]));
        run.problems.stream().limit(20).forEach(System.out::println);
        System.out.println(run.problems.size() + " problems");
        System.exit(run.problems.isEmpty() ? 0 : 1);
    }

    private void run(int requests) throws IOException, InterruptedException {
        try (FakeProvider provider = FakeProvider.builder().recording(0).start().otherwise(this::misbehave);
                Server server = Peer.turnout("faults.toml", provider, "-Xmx256m")) {
            long threadsBefore = virtualThreads(server);
            long socketsBefore = server.sockets();
            sendAll(server.port, requests);
            // Idle connections to the provider are kept for a while.
            for (int second = 0; second < 120 && server.sockets() > socketsBefore; second++) {
                Thread.sleep(1000);
            }
            server.diagnose("GC.run");
            System.out.printf("%,d requests, %,d provider calls%n", requests, provider.requestCount());
            System.out.println(server.diagnose("GC.heap_info")
                    .lines()
                    .skip(1)
                    .findFirst()
                    .orElse("")
                    .strip());
            expectNone("further sockets", server.sockets() - socketsBefore);
            expectNone("further virtual threads", virtualThreads(server) - threadsBefore);
            expectNone("open provider connections", provider.openConnections());
            server.stop();
            server.log()
                    .lines()
                    .filter(line -> line.matches(".*(SEVERE|WARNING|Exception|Error).*"))
                    .forEach(problems::add);
            audit(server.home, requests);
        }
    }

    /** A third of the calls go wrong. A client that is to leave does so once its request has reached the provider. */
    private FakeReply misbehave(ReceivedRequest request) {
        HttpClientRequest leaver = leaving.remove(String.valueOf(request.header("x-request-id")));
        if (leaver != null) {
            leaver.connection().close();
        }
        FakeReply fine = FakeReply.text(
                request.model().equals("judge")
                        ? "{\"escalate\": %s, \"reason\": \"a test\"}".formatted(faults.nextBoolean())
                        : TEXT);
        if (faults.nextInt(ONE_HUGE_IN) == 0) {
            return request.streamed() ? FakeReply.repeat("word ".repeat(10_000), Integer.MAX_VALUE) : ENDLESS_BODY;
        }
        int at = faults.nextInt(8);
        return switch (faults.nextInt(30)) {
            case 0 -> fine.stall(never);
            case 1 -> fine.stallAfter(at, never);
            case 2 -> fine.cutAfter(at);
            case 3 -> fine.endAfter(at);
            case 4 -> fine.errorAfter(at, FakeError.of(500, "broke down"));
            case 5 -> FakeReply.hangUp();
            case 6 -> FakeReply.error(429, "slow down");
            case 7 -> FakeReply.error(429, "slow down").header("retry-after-ms", "20");
            case 8 -> FakeReply.error(503, "overloaded");
            case 9 -> FakeReply.raw(200, "application/json", "<html>");
            default -> leaver == null ? fine : fine.pace(Duration.ofMillis(5));
        };
    }

    private void sendAll(int port, int requests) throws InterruptedException {
        Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
        HttpClientAgent http = vertx.createHttpClient(new PoolOptions().setHttp1MaxSize(AT_ONCE));
        Context context = vertx.getOrCreateContext();
        Semaphore room = new Semaphore(AT_ONCE);
        Random random = new Random(2);
        for (int i = 0; i < requests; i++) {
            Caller caller = new Caller(
                    "r" + i,
                    ROUTES.get(random.nextInt(4)),
                    random.nextInt(3),
                    random.nextBoolean(),
                    random.nextInt(10) == 0,
                    random.nextInt(ONE_HUGE_IN) == 0);
            room.acquire();
            context.runOnContext(unused -> send(http, port, caller).onComplete(result -> {
                leaving.remove(caller.id());
                if (result.failed() && !caller.leaves()) {
                    problems.add(caller + " got no proper response: " + result.cause());
                }
                seen.put(caller.id(), result.succeeded() ? result.result() : Seen.LEFT);
                room.release();
            }));
        }
        room.acquire(AT_ONCE);
        vertx.close().await();
    }

    private record Caller(String id, String route, int api, boolean stream, boolean leaves, boolean huge) {
        String body() {
            ObjectNode body = Json.object().put("model", route).put("stream", stream);
            body.put(api == 1 ? "max_output_tokens" : "max_tokens", 100);
            body.putArray(api == 1 ? "input" : "messages")
                    .addObject()
                    .put("role", "user")
                    .put("content", "Task " + id + (huge ? HUGE : ""));
            return body.toString();
        }
    }

    private Future<Seen> send(HttpClientAgent http, int port, Caller caller) {
        return http.request(HttpMethod.POST, port, "127.0.0.1", PATHS.get(caller.api()))
                .compose(request -> {
                    if (caller.leaves()) {
                        // So that the pool never hands the doomed connection to another caller.
                        leaving.put(caller.id(), request.putHeader("connection", "close"));
                    }
                    return request.putHeader("content-type", "application/json")
                            .putHeader("x-session-id", caller.id())
                            .putHeader("x-request-id", caller.id())
                            .exceptionHandler(reported -> {})
                            .send(caller.body());
                })
                .compose(response -> response.body().map(body -> read(caller, response, body.toString())));
    }

    private Seen read(Caller caller, HttpClientResponse response, String body) {
        int status = response.statusCode();
        if (status == 503
                && response.getHeader("retry-after") != null
                && response.getHeader("x-turnout-receipt-id") == null) {
            return Seen.REFUSED;
        }
        boolean failed = status != 200 || body.contains("event: error") || body.contains("data: {\"error\"");
        if (!failed
                && !(body.contains(Workload.LAST_WORD)
                        && (!caller.stream() || body.contains(ENDINGS.get(caller.api()))))) {
            problems.add(caller + " got neither a whole answer nor an error: " + body);
        }
        return failed ? Seen.ERROR : Seen.ANSWER;
    }

    private void audit(Path home, int requests) {
        Map<String, Integer> outcomes = new TreeMap<>();
        Map<String, Integer> errors = new TreeMap<>();
        try (Ledger ledger = Ledger.open(home.resolve("turnout.db").toString(), InstantSource.system())) {
            Receipts.Page page = ledger.receipts().after(0, ReceiptFilter.ALL, 1000);
            for (; !page.receipts().isEmpty(); page = ledger.receipts().after(page.cursor(), ReceiptFilter.ALL, 1000)) {
                for (Receipt receipt : page.receipts()) {
                    Seen client = seen.remove(String.valueOf(receipt.session()));
                    boolean answered = receipt.outcome() == Receipt.Result.ANSWERED;
                    if (client == null
                            || client == Seen.REFUSED
                            || !receipt.complete()
                            || (client != Seen.LEFT && answered != (client == Seen.ANSWER))) {
                        problems.add("the client saw " + client + ", but the receipt is " + receipt.toJson());
                    }
                    if (receipt.error() != null) {
                        errors.merge(receipt.error(), 1, Integer::sum);
                    }
                    outcomes.merge(
                            receipt.outcome() + (receipt.fallbackActivated() ? " with a fallback" : ""),
                            1,
                            Integer::sum);
                }
            }
        }
        System.out.println(Collections.frequency(seen.values(), Seen.REFUSED) + " refused for want of memory");
        seen.values().removeIf(Seen.REFUSED::equals);
        System.out.println("Receipts: " + outcomes);
        System.out.println("Their errors: " + errors);
        if (outcomes.getOrDefault("ANSWERED", 0) < requests / 3) {
            problems.add("fewer than a third were answered, which the faults do not explain");
        }
        expectNone("of " + requests + " requests without a receipt", seen.size());
    }

    private void expectNone(String what, long count) {
        System.out.println(count + " " + what);
        if (count > 0) {
            problems.add(count + " " + what);
        }
    }

    private static long virtualThreads(Server server) throws IOException {
        Path dump = server.home.resolve("threads.txt");
        server.diagnose("Thread.dump_to_file", "-overwrite", dump.toString());
        return Files.readAllLines(dump).stream()
                .filter(line -> line.matches("#\\d+ .* virtual\\b.*"))
                .count();
    }
}
