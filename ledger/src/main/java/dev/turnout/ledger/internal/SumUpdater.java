package dev.turnout.ledger.internal;

import dev.turnout.routing.Receipt;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/** Keeps the sums equal to the receipts as those are stored, replaced and deleted. It runs under the receipts' lock. */
final class SumUpdater {
    /** A task's receipt, which names the option, is written after its turns'. Until then they are summed here. */
    private static final String UNFINISHED = "(task not ended)";

    private static final String STORED = "SELECT body, option_name FROM receipts WHERE ";
    private static final int ROWS_PER_DELETE = 200;

    private SumUpdater() {}

    /** Sums receipts that are about to be stored, and returns the {@code option_name} of each. */
    static List<String> put(Handle handle, List<Receipt> receipts) {
        SumChanges changes = new SumChanges();
        Set<String> ids =
                receipts.stream().map(receipt -> StoredText.id(receipt.id())).collect(Collectors.toSet());
        HotStatements.of(handle).selectIn(STORED + "id", ids, row -> {
            ReceiptSums replaced = posting(row.getString(1), row.getString(2));
            if (replaced != null) {
                changes.subtract(replaced);
            }
        });
        Map<String, String> optionOfTask = storedOptions(handle, receipts);
        for (Receipt receipt : receipts) {
            if (ReceiptSums.isTask(receipt)) {
                String option = option(receipt);
                optionOfTask.put(StoredText.id(receipt.id()), option);
                adoptTurns(handle, StoredText.id(receipt.id()), option, ids, changes);
            }
        }
        List<String> options = new ArrayList<>();
        for (Receipt receipt : receipts) {
            String task = StoredText.idOrNull(ReceiptSums.isTask(receipt) ? receipt.id() : receipt.parentId());
            String rung = receipt.task() == null ? null : receipt.task().option();
            String option = rung != null ? rung : task == null ? "" : optionOfTask.getOrDefault(task, UNFINISHED);
            changes.add(new ReceiptSums(receipt, option));
            options.add(StoredText.escape(option));
        }
        changes.write(handle);
        return options;
    }

    /** Deletes a few receipts from before a time, so that no turn waits long. Returns whether more may be left. */
    static boolean deleteSome(Handle handle, Instant before) {
        String oldest = "time_ms < ? ORDER BY time_ms, id LIMIT " + ROWS_PER_DELETE;
        SumChanges changes = new SumChanges();
        stored(handle.select(STORED + oldest, before.toEpochMilli())).forEach(changes::subtract);
        changes.write(handle);
        int deleted = handle.execute(
                "DELETE FROM receipts WHERE seq IN (SELECT seq FROM receipts WHERE " + oldest + ")",
                before.toEpochMilli());
        if (deleted < ROWS_PER_DELETE) {
            handle.execute(
                    "DELETE FROM heads WHERE id NOT IN (SELECT head FROM period_sums WHERE length_ms = ?)",
                    SumPeriod.SIXTEEN_DAYS.millis);
        }
        return deleted == ROWS_PER_DELETE;
    }

    private static String option(Receipt task) {
        return task.label() == null ? "(no option)" : SumKey.option(task.label(), task.backend());
    }

    private static Map<String, String> storedOptions(Handle handle, List<Receipt> receipts) {
        Set<String> parents = receipts.stream()
                .map(Receipt::parentId)
                .filter(Objects::nonNull)
                .map(StoredText::id)
                .collect(Collectors.toSet());
        Map<String, String> options = new HashMap<>();
        HotStatements.of(handle)
                .selectIn(
                        "SELECT id, option_name FROM receipts WHERE option_name <> '' AND id",
                        parents,
                        row -> options.put(row.getString(1), StoredText.unescape(row.getString(2))));
        return options;
    }

    private static void adoptTurns(
            Handle handle, String task, String option, Set<String> replaced, SumChanges changes) {
        String waiting = "parent_id = ? AND option_name = ?";
        for (ReceiptSums turn : stored(handle.select(STORED + waiting, task, UNFINISHED))) {
            if (!replaced.contains(StoredText.id(turn.receipt.id()))) {
                changes.subtract(turn);
                changes.add(new ReceiptSums(turn.receipt, option));
            }
        }
        handle.execute(
                "UPDATE receipts SET option_name = ? WHERE " + waiting, StoredText.escape(option), task, UNFINISHED);
    }

    private static List<ReceiptSums> stored(Query query) {
        return query.map((row, context) -> posting(row.getString(1), row.getString(2))).list().stream()
                .filter(Objects::nonNull)
                .toList();
    }

    private static @Nullable ReceiptSums posting(String body, @Nullable String option) {
        return option == null
                ? null
                : new ReceiptSums(Receipt.fromJson(StoredText.unescape(body)), StoredText.unescape(option));
    }
}
