package dev.turnout.ledger.internal;

import java.math.BigDecimal;
import java.util.Collection;
import java.util.Collections;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;

/** Statements whose text depends on their use. Names come from this package, never from outside. */
final class Sql {
    private static final int ROWS_PER_PURGE = 500;

    private Sql() {}

    /** An amount as its column holds it. */
    static String dollars(BigDecimal amount) {
        return amount.stripTrailingZeros().toPlainString();
    }

    /** Completes a query that ends in a column's name with {@code IN (values)}. There must be a value. */
    static Query whereIn(Handle handle, String start, Collection<String> values) {
        String marks = String.join(",", Collections.nCopies(values.size(), "?"));
        return handle.select(start + " IN (" + marks + ")", values.toArray());
    }

    /** Deletes the rows whose time is at or before the limit, a few at a time so that no turn waits long. */
    static void purge(Database database, String table, String key, String time, long limit) {
        String old = "SELECT %s FROM %s WHERE %s <= :limit LIMIT %d".formatted(key, table, time, ROWS_PER_PURGE);
        // The time is tested twice because PostgreSQL may see a row renewed between choosing and deleting it.
        String delete = "DELETE FROM %s WHERE %s IN (%s) AND %s <= :limit".formatted(table, key, old, time);
        int deleted;
        do {
            deleted = database.write(
                    "purge",
                    handle -> handle.createUpdate(delete).bind("limit", limit).execute());
        } while (deleted == ROWS_PER_PURGE);
    }
}
