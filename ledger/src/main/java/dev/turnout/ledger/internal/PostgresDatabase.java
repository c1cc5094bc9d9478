package dev.turnout.ledger.internal;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.turnout.routing.internal.store.StoreException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;

/** A database that replicas share. While it is down every caller fails at once, and one thread waits for its return. */
final class PostgresDatabase implements Database {

    static final int CONNECTIONS = 10;
    private static final int RESERVED_CONNECTIONS = 3;
    private static final int WAIT_MS = 3_000;

    private static final Map<String, String> DEFAULTS = Map.of(
            "ApplicationName", "turnout",
            "connectTimeout", "3",
            "socketTimeout", "30",
            "tcpKeepAlive", "true",
            "reWriteBatchedInserts", "true",
            // The detail quotes rows, which may be conversation text.
            "logServerErrorDetail", "false");

    /** A replica that freezes in a transaction must not hold the others up for long. */
    private static final String LIMITS = "SET lock_timeout = '5s'; SET idle_in_transaction_session_timeout = '10s'";

    /**
     * Reservations have few live rows and many dead ones. A plan made just after a vacuum would scan the table, and be kept
     * while it grows a thousandfold. A scan that cannot be avoided then looks so dear that it would be compiled.
     */
    private static final String PLANS = "SET enable_seqscan = off; SET jit = off";

    private final HikariDataSource pool;
    private final Jdbi jdbi;
    private final AtomicBoolean down;
    private final @Nullable PostgresDatabase reserved;

    private PostgresDatabase(HikariDataSource pool, AtomicBoolean down, @Nullable PostgresDatabase reserved) {
        this.pool = pool;
        this.jdbi = Database.jdbi(pool);
        this.down = down;
        this.reserved = reserved;
    }

    static Database open(PostgresUrl url) {

        PostgresDatabase database = null;
        try {
            HikariDataSource shared = new HikariDataSource(settings(url, CONNECTIONS));
            HikariConfig onDemand = settings(url, RESERVED_CONNECTIONS);
            onDemand.setInitializationFailTimeout(-1);
            AtomicBoolean down = new AtomicBoolean();
            database = new PostgresDatabase(
                    shared, down, new PostgresDatabase(new HikariDataSource(onDemand), down, null));
            Schema.POSTGRES.bringUpToDate(database.jdbi, database.pool);
            return database;
        } catch (RuntimeException e) {
            if (database != null) {
                database.close();
            }
            throw new StoreException("Cannot open the store " + url + ": " + Database.reason(e), e);
        }
    }

    private static HikariConfig settings(PostgresUrl url, int connections) {
        HikariConfig settings = new HikariConfig();
        settings.setPoolName("turnout");
        settings.setDriverClassName("org.postgresql.Driver");
        settings.setJdbcUrl("jdbc:postgresql://" + url.address());
        DEFAULTS.forEach(settings::addDataSourceProperty);
        url.properties().forEach(settings::addDataSourceProperty);
        settings.setConnectionInitSql(LIMITS + "; " + PLANS);
        // What is read after taking a lock must include the last holder's commit, whatever the server's default.
        settings.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
        settings.setMaximumPoolSize(connections);
        settings.setMinimumIdle(1);
        settings.setConnectionTimeout(WAIT_MS);
        settings.setValidationTimeout(WAIT_MS / 3);
        return settings;
    }

    @Override
    public Database reserved() {
        return reserved == null ? this : reserved;
    }

    @Override
    public <T extends @Nullable Object> T read(Function<Handle, T> queries) {
        if (down.get()) {
            throw Database.unavailable(null);
        }
        try (Handle handle = jdbi.open()) {
            return queries.apply(handle);
        } catch (JdbiException e) {
            if (unreachable(e) && down.compareAndSet(false, true)) {
                Thread.startVirtualThread(this::awaitReturn);
            }
            throw Database.unavailable(e);
        }
    }

    /** The connection commits by itself, which saves the round trips of a transaction. */
    @Override
    public int execute(String sql, List<? extends @Nullable Object> values) {
        return read(handle -> HotStatements.of(handle).update(sql, values));
    }

    @Override
    public int[] executeForEach(String sql, List<? extends List<? extends @Nullable Object>> rows) {
        return read(handle -> HotStatements.of(handle).executeForEach(sql, rows));
    }

    private void awaitReturn() {
        pool.getHikariPoolMXBean().softEvictConnections();
        while (!pool.isClosed()) {
            try {
                pool.getConnection().close();
                down.set(false);
                return;
            } catch (SQLException stillDown) {
                // The pool has waited before giving up, so this does not spin.
            }
        }
    }

    @Override
    public <T extends @Nullable Object> T write(Collection<String> locks, Function<Handle, T> transaction) {
        // Taken in one order, so that two transactions cannot wait for each other.
        long[] numbers = locks.stream()
                .mapToLong(name -> ByteBuffer.wrap(StoredText.digest(name)).getLong())
                .sorted()
                .toArray();
        return this.<T>read(connection -> connection.<T, RuntimeException>inTransaction(handle -> {
            handle.createQuery("SELECT count(pg_advisory_xact_lock(n)) FROM unnest(:numbers) AS n")
                    .bind("numbers", (position, statement, context) -> statement.setObject(position, numbers))
                    .mapTo(long.class)
                    .one();
            return transaction.apply(handle);
        }));
    }

    /** Class 08 is a failed connection, and 57P a server that is stopping or starting. */
    private static boolean unreachable(Throwable failure) {
        // An interrupt closes a virtual thread's socket, which says nothing of the server.
        if (Thread.currentThread().isInterrupted()) {
            return false;
        }
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SQLException e
                    && String.valueOf(e.getSQLState()).matches("08...|57P..")) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void close() {
        pool.close();
        if (reserved != null) {
            reserved.close();
        }
    }
}
