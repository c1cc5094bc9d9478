package dev.turnout.ledger.internal;

import dev.turnout.routing.internal.store.StoreException;
import dev.turnout.wire.internal.Json;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.UnaryOperator;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * The keys that were issued into the store. Each process checks secrets against a copy that it keeps fresh, so a call
 * costs no query, and known keys go on working while the store is down.
 */
public final class Keys {
    /** How often a process looks for keys that another has issued, changed or revoked. */
    public static final Duration REFRESH = Duration.ofMillis(250);

    private static final String PREFIX = "tnk_";
    private static final int SECRET_BYTES = 24;
    private static final String LOCK = "keys";

    /** Rows are never deleted, so every change raises this number. */
    private static final String REVISION =
            "SELECT (SELECT count(*) FROM accounts) + count(*) + count(revoked_ms) + coalesce(sum(updates), 0) FROM issued_keys";

    /** A key in the store. */
    public record Issued(Key key, Instant created, @Nullable Instant revoked) {}

    private record Copy(long revision, Map<String, Key> byFingerprint) {}

    private final Database database;
    private final InstantSource clock;
    private final ReentrantLock refreshing = new ReentrantLock();
    private volatile boolean declared;
    private volatile Copy copy = new Copy(0, Map.of());

    Keys(Database database, InstantSource clock) {
        this.database = database;
        this.clock = clock;
    }

    /** What stands in for a secret wherever one is kept. Issued secrets are random, so a quick hash is enough. */
    public static String fingerprint(String secret) {
        return HexFormat.of().formatHex(StoredText.digest(secret));
    }

    /** Whether a secret has the form of those that {@link #create} makes. */
    public static boolean looksIssued(String secret) {
        return secret.startsWith(PREFIX);
    }

    /** Whether this store has ever known a key. It never blocks. */
    public boolean everExisted() {
        return declared || copy.revision() > 0;
    }

    /**
     * The unrevoked key with this secret. It blocks only for an unknown secret that looks like one of ours.
     *
     * @throws StoreException when such a secret cannot be checked
     */
    public Optional<Key> withSecret(String secret) {
        String fingerprint = fingerprint(secret);
        if (!copy.byFingerprint().containsKey(fingerprint) && looksIssued(secret)) {
            refresh();
        }
        return Optional.ofNullable(copy.byFingerprint().get(fingerprint));
    }

    /** The unrevoked keys, by name. It never blocks. */
    public List<Key> inUse() {
        return copy.byFingerprint().values().stream()
                .sorted(Comparator.comparing(Key::name))
                .toList();
    }

    /** Records that keys of these names exist in a routes file. */
    public void declare(Collection<String> names) {
        if (!names.isEmpty()) {
            // First, so that the gateway closes even if the store cannot be told.
            declared = true;
            database.write(
                    LOCK,
                    handle -> names.stream()
                            .mapToInt(name -> openAccount(handle, name))
                            .sum());
            refresh();
        }
    }

    /** Issues a key and returns its secret, which cannot be had again. Empty when a key of its name is in use. */
    public Optional<String> create(Key key) {
        byte[] random = new byte[SECRET_BYTES];
        new SecureRandom().nextBytes(random);
        String secret = PREFIX + HexFormat.of().formatHex(random);
        int created = database.write(LOCK, handle -> {
            openAccount(handle, key.name());
            return handle.execute(
                    "INSERT INTO issued_keys (secret_sha256, name, terms, created_ms) VALUES (?, ?, ?, ?)"
                            + " ON CONFLICT DO NOTHING",
                    fingerprint(secret),
                    key.name(),
                    Json.MAPPER.writeValueAsString(key),
                    clock.millis());
        });
        refreshIfAble();
        return created == 0 ? Optional.empty() : Optional.of(secret);
    }

    /** Changes the terms of the key of this name, and returns them. Empty when no such key is in use. */
    public Optional<Key> update(String name, UnaryOperator<Key> change) {
        String inUse = " WHERE name = ? AND revoked_ms IS NULL";
        Optional<Key> updated = database.write(LOCK, handle -> {
            Optional<Key> changed = handle.select("SELECT terms FROM issued_keys" + inUse, StoredText.id(name))
                    .mapTo(String.class)
                    .findOne()
                    .map(Keys::terms)
                    .map(change);
            changed.ifPresent(key -> handle.execute(
                    "UPDATE issued_keys SET terms = ?, updates = updates + 1" + inUse,
                    Json.MAPPER.writeValueAsString(key),
                    name));
            return changed;
        });
        refreshIfAble();
        return updated;
    }

    /** Revokes a key, and says whether one of this name was in use. */
    public boolean revoke(String name) {
        int revoked = database.write(
                LOCK,
                handle -> handle.execute(
                        "UPDATE issued_keys SET revoked_ms = ? WHERE name = ? AND revoked_ms IS NULL",
                        clock.millis(),
                        StoredText.id(name)));
        refreshIfAble();
        return revoked > 0;
    }

    /** Every issued key, revoked or not, by name and then age. */
    public List<Issued> list() {
        return database.read(handle -> handle.createQuery(
                        "SELECT terms, created_ms, revoked_ms FROM issued_keys ORDER BY name, created_ms")
                .map((row, context) -> new Issued(
                        terms(row.getString(1)),
                        Instant.ofEpochMilli(row.getLong(2)),
                        row.getObject(3) == null ? null : Instant.ofEpochMilli(row.getLong(3))))
                .list());
    }

    void refresh() {
        refresh(database);
    }

    private void refresh(Database source) {
        long revision = source.read(
                handle -> handle.createQuery(REVISION).mapTo(long.class).one());
        refreshing.lock();
        try {
            if (revision > copy.revision()) {
                copy = new Copy(revision, source.read(Keys::unrevoked));
            }
        } finally {
            refreshing.unlock();
        }
    }

    void refreshIfAble() {
        try {
            refresh(database.reserved());
        } catch (StoreException expected) {
            // The copy serves until the store is back, and whatever needs the store reports the outage.
        }
    }

    private static Map<String, Key> unrevoked(Handle handle) {
        return handle.createQuery("SELECT secret_sha256, terms FROM issued_keys WHERE revoked_ms IS NULL")
                .reduceResultSet(new HashMap<String, Key>(), (keys, row, context) -> {
                    keys.put(row.getString(1), terms(row.getString(2)));
                    return keys;
                });
    }

    private static int openAccount(Handle handle, String name) {
        return handle.execute("INSERT INTO accounts (name) VALUES (?) ON CONFLICT DO NOTHING", name);
    }

    private static Key terms(String json) {
        return Json.MAPPER.readValue(json, Key.class);
    }
}
