package dev.turnout.ledger.internal;

import java.math.BigDecimal;

/** Statements whose text depends on their use. Names come from this package, never from outside. */
final class Sql {
    private static final int ROWS_PER_PURGE = 500;

    private Sql() {}

    /** An amount as its column holds it. */
    static String dollars(BigDecimal amount) {
        return amount.stripTrailingZeros().toPlainString();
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
