package dev.turnout.ledger.internal;

import dev.turnout.routing.internal.store.StoreException;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.statement.StatementExceptions;
import org.jspecify.annotations.Nullable;

/** All that differs between SQLite and PostgreSQL. Every failure of the database is a {@link StoreException}. */
interface Database extends AutoCloseable {
    Logger POOL_LOG = Logger.getLogger("com.zaxxer.hikari");
    Pattern POSTGRES_URL = Pattern.compile("(?i)postgres(ql)?://");
    Pattern ANY_URL = Pattern.compile("(?i)jdbc:|postgres(ql)?:|.*://");

    /** Opens a file or a PostgreSQL URL, and brings its schema up to date. */
    static Database open(String location) {
        // The pool would announce itself, and print a stack trace for each broken connection.
        POOL_LOG.setLevel(Level.SEVERE);
        String place = location.strip();
        if (POSTGRES_URL.matcher(place).lookingAt()) {
            try {
                return PostgresDatabase.open(PostgresUrl.parse(place));
            } catch (NoClassDefFoundError e) {
                throw new StoreException(
                        "A PostgreSQL store needs org.postgresql:postgresql and"
                                + " org.flywaydb:flyway-database-postgresql on the class path.",
                        e);
            }
        }
        if (place.isEmpty() || ANY_URL.matcher(place).lookingAt()) {
            throw new StoreException(
                    "The store must be a file's path or postgres://USER:PASSWORD@HOST:PORT/DATABASE.", null);
        }
        return SqliteDatabase.open(place);
    }

    /** Runs queries that change nothing. */
    <T extends @Nullable Object> T read(Function<Handle, T> queries);

    /** The same for a turn's short queries, which use {@link HotStatements} alone. */
    default <T extends @Nullable Object> T lookUp(Function<HotStatements, T> queries) {
        return this.<T>read(handle -> queries.apply(HotStatements.of(handle)));
    }

    /** Runs one transaction, while no other that names one of these locks runs in any process. */
    <T extends @Nullable Object> T write(Collection<String> locks, Function<Handle, T> transaction);

    default <T extends @Nullable Object> T write(String lock, Function<Handle, T> transaction) {
        return write(List.of(lock), transaction);
    }

    /**
     * The same database for the three threads that keep the books, store receipts and watch for revoked keys. They
     * serve every turn, and so must not wait behind the turns' own queries.
     */
    default Database reserved() {
        return this;
    }

    /** Leaves no copy of deleted rows in the files, as far as the database allows that. */
    default void eraseDeleted() {}

    @Override
    void close();

    /** A Jdbi whose errors do not quote bound values, which may be conversation text. */
    static Jdbi jdbi(DataSource source) {
        return Jdbi.create(source)
                .setStatementBuilderFactory(HotStatements::new)
                .configure(
                        StatementExceptions.class,
                        errors -> errors.setMessageRendering(StatementExceptions.MessageRendering.NONE));
    }

    /** The failure of a database that was open, in words fit for a client. */
    static StoreException unavailable(@Nullable Throwable cause) {
        return new StoreException("The store is down, full or too busy. Try again shortly.", cause);
    }

    /** The driver's own words for a failure, without those of the layers above it. For operators only. */
    static String reason(Throwable failure) {
        Throwable chosen = failure;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SQLException) {
                chosen = cause;
            }
        }
        return String.valueOf(chosen.getMessage());
    }

    /** Runs one statement as a transaction of its own, and returns how many rows it changed. */
    default int execute(String sql, List<? extends @Nullable Object> values) {
        return write(List.of(), handle -> HotStatements.of(handle).update(sql, values));
    }

    /** The same for several rows of values in one commit. It gives no counts for an insert. */
    default int[] executeForEach(String sql, List<? extends List<? extends @Nullable Object>> rows) {
        return write(List.of(), handle -> HotStatements.of(handle).executeForEach(sql, rows));
    }
}
