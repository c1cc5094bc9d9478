package dev.turnout.ledger.internal;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import com.zaxxer.hikari.HikariDataSource;
import dev.turnout.routing.internal.store.StoreException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;
import org.sqlite.SQLiteJDBCLoader;

/**
 * One file, shared with other processes. SQLite admits one writer and waits for it in native code, which would pin a
 * virtual thread's carrier; so this process's writers queue in Java, for a single connection.
 */
final class SqliteDatabase implements Database {
    private static final System.Logger LOG = System.getLogger(SqliteDatabase.class.getName());
    private static final int CHECKPOINT_WAIT_MS = 200;
    private static final int WAIT_MS = 5_000;
    private static final int READERS = 8;
    private static final long MAX_IDLE_LOG_BYTES = 64L << 20;

    private final Jdbi jdbi;
    private final HikariDataSource pool = new HikariDataSource();
    private final Jdbi readers = Database.jdbi(pool);
    private final Semaphore writing = new Semaphore(1, true);

    /** Ordinary writers wait here, so that at most one of them is ahead of a {@link #reserved} one. */
    private final Semaphore line = new Semaphore(1, true);

    /** It stays open, so that its statements are prepared once. Only the holder of {@link #writing} uses it. */
    private @Nullable Handle writer;

    private volatile boolean closed;

    private SqliteDatabase(Jdbi jdbi, DataSource source) {
        this.jdbi = jdbi;
        pool.setDataSource(source);
        pool.setPoolName("sqlite-readers");
        pool.setMaximumPoolSize(READERS);
        pool.setMinimumIdle(0);
        pool.setConnectionTimeout(WAIT_MS);
    }

    // Synchronized because a file lock belongs to the whole process and cannot be waited for within it.
    static synchronized SqliteDatabase open(String location) {
        Thread.ofPlatform().daemon().start(SqliteDatabase::unpackLibrary);
        try {
            Path file = Path.of(location).toAbsolutePath();
            createPrivately(file);
            SQLiteDataSource source = new SQLiteDataSource(settings());
            source.setUrl("jdbc:sqlite:" + file.toUri());
            Jdbi jdbi = Database.jdbi(source);
            // Neither Flyway nor the change of journal mode waits for another process that is creating the file.
            try (FileChannel turn =
                    FileChannel.open(Path.of(file + "-lock"), Set.of(CREATE, WRITE), only(file, "rw-------"))) {
                turn.lock();
                Schema.SQLITE.bringUpToDate(jdbi, source);
                eraseOldFreePages(jdbi);
            }
            return new SqliteDatabase(jdbi, source);
        } catch (IOException | InvalidPathException e) {
            throw new StoreException("Cannot open the store " + location + ": " + e, e);
        } catch (JdbiException | StoreException e) {
            throw new StoreException("Cannot open the store " + location + ": " + Database.reason(e), e);
        }
    }

    /** A file that was written without {@code secure_delete} holds deleted text until it is rewritten, once. */
    private static void eraseOldFreePages(Jdbi jdbi) {
        try (Handle handle = jdbi.open()) {
            if (pragma(handle, "user_version") == 0) {
                HotStatements.of(handle).execute("VACUUM");
                handle.execute("PRAGMA user_version = 1");
            }
        } catch (JdbiException e) {
            LOG.log(
                    System.Logger.Level.WARNING,
                    "Deleted text stays in the store until a later start: " + Database.reason(e));
        }
    }

    /** Unpacking the native library takes about as long as loading Jdbi, so the two run side by side. */
    private static void unpackLibrary() {
        try {
            SQLiteJDBCLoader.initialize();
        } catch (Exception expected) {
            // The first connection tries again, and reports the cause.
        }
    }

    private static SQLiteConfig settings() {
        SQLiteConfig settings = new SQLiteConfig();
        settings.setBusyTimeout(WAIT_MS);
        settings.setJournalMode(SQLiteConfig.JournalMode.WAL);
        // A commit survives the death of the process without waiting for the disk.
        settings.setSynchronous(SQLiteConfig.SynchronousMode.NORMAL);
        settings.setJournalSizeLimit((int) MAX_IDLE_LOG_BYTES);
        settings.setGetGeneratedKeys(false);
        settings.setPragma(SQLiteConfig.Pragma.SECURE_DELETE, "true");
        return settings;
    }

