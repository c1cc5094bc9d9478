package dev.turnout.bench.ledger;

import dev.turnout.bench.gateway.Server;
import dev.turnout.ledger.internal.Ledger;
import dev.turnout.ledger.internal.ReceiptFilter;
import dev.turnout.ledger.internal.Receipts;
import dev.turnout.routing.Receipt;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;

/**
 * Turns per second through one gateway on each store, from 64 callers to a provider that answers at once, and what a
 * turn costs the gateway and PostgreSQL. Arguments: sqlite, postgres, or none for both.
 */
public final class TurnRate {
    private static final int CALLERS = 64;
    private static final int WARM_UP_TURNS = 6_000;
    private static final Duration SPAN = Duration.ofSeconds(10);

    private record Load(String name, String secret, String route) {}

    private static final List<Load> LOADS = List.of(
            new Load("passthrough, no allowance", Deployment.UNLIMITED, "direct"),
            new Load("passthrough, allowance", Deployment.TEAM, "direct"),
            new Load("judged every turn, allowance", Deployment.TEAM, "auto"));

    /** What a PostgreSQL server has done so far. */
    private record Work(Duration cpu, long commits, long logBytes, long receiptBytes) {
        static Work of(Store.Postgres server) throws IOException, SQLException {
            URI url = URI.create(server.location());
            String[] login = url.getUserInfo().split(":", 2);
            String address = "jdbc:postgresql://" + url.getHost() + ":" + url.getPort() + url.getPath();
            try (Connection connection = DriverManager.getConnection(address, login[0], login[1]);
                    Statement statement = connection.createStatement();
                    ResultSet row = statement.executeQuery("SELECT txid_current(), pg_current_wal_lsn() - '0/0',"
                            + " pg_total_relation_size('receipts') + pg_total_relation_size('session_sums')")) {
                row.next();
                return new Work(TurnRate.cpu(server.processes()), row.getLong(1), row.getLong(2), row.getLong(3));
            }
        }

        String perTurnSince(Work before, double turns) {
            return "; PostgreSQL %.2f ms of CPU, %.2f commits, %.0f bytes of log, %.0f bytes of receipts"
                    .formatted(
                            cpu.minus(before.cpu).toMillis() / turns,
                            (commits - before.commits) / turns,
                            (logBytes - before.logBytes) / turns,
                            (receiptBytes - before.receiptBytes) / turns);
        }
    }

    private TurnRate() {}

    public static void main(String[] arguments) throws Exception {
        for (String kind : Store.named(arguments)) {
            try (Store store = Store.create(kind);
                    Deployment deployment = new Deployment(
                            store,
                            BigDecimal.valueOf(1_000_000),
                            new Deployment.Conduct(Duration.ZERO, 0, Deployment.Turns.SMALL))) {
                Server replica = deployment.start();
                for (Load load : LOADS.reversed()) {
                    int turns = 0;
                    while (turns < WARM_UP_TURNS) {
                        turns += drive(deployment, replica, load, SPAN);
                    }
                }
                for (Load load : LOADS) {
                    System.out.println(kind + ", " + load.name() + ": " + measure(store, deployment, replica, load));
                }
                replica.stop();
                try (Ledger ledger = Ledger.open(store.location(), InstantSource.system())) {
                    copyReceipts(ledger.receipts(), "warm");
                    System.out.printf(
                            "%s, receipts alone: %.0f a second%n", kind, copyReceipts(ledger.receipts(), "timed"));
                }
            }
        }
    }

    private static String measure(Store store, Deployment deployment, Server replica, Load load) throws Exception {
        Work before = store instanceof Store.Postgres server ? Work.of(server) : null;
        Duration cpu = replica.cpu();
        Instant start = Instant.now();
        double turns = drive(deployment, replica, load, SPAN);
        String line = "%.0f turns/s. A turn: gateway %.2f ms of CPU"
                .formatted(
                        turns * 1000 / Duration.between(start, Instant.now()).toMillis(),
                        replica.cpu().minus(cpu).toMillis() / turns);
        return before != null && store instanceof Store.Postgres server
                ? line + Work.of(server).perTurnSince(before, turns)
                : line;
    }

    /** Returns the number of turns, all of which must have been answered. */
    private static int drive(Deployment deployment, Server replica, Load load, Duration time)
            throws InterruptedException {
        Crowd crowd = new Crowd(deployment, List.of(replica), load.secret(), List.of(load.route()), CALLERS);
        Thread.sleep(time);
        crowd.dismiss();
        for (Crowd.Seen call : crowd.seen()) {
            if (call.status() != 200) {
                throw new IllegalStateException(load.name() + ": a turn got " + call.status());
            }
        }
        return crowd.seen().size();
    }

    /** All replicas write receipts under one lock, so what one writer stores in a second bounds their sum. */
    private static double copyReceipts(Receipts receipts, String round) {
        List<Receipt> originals = receipts.newest(ReceiptFilter.ALL, null, 1000);
        Instant end = Instant.now().plus(SPAN);
        int count = 0;
        for (; Instant.now().isBefore(end); count++) {
            String mark = round + count / originals.size();
            Receipt original = originals.get(count % originals.size());
            receipts.awaitRoom();
            receipts.record(Receipt.fromJson(original.toJson()
                    .replace(original.id(), original.id() + mark)
                    .replace("\"session\":\"", "\"session\":\"" + mark)));
        }
        return (count - receipts.queued()) / (double) SPAN.toSeconds();
    }

    private static Duration cpu(List<ProcessHandle> processes) {
        return processes.stream()
                .flatMap(process -> process.info().totalCpuDuration().stream())
                .reduce(Duration.ZERO, Duration::plus);
    }
}
