package dev.turnout.ledger.internal;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.UUID;

/** The two stores, each of which can give an empty place to a test. */
public enum TestStore {
    SQLITE,
    POSTGRES;

    /** An empty store, which closing removes. */
    public record Place(String location, Runnable removal) implements AutoCloseable {
        @Override
        public void close() {
            removal.run();
        }
    }

    public Place create(Path folder) {
        if (this == SQLITE) {
            return new Place(folder.resolve("turnout.db").toString(), () -> {});
        }
        String url = System.getenv("TURNOUT_TEST_POSTGRES");
        assumeTrue(url != null && !url.isBlank(), "TURNOUT_TEST_POSTGRES names no database");
        String schema = "test_" + UUID.randomUUID().toString().replace("-", "");
        execute(url, "CREATE SCHEMA " + schema);
        return new Place(
                url + (url.contains("?") ? "&" : "?") + "currentSchema=" + schema,
                () -> execute(url, "DROP SCHEMA " + schema + " CASCADE"));
    }

    private static void execute(String location, String sql) {
        PostgresUrl url = PostgresUrl.parse(location);
        Properties properties = new Properties();
        properties.putAll(url.properties());
        try (Connection connection = DriverManager.getConnection("jdbc:postgresql://" + url.address(), properties);
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }
}
