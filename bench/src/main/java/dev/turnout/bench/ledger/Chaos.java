package dev.turnout.bench.ledger;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.turnout.bench.gateway.Server;
import dev.turnout.bench.ledger.Crowd.Seen;
import dev.turnout.engine.internal.config.RoutesFile;
import dev.turnout.ledger.internal.Key;
import dev.turnout.ledger.internal.KeyStatus.Balance;
import dev.turnout.ledger.internal.Ledger;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * 200 callers spend one key's allowance on turns of 200 KB, while a gateway is killed and PostgreSQL crashes. It exits with 1 if a promise
 * is broken, or if the run missed the moment that would have tested one. Arguments: sqlite, postgres, or none for both.
 */
public final class Chaos {
    private static final BigDecimal ALLOWANCE = new BigDecimal("200");
    private static final int CALLERS = 200;
    private static final Duration OUTAGE = Duration.ofSeconds(8);
    private static final Duration PATIENCE = Duration.ofMinutes(4);

    private final Store store;
    private final Deployment deployment;
    private final List<Server> replicas = new CopyOnWriteArrayList<>();
    private boolean kept = true;

    private Chaos(Store store, Deployment deployment) {
        this.store = store;
        this.deployment = deployment;
    }

    public static void main(String[] arguments) throws Exception {
        boolean kept = true;
        for (String kind : Store.named(arguments)) {
            System.out.println(kind + ": " + CALLERS + " callers, an allowance of $" + ALLOWANCE);
            try (Store store = Store.create(kind);
                    Deployment deployment = new Deployment(
                            store,
                            ALLOWANCE,
                            new Deployment.Conduct(Duration.ofSeconds(1), 0.5, Deployment.Turns.LARGE))) {
                kept &= new Chaos(store, deployment).run();
            }
        }
        System.exit(kept ? 0 : 1);
    }

    private boolean run() throws IOException, InterruptedException {
        for (int i = 0; i < (store instanceof Store.Postgres ? 3 : 1); i++) {
            replicas.add(deployment.start());
        }
        Crowd team = new Crowd(deployment, replicas, Deployment.TEAM, List.of("direct", "auto"), CALLERS);
        Crowd others = new Crowd(deployment, replicas, Deployment.UNLIMITED, List.of("other"), 4);

        awaitBill("0.3", team);
        Server victim = replicas.getFirst();
        Instant killed = Instant.now();
        victim.kill();
        replicas.remove(victim);
        if (store instanceof Store.Postgres postgres) {
            crash(postgres, team, others);
        } else {
            replicas.add(deployment.start());
        }
        Instant mended = Instant.now();

        BigDecimal twice = ALLOWANCE.add(ALLOWANCE);
        await(
                "every caller to get a 402",
                () -> team.gone() || deployment.billed().compareTo(twice) > 0);
        team.dismiss();
        others.dismiss();
        List<Seen> seen = new ArrayList<>(team.seen());
        System.out.println("  statuses (0 is a cut connection): "
                + seen.stream().collect(groupingBy(Seen::status, TreeMap::new, counting())));
        expectSome(
                "calls were cut by the kill",
                seen,
                call -> call.status() == Crowd.CUT && call.sent().isBefore(killed));
        expectSome(
                "calls were answered afterwards",
                seen,
                call -> call.status() == 200 && call.sent().isAfter(mended));
        seen.addAll(others.seen());
        try (Ledger ledger = Ledger.open(store.location(), InstantSource.system())) {
            checkMoney(ledger);
            replicas.forEach(Server::stop);
            checkReceipts(ledger, seen, victim, killed);
        }
        return kept;
    }

    private void crash(Store.Postgres postgres, Crowd team, Crowd others) throws IOException, InterruptedException {
        awaitBill("0.55", team);
        postgres.crash();
        Instant down = Instant.now();
        Thread.sleep(OUTAGE);
        Instant rising = Instant.now();
        postgres.start();
        Predicate<Seen> meanwhile =
                call -> call.sent().isAfter(down) && call.ended().isBefore(rising);
        Predicate<Seen> answered = call -> call.status() == 200;
        expectSome(
                "of the team's calls got 503 in the outage", team.seen(), meanwhile.and(call -> call.status() == 503));
        expectNone("of the team's calls were answered in it", team.seen(), meanwhile.and(answered));
        expectSome("calls without an allowance were answered in it", others.seen(), meanwhile.and(answered));
        expectNone("calls without an allowance failed in it", others.seen(), meanwhile.and(answered.negate()));
    }

    private void checkMoney(Ledger ledger) throws InterruptedException {
        Key key = new RoutesFile(replicas.getFirst().home.resolve("routes.toml"), Map.of())
                .accounting()
                .key("team", ledger)
                .orElseThrow();
        await(
                "the dead process's reservations to be settled",
                () -> balance(ledger, key).reserved().signum() == 0);
        BigDecimal spent = balance(ledger, key).spent();
        BigDecimal billed = deployment.billed();
        expect(billed.compareTo(ALLOWANCE) <= 0, "the provider billed $" + billed + ", at most the allowance");
        expect(spent.compareTo(billed) >= 0, "the ledger counts $" + spent + ", at least the provider's bill");
        BigDecimal most = ALLOWANCE.multiply(new BigDecimal("0.5"));
        expect(billed.compareTo(most) >= 0, "the team had the use of at least $" + most);
    }

    private void checkReceipts(Ledger ledger, List<Seen> seen, Server victim, Instant killed) {
        List<Seen> issued =
                seen.stream().filter(call -> call.receiptId() != null).toList();
        List<Seen> lost = issued.stream()
                .filter(call ->
                        ledger.receipts().find(String.valueOf(call.receiptId())).isEmpty())
                .toList();
        Predicate<Seen> itsOwn = call -> call.replica().equals(victim);
        Predicate<Seen> old = call -> call.ended().isBefore(killed.minusSeconds(1));
        expectSome("receipts of the killed process were older than a second", issued, itsOwn.and(old));
        expectNone("of those are missing", lost, itsOwn.and(old));
        expectNone("receipts of the other processes are missing", lost, itsOwn.negate());
        lost.stream()
                .map(Seen::ended)
                .min(Comparator.naturalOrder())
                .ifPresent(oldest -> System.out.printf(
                        "  %d of %d receipts were lost, the oldest %d ms before the kill%n",
                        lost.size(),
                        issued.size(),
                        Duration.between(oldest, killed).toMillis()));
    }

    private static Balance balance(Ledger ledger, Key key) {
        return ledger.accounts().standing(key, null).readings().getFirst().balance();
    }

    private void awaitBill(String share, Crowd team) throws InterruptedException {
        BigDecimal mark = ALLOWANCE.multiply(new BigDecimal(share));
        await("a bill of $" + mark, () -> deployment.billed().compareTo(mark) >= 0 || team.gone());
    }

    private static void await(String what, BooleanSupplier condition) throws InterruptedException {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (!condition.getAsBoolean()) {
            if (Instant.now().isAfter(deadline)) {
                throw new IllegalStateException("gave up waiting for " + what);
            }
            Thread.sleep(50);
        }
    }

    private void expectSome(String what, List<Seen> calls, Predicate<Seen> which) {
        long count = calls.stream().filter(which).count();
        expect(count > 0, count + " " + what);
    }

    private void expectNone(String what, List<Seen> calls, Predicate<Seen> which) {
        long count = calls.stream().filter(which).count();
        expect(count == 0, count + " " + what);
    }

    private void expect(boolean holds, String what) {
        System.out.println((holds ? "  ok      " : "  FAILED  ") + what);
        kept &= holds;
    }
}
