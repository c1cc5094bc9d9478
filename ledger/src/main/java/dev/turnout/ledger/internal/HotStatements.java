package dev.turnout.ledger.internal;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.DefaultStatementBuilder;
import org.jdbi.v3.core.statement.UnableToExecuteStatementException;
import org.jspecify.annotations.Nullable;

/**
 * The statements that every turn runs, prepared once for each handle and bound with plain JDBC. On SQLite, Jdbi's
 * preparing and binding would cost more than the work itself. Their texts are a fixed few, which bounds the cache.
 */
final class HotStatements extends DefaultStatementBuilder {
    private static final int VALUES_PER_QUERY = 256;

    /** Takes in the row at which a result stands. */
    interface RowReader {
        void read(ResultSet row) throws SQLException;
    }

    private final Connection connection;
    private final Map<String, PreparedStatement> prepared = new HashMap<>();

    HotStatements(Connection connection) {
        this.connection = connection;
    }

    static HotStatements of(Handle handle) {
        return (HotStatements) handle.getStatementBuilder();
    }

    void execute(String sql) {
        try {
            bound(sql, List.of()).execute();
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** Returns how many rows it changed. */
    int update(String sql, List<? extends @Nullable Object> values) {
        try {
            return bound(sql, values).executeUpdate();
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    int[] executeForEach(String sql, List<? extends List<? extends @Nullable Object>> rows) {
        try {
            for (List<? extends @Nullable Object> row : rows) {
                bound(sql, row).addBatch();
            }
            return rows.isEmpty() ? new int[0] : statement(sql).executeBatch();
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    void select(String sql, List<String> values, RowReader reader) {
        try (ResultSet rows = bound(sql, values).executeQuery()) {
            while (rows.next()) {
                reader.read(rows);
            }
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** Completes a query that ends in a column's name with {@code IN (values)}. The values must be distinct. */
    void selectIn(String start, Collection<String> values, RowReader reader) {
        forEachList(start, values, (sql, some) -> select(sql, some, reader));
    }

    /** The same for a statement that changes rows. */
    void updateIn(String start, Collection<String> values) {
        forEachList(start, values, this::update);
    }

    private static void forEachList(
            String start, Collection<String> values, BiConsumer<String, List<String>> statement) {
        List<String> all = List.copyOf(values);
        for (int from = 0; from < all.size(); from += VALUES_PER_QUERY) {
            List<String> some = new ArrayList<>(all.subList(from, Math.min(all.size(), from + VALUES_PER_QUERY)));
            // Repeating a value up to a power of two lets a few statements serve every length.
            while (Integer.bitCount(some.size()) > 1) {
                some.add(some.getLast());
            }
            statement.accept(start + " IN (" + String.join(",", Collections.nCopies(some.size(), "?")) + ")", some);
        }
    }

    @Override
    public void close(Connection unused) {
        try {
            for (PreparedStatement statement : prepared.values()) {
                statement.close();
            }
        } catch (SQLException expected) {
            // The connection is broken, and closing it frees the rest.
        }
    }

    private PreparedStatement bound(String sql, List<? extends @Nullable Object> values) throws SQLException {
        PreparedStatement statement = statement(sql);
        for (int i = 0; i < values.size(); i++) {
            statement.setObject(i + 1, values.get(i));
        }
        return statement;
    }

    private PreparedStatement statement(String sql) throws SQLException {
        PreparedStatement statement = prepared.get(sql);
        if (statement == null) {
            statement = connection.prepareStatement(sql);
            prepared.put(sql, statement);
        }
        return statement;
    }

    /** A failed batch's message quotes its values, which may be conversation text; the next one's does not. */
    private static UnableToExecuteStatementException failure(SQLException cause) {
        return new UnableToExecuteStatementException(
                "A statement failed", cause.getNextException() == null ? cause : cause.getNextException(), null);
    }
}
