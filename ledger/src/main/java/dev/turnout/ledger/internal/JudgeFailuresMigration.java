package dev.turnout.ledger.internal;

import dev.turnout.routing.Receipt;
import java.util.List;
import org.flywaydb.core.api.MigrationVersion;
import org.flywaydb.core.api.migration.Context;
import org.flywaydb.core.api.migration.JavaMigration;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;

/** Migration 8, which adds the failed judges of stored receipts to the sums. It reads receipts, and so is not in SQL. */
final class JudgeFailuresMigration implements JavaMigration {
    private static final int PAGE = 1000;

    private record Row(long seq, ReceiptSums sums) {}

    @Override
    public MigrationVersion getVersion() {
        return MigrationVersion.fromVersion("8");
    }

    @Override
    public String getDescription() {
        return "count failed judges";
    }

    @Override
    public @Nullable Integer getChecksum() {
        return null;
    }

    @Override
    public boolean canExecuteInTransaction() {
        return true;
    }

    @Override
    public void migrate(Context context) {
        Jdbi.create(context.getConnection())
                .setStatementBuilderFactory(HotStatements::new)
                .useHandle(handle -> {
                    for (List<Row> rows = after(handle, -1);
                            !rows.isEmpty();
                            rows = after(handle, rows.getLast().seq())) {
                        SumChanges changes = new SumChanges();
                        rows.forEach(row -> changes.add(row.sums().onlyJudgeFailure()));
                        changes.write(handle);
                    }
                });
    }

    private static List<Row> after(Handle handle, long seq) {
        return handle.select(
                        "SELECT seq, body, option_name FROM receipts WHERE seq > ? AND option_name IS NOT NULL"
                                + " AND (body LIKE '%judge_failed%' OR body LIKE '%unparseable%') ORDER BY seq LIMIT "
                                + PAGE,
                        seq)
                .map((row, unused) -> new Row(
                        row.getLong(1),
                        new ReceiptSums(
                                Receipt.fromJson(StoredText.unescape(row.getString(2))),
                                StoredText.unescape(row.getString(3)))))
                .list();
    }
}
