package dev.turnout.ledger.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.routing.internal.store.StoreException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SchemaTest extends OnBothStores {
    @Test
    void processesThatStartTogetherRunEachMigrationOnce() throws Exception {
        inParallel(3, i -> open());

        List<Integer> versions = database()
                .read(handle -> handle.createQuery("SELECT CAST(version AS INTEGER) FROM turnout_schema ORDER BY 1")
                        .mapTo(int.class)
                        .list());
        assertThat(versions)
                .isEqualTo(IntStream.rangeClosed(1, Schema.VERSION).boxed().toList());
    }

    @Test
    void aStoreFromANewerReleaseIsRefused() {
        database()
                .write(
                        "test",
                        handle -> handle.execute("UPDATE turnout_schema SET version = '99' WHERE version = '1'"));

        assertThatThrownBy(this::open)
                .isInstanceOf(StoreException.class)
                .hasMessageContainingAll("newer release", "schema 99", "Upgrade");
    }
}
