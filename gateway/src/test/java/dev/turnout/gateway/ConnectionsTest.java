package dev.turnout.gateway;

import static dev.turnout.wire.Format.OPENAI_CHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.gateway.internal.ServerOptions;
import dev.turnout.gateway.internal.turn.ClientTimeouts;
import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.Gate;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConnectionsTest {
    @TempDir
    Path folder;

    @Test
    void aConnectionWithoutARunningRequestIsClosedAndOneWithOneIsNot() throws Exception {
        Gate gate = new Gate();
        Duration minute = Duration.ofMinutes(1);
        ServerOptions options = ServerOptions.local(new ClientTimeouts(minute, minute, minute, Duration.ofMillis(600)));
        FakeProvider provider = FakeProvider.start().always("weak-model", TestGateway.FINE.stall(gate));
        try (TestGateway gateway =
                        new TestGateway(folder, provider, TestGateway.routes(OPENAI_CHAT), Map.of(), options);
                RawClient waiting = new RawClient(gateway.origin).post(OPENAI_CHAT, "direct", false);
                RawClient silent = new RawClient(gateway.origin);
                RawClient unfinished = new RawClient(gateway.origin).write("GET /health HTTP/1.1\r\nHost: loc")) {
            assertThat(silent.readToEnd()).isEmpty();
            assertThat(unfinished.readToEnd()).isEmpty();
            gate.open();

            assertThat(waiting.readToEnd()).startsWith("HTTP/1.1 200");
        }
    }
}
