package dev.turnout.ledger.internal;

import dev.turnout.routing.internal.store.StoreException;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/** The tables' version. Both databases run the same migrations, with the few words that differ filled in. */
enum Schema {
    SQLITE("INTEGER", "TEXT", "WITHOUT ROWID", "SELECT count(*) FROM sqlite_master WHERE name = 'turnout_schema'"),
    POSTGRES("BIGINT", "TEXT COLLATE \"C\"", "", "SELECT count(to_regclass('turnout_schema'))");

    /** The number of the last migration. */
    static final int VERSION = 8;

    private final String rowNumber;
    private final String exactText;
    private final String clustered;
    private final String countHistoryTables;

    Schema(String rowNumber, String exactText, String clustered, String countHistoryTables) {
        this.rowNumber = rowNumber;
        this.exactText = exactText;
        this.clustered = clustered;
        this.countHistoryTables = countHistoryTables;
    }

    void bringUpToDate(Jdbi jdbi, DataSource source) {
        int found = jdbi.withHandle(this::version);
        if (found > VERSION) {
            throw new StoreException(
                    "a newer release of Turnout wrote it (schema " + found + "; this release knows " + VERSION
                            + "). Upgrade Turnout, or name another store.",
                    null);
        }
        if (found < VERSION) {
            migrate(source, VERSION);
        }
    }

    void migrate(DataSource source, int version) {
        Migration.run(
                source, version, Map.of("row_number", rowNumber, "exact_text", exactText, "clustered", clustered));
    }

    private int version(Handle handle) {
        if (handle.createQuery(countHistoryTables).mapTo(int.class).one() == 0) {
            return 0;
        }
        return handle.createQuery("SELECT coalesce(max(CAST(version AS INTEGER)), 0) FROM turnout_schema WHERE success")
                .mapTo(int.class)
                .one();
    }

    /** A class of its own, so that Flyway, which is slow to load, loads only when it has work. */
    private static final class Migration {
        private static final Logger FLYWAY_LOG = Logger.getLogger("org.flywaydb");

        static void run(DataSource source, int version, Map<String, String> types) {
            FLYWAY_LOG.setLevel(Level.SEVERE);
            try {
                Flyway.configure(Schema.class.getClassLoader())
                        .loggers("slf4j")
                        .dataSource(source)
                        .table("turnout_schema")
                        .locations("classpath:dev/turnout/ledger/schema")
                        .javaMigrations(new JudgeFailuresMigration())
                        .failOnMissingLocations(true)
                        .placeholders(types)
                        .target(String.valueOf(version))
                        .load()
                        .migrate();
            } catch (FlywayException e) {
                throw new StoreException(
                        "its tables could not be created or upgraded. Turnout needs a database or schema of its own. "
                                + Database.reason(e),
                        null);
            }
        }
    }
}
