package dev.turnout.ledger.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.routing.internal.store.StoreException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocationTest {
    @TempDir
    Path folder;

    private static Ledger open(Object location) {
        return Ledger.open(location.toString(), InstantSource.system());
    }

    @Test
    void theFileAndItsLogArePrivateWhateverTheirName() throws IOException {
        Path file = folder.resolve("new home?mode=ro#%41/turnout.db");
        try (Ledger ledger = open(file)) {
            ledger.sessions().putAll(Map.of("k", "v"), Duration.ofHours(1));

            for (Path each : new Path[] {file, Path.of(file + "-wal")}) {
                assertThat(Files.getPosixFilePermissions(each)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
            }
        }
    }

    @Test
    void anotherKindOfFileIsNamedAndLeftAlone() throws IOException {
        String text = "schema_version = 1\n".repeat(50);
        Path file = Files.writeString(folder.resolve("routes.toml"), text);

        assertThatThrownBy(() -> open(file)).hasMessageContainingAll("routes.toml", "not a database");
        assertThatThrownBy(() -> open(folder)).hasMessageContaining("it is a folder");
        assertThat(file).hasContent(text);
    }

    @Test
    void aUrlIsReadAsPsqlReadsIt() {
        PostgresUrl url = PostgresUrl.parse("postgresql://me:a+b%2F@c@db_1:5433,[::1]/turnout?sslmode=require");

        assertThat(url.address()).isEqualTo("db_1:5433,[::1]/turnout");
        assertThat(url.properties()).isEqualTo(Map.of("user", "me", "password", "a+b/@c", "sslmode", "require"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "postgres://me:hunter2@127.0.0.1:PORT/db",
                "POSTGRES://127.0.0.1:PORT/db?password=hunter2",
                "postgres://me:hunter2%@127.0.0.1:PORT/db",
                "postgres://me:hunter2/x@127.0.0.1:PORT/db",
                "postgres://me:hunter2@127.0.0.1:99999/db",
                "postgres:/me:hunter2@127.0.0.1:PORT/db",
                "mysql://me:hunter2@127.0.0.1:PORT/db"
            })
    void aUrlThatFailsNeverShowsItsPassword(String url) throws IOException {
        try (ServerSocket rude = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            Thread.startVirtualThread(() -> {
                try {
                    while (true) {
                        rude.accept().close();
                    }
                } catch (IOException expected) {
                    // The test is over.
                }
            });

            assertThatThrownBy(() -> open(url.replace("PORT", String.valueOf(rude.getLocalPort()))))
                    .isInstanceOf(StoreException.class)
                    .satisfies(e -> assertThat(org.assertj.core.util.Throwables.getStackTrace(e))
                            .doesNotContain("hunter2"));
        }
    }
}
