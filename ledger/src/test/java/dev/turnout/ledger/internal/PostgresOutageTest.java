package dev.turnout.ledger.internal;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.routing.internal.store.StoreException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real server, behind a relay that the test cuts. */
class PostgresOutageTest {
    private final Queue<Socket> sockets = new ConcurrentLinkedQueue<>();
    private boolean cut;

    @Test
    void onceAnOutageIsSeenNoCallerWaitsForTheServerAndItsReturnIsNoticed(@TempDir Path folder) throws Exception {
        try (TestStore.Place place = TestStore.POSTGRES.create(folder);
                ServerSocket relay = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            String address = PostgresUrl.parse(place.location()).address();
            URI server = URI.create("postgres://" + address);
            Thread.startVirtualThread(() -> relay(relay, server));
            String relayed = "127.0.0.1:" + relay.getLocalPort() + server.getRawPath();
            try (Database database = Database.open(place.location().replace(address, relayed))) {
                setCut(true);
                assertThatThrownBy(() -> ask(database)).isInstanceOf(StoreException.class);

                // A failure without a cause never went near the network.
                assertThatThrownBy(() -> ask(database))
                        .isInstanceOf(StoreException.class)
                        .hasNoCause();
                assertThatThrownBy(() -> ask(database.reserved()))
                        .isInstanceOf(StoreException.class)
                        .hasNoCause();

                setCut(false);
                // The test's time limit fails it if the return goes unnoticed.
                while (!answers(database) || !answers(database.reserved())) {
                    Thread.sleep(10);
                }
            }
        }
    }

    private static int ask(Database database) {
        return database.read(
                handle -> handle.select("SELECT 1").mapTo(int.class).one());
    }

    private static boolean answers(Database database) {
        try {
            return ask(database) == 1;
        } catch (StoreException e) {
            return false;
        }
    }

    private synchronized void setCut(boolean cut) throws IOException {
        this.cut = cut;
        for (Socket socket = sockets.poll(); socket != null; socket = sockets.poll()) {
            socket.close();
        }
    }

    private void relay(ServerSocket relay, URI server) {
        try {
            while (true) {
                join(relay.accept(), server);
            }
        } catch (IOException expected) {
            // The test has closed the relay.
        }
    }

    private synchronized void join(Socket client, URI server) throws IOException {
        if (cut) {
            client.close();
            return;
        }
        Socket upstream = new Socket(server.getHost(), server.getPort() < 0 ? 5432 : server.getPort());
        sockets.add(client);
        Thread.startVirtualThread(() -> copy(client, upstream));
        Thread.startVirtualThread(() -> copy(upstream, client));
    }

    private static void copy(Socket from, Socket to) {
        try (from;
                to) {
            from.getInputStream().transferTo(to.getOutputStream());
        } catch (IOException expected) {
            // One side was cut.
        }
    }
}
