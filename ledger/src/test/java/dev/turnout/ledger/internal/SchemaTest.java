package dev.turnout.ledger.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.internal.store.StoreException;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;

class SchemaTest extends OnBothStores {
    @Test
    void processesThatStartTogetherRunEachMigrationOnce() throws Exception {
        inParallel(3, i -> open());

        List<Integer> versions = database()
                .read(handle -> handle.createQuery("SELECT CAST(version AS INTEGER) FROM turnout_schema ORDER BY 1")
                        .mapTo(int.class)
                        .list());
        assertThat(versions)
                .isEqualTo(IntStream.rangeClosed(1, Schema.VERSION).boxed().toList());
    }

    @Test
    void aStoreFromANewerReleaseIsRefused() {
        database()
                .write(
                        "test",
                        handle -> handle.execute("UPDATE turnout_schema SET version = '99' WHERE version = '1'"));

        assertThatThrownBy(this::open)
                .isInstanceOf(StoreException.class)
                .hasMessageContainingAll("newer release", "schema 99", "Upgrade");
    }

    /** The release's SQLite file, or its rows in a PostgreSQL schema of that release. */
    private void restore(Path released) throws IOException {
        if (store == TestStore.SQLITE) {
            Files.copy(released, Path.of(location));
            return;
        }
        PostgresUrl url = PostgresUrl.parse(location);
        HikariDataSource source = closeLater(new HikariDataSource());
        source.setJdbcUrl("jdbc:postgresql://" + url.address());
        url.properties().forEach(source::addDataSourceProperty);
        Schema.POSTGRES.migrate(source, 4);
        try (Handle from = Jdbi.open("jdbc:sqlite:" + Files.copy(released, folder.resolve("copy.db")));
                Handle to = Jdbi.open(source)) {
            for (String table : from.select(
                            "SELECT name FROM sqlite_master WHERE type = 'table' AND name <> 'turnout_schema'")
                    .mapTo(String.class)
                    .list()) {
                for (Map<String, Object> row :
                        from.select("SELECT * FROM " + table).mapToMap().list()) {
                    row.values().removeIf(Objects::isNull);
                    to.execute(
                            "INSERT INTO %s (%s) VALUES (%s)"
                                    .formatted(
                                            table,
                                            String.join(", ", row.keySet()),
                                            String.join(", ", Collections.nCopies(row.size(), "?"))),
                            row.values().toArray());
                }
            }
        }
    }

    @Test
    void aLedgerOfTheFirstReleaseKeepsItsReceiptsSumsAndSpend() throws IOException {
        Path release = Path.of(System.getProperty("turnout.root"), "release", "frozen", "0.1.0");
        now = Instant.parse(Json.MAPPER
                .readTree(release.resolve("ledger.json"))
                .path("time")
                .asString());
        restore(release.resolve("turnout.db"));
        List<String> bodies;
        BigDecimal spent;
        try (Handle old =
                Jdbi.open("jdbc:sqlite:" + Files.copy(release.resolve("turnout.db"), folder.resolve("old.db")))) {
            bodies = old.select("SELECT body FROM receipts").mapTo(String.class).list();
            spent = new BigDecimal(old.select("SELECT spent FROM meters WHERE id NOT LIKE '%credit' LIMIT 1")
                    .mapTo(String.class)
                    .one());
        }

        Ledger ledger = open();

        BigDecimal costs = BigDecimal.ZERO;
        for (String body : bodies) {
            Receipt receipt = ledger.receipts()
                    .find(Json.MAPPER.readTree(body).path("id").asString())
                    .orElseThrow();
            assertThat(receipt.toJson()).isEqualTo(StoredText.unescape(body));
            costs = costs.add(Receipts.isTask(receipt) ? BigDecimal.ZERO : receipt.knownCostUsd());
        }
        Sums total = ledger.totals().byHead(Totals.Scope.ALL).stream()
                .map(Map.Entry::getValue)
                .reduce(Sums.NONE, Sums::plus);
        assertThat(total.usd(Sums.Money.COST)).isPositive().isEqualByComparingTo(costs);
        Key key =
                ledger.keys().inUse().stream().filter(Key::limited).findFirst().orElseThrow();
        KeyStatus after = ledger.accounts()
                .reserve(key, null, Demand.exactly(new BigDecimal("0.01")), false)
                .settle(new BigDecimal("0.01"), true);
        assertThat(after.readings().getFirst().balance().spent())
                .isEqualByComparingTo(spent.add(new BigDecimal("0.01")));
    }
}