    /** SQLite gives its log and shared memory the permissions of the file. */
    private static void createPrivately(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw new StoreException("it is a folder. Name a file, such as " + file.resolve("turnout.db"), null);
        }
        Path folder = file.getParent();
        if (folder != null && !Files.isDirectory(folder)) {
            Files.createDirectories(folder, only(file, "rwx------"));
        }
        try {
            Files.createFile(file, only(file, "rw-------"));
        } catch (FileAlreadyExistsException expected) {
            // Its owner has chosen its permissions.
        }
    }

    private static FileAttribute<?>[] only(Path file, String permissions) {
        return file.getFileSystem().supportedFileAttributeViews().contains("posix")
                ? new FileAttribute<?>[] {
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions))
                }
                : new FileAttribute<?>[0];
    }

    @Override
    public <T extends @Nullable Object> T read(Function<Handle, T> queries) {
        try (Handle handle = readers.open()) {
            return queries.apply(handle);
        } catch (JdbiException e) {
            throw Database.unavailable(e);
        }
    }

    /** The writer's connection has its statements prepared and its pages cached, so it is used while it is free. */
    @Override
    public <T extends @Nullable Object> T lookUp(Function<HotStatements, T> queries) {
        return !closed && writing.tryAcquire()
                ? this.<T>runAndRelease(handle -> queries.apply(HotStatements.of(handle)))
                : Database.super.<T>lookUp(queries);
    }

    @Override
    public int execute(String sql, List<? extends @Nullable Object> values) {
        awaitTurn(line);
        try {
            return onWriter(handle -> HotStatements.of(handle).update(sql, values));
        } finally {
            line.release();
        }
    }

    @Override
    public <T extends @Nullable Object> T write(Collection<String> locks, Function<Handle, T> transaction) {
        awaitTurn(line);
        try {
            return commit(transaction);
        } finally {
            line.release();
        }
    }

    /** The log keeps earlier versions of pages. If a long read is in the way, the next sweep empties it. */
    @Override
    public void eraseDeleted() {
        onWriter(handle -> {
            pragma(handle, "busy_timeout = " + CHECKPOINT_WAIT_MS);
            pragma(handle, "wal_checkpoint(TRUNCATE)");
            return pragma(handle, "busy_timeout = " + WAIT_MS);
        });
    }

    private static int pragma(Handle handle, String statement) {
        return handle.select("PRAGMA " + statement).mapTo(int.class).one();
    }

    @Override
    public Database reserved() {
        return new Database() {
            @Override
            public <T extends @Nullable Object> T read(Function<Handle, T> queries) {
                return SqliteDatabase.this.read(queries);
            }

            @Override
            public <T extends @Nullable Object> T write(Collection<String> locks, Function<Handle, T> transaction) {
                return commit(transaction);
            }

            @Override
            public void close() {
                SqliteDatabase.this.close();
            }
        };
    }

    private <T extends @Nullable Object> T commit(Function<Handle, T> transaction) {
        // The driver's own transactions begin the next as they commit, which would take the file's lock again.
        return onWriter(handle -> {
            HotStatements.of(handle).execute("BEGIN IMMEDIATE");
            T result = transaction.apply(handle);
            HotStatements.of(handle).execute("COMMIT");
            return result;
        });
    }

    @Override
    public void close() {
        closed = true;
        pool.close();
        writing.acquireUninterruptibly();
        closeWriter();
        writing.release();
    }

    private void awaitTurn(Semaphore turns) {
        try {
            if (closed || !turns.tryAcquire(WAIT_MS, TimeUnit.MILLISECONDS)) {
                throw Database.unavailable(null);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Database.unavailable(e);
        }
    }

    private <T extends @Nullable Object> T onWriter(Function<Handle, T> work) {
        awaitTurn(writing);
        return runAndRelease(work);
    }

    /** A connection whose work failed is closed, which also rolls it back. */
    private <T extends @Nullable Object> T runAndRelease(Function<Handle, T> work) {
        try {
            writer = writer == null ? jdbi.open() : writer;
            return work.apply(writer);
        } catch (RuntimeException | Error e) {
            closeWriter();
            if (e instanceof JdbiException) {
                throw Database.unavailable(e);
            }
            throw e;
        } finally {
            writing.release();
        }
    }

    private void closeWriter() {
        Handle open = writer;
        writer = null;
        if (open != null) {
            open.close();
        }
    }
}
