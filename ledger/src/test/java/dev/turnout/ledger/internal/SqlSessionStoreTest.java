package dev.turnout.ledger.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.routing.internal.store.SessionStore;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SqlSessionStoreTest extends OnBothStores {
    private static final Duration HOUR = Duration.ofHours(1);

    @Test
    void anyTextOfAnyLengthIsAKeyOrAValue() {
        String noise = new Random(1)
                .ints(5_000, 0, 0x11_0000)
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
        Map<String, String> entries = new HashMap<>();
        for (String text :
                List.of("", "\0", "\1" + "000000", "\ud800", "\udc00", "?", "😀", "';--", noise, noise + 1)) {
            entries.put(text, text);
        }
        entries.put("large", noise.repeat(300));
        IntStream.range(0, 1_200).forEach(i -> entries.put("many" + i, "v" + i));

        open().sessions().putAll(entries, HOUR);

        assertThat(open().sessions().getAll(entries.keySet()).equals(entries)).isTrue();
    }

    @Test
    void entriesExpireUnlessRenewedAndAreDeletedUnread() {
        Ledger ledger = open();
        SessionStore sessions = ledger.sessions();
        sessions.putAll(Map.of("left", "1", "renewed", "2", "unread", "3"), HOUR);
        pass(HOUR.minusMillis(1));
        sessions.update("renewed", HOUR, old -> old);
        pass(Duration.ofMillis(1));

        assertThat(sessions.getAll(List.of("left", "renewed"))).isEqualTo(Map.of("renewed", "2"));
        assertThat(sessions.update("left", HOUR, old -> old)).isNull();
        ledger.sweep();
        List<String> rows = database()
                .read(handle -> handle.createQuery("SELECT id FROM session_entries")
                        .mapTo(String.class)
                        .list());
        assertThat(rows).containsExactly("renewed");
    }

    @Test
    void updatesFromTwoProcessesAreAtomic() throws Exception {
        List<SessionStore> stores = List.of(open().sessions(), open().sessions());

        inParallel(100, i -> stores.get(i % 2).update("n", HOUR, old -> old == null ? "x" : old + "x"));

        assertThat(stores.getFirst().get("n")).hasSize(100);
    }

    @Test
    void updatesThatShareCommitsEachCountOnce() throws Exception {
        List<SessionStore> stores = List.of(open().sessions(), open().sessions());
        List<String> keys = IntStream.range(0, 40).mapToObj(i -> "k" + i).toList();
        keys.forEach(key -> stores.getFirst().putAll(Map.of(key, key), HOUR));

        inParallel(400, i -> stores.get(i / 40 % 2).update(keys.get(i % 40), HOUR, old -> old + "x"));

        assertThat(stores.getLast().getAll(keys))
                .hasSize(40)
                .allSatisfy((key, value) -> assertThat(value).isEqualTo(key + "x".repeat(10)));
    }

    @Test
    void aChangeThatThrowsLeavesTheValueAndTheLock() {
        SessionStore sessions = open().sessions();
        sessions.putAll(Map.of("k", "before"), HOUR);

        assertThatThrownBy(() -> sessions.update("k", HOUR, old -> {
                    throw new IllegalStateException("mine");
                }))
                .hasMessage("mine");

        assertThat(open().sessions().update("k", HOUR, old -> old + "!")).isEqualTo("before!");
        assertThat(sessions.update("k", HOUR, old -> null)).isNull();
        assertThat(sessions.get("k")).isNull();
    }

    @Test
    void aPrefixIsPlainText() {
        SessionStore sessions = open().sessions();
        String lengthy = "x".repeat(500);
        List<String> kept = List.of("ab/1", "A%/1", "a%", "a%0", lengthy + "b1");
        List<String> removed = List.of("a%/", "a%/1", "a%/\0", "a%/" + StoredText.HIGHEST + "z", "a%/" + lengthy);
        kept.forEach(key -> sessions.putAll(Map.of(key, "v"), HOUR));
        removed.forEach(key -> sessions.putAll(Map.of(key, "v"), HOUR));
        sessions.putAll(Map.of(lengthy + "a1", "v"), HOUR);
        sessions.putAll(Map.of("a%/expired", "v"), Duration.ZERO);

        assertThat(sessions.removeByPrefix("a%/")).isEqualTo(removed.size());
        assertThat(sessions.removeByPrefix(lengthy + "a")).isEqualTo(1);

        assertThat(sessions.getAll(removed)).isEmpty();
        assertThat(sessions.getAll(kept)).containsOnlyKeys(kept);
    }

    @Test
    void removingByPrefixSearchesTheKeysIndex() {
        SessionStore sessions = open().sessions();
        Map<String, String> entries = new HashMap<>();
        IntStream.range(0, 2_000).forEach(i -> entries.put("k" + i, "v"));
        sessions.putAll(entries, HOUR);
        String explain = store == TestStore.SQLITE ? "EXPLAIN QUERY PLAN " : "EXPLAIN ";

        List<String> plan = database()
                .read(handle -> handle.createQuery(explain + SqlSessionStore.REMOVE_BY_PREFIX)
                        .bindMap(Map.of("head", "k77", "beyond", "k78", "prefix", "k77", "now", 0L))
                        .map((row, context) -> row.getString(row.getMetaData().getColumnCount()))
                        .list());

        assertThat(plan.toString()).containsAnyOf("(id>? AND id<?)", "session_entries_pkey");
    }

    @Test
    void overItsBudgetItForgetsWhatWasWrittenLongestAgo() {
        SqlSessionStore sessions = new SqlSessionStore(database(), clock, 10_000);
        sessions.putAll(Map.of("old", "x".repeat(6_000)), Duration.ofDays(30));
        pass(Duration.ofSeconds(1));
        sessions.putAll(Map.of("new", "x".repeat(6_000)), HOUR);
        assertThat(sessions.needsSweep()).isTrue();

        sessions.sweep();

        assertThat(sessions.getAll(List.of("old", "new"))).containsOnlyKeys("new");
        assertThat(sessions.needsSweep()).isFalse();
    }
}
