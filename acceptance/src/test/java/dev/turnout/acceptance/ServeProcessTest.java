package dev.turnout.acceptance;

import static dev.turnout.wire.Format.OPENAI_CHAT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.turnout.gateway.RawClient;
import dev.turnout.gateway.TestClient;
import dev.turnout.gateway.TestGateway;
import dev.turnout.ledger.internal.Ledger;
import dev.turnout.routing.Receipt;
import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.Gate;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code turnout serve} as a process of its own. */
class ServeProcessTest {
    @TempDir
    Path home;

    @AutoClose
    FakeProvider provider = FakeProvider.start();

    @AutoClose
    ServeProcess server;

    private void serve(String... flags) throws IOException {
        save(TestGateway.routes(OPENAI_CHAT));
        server = new ServeProcess(home, List.of(), flags);
    }

    private void save(String routes) throws IOException {
        Files.writeString(home.resolve("routes.toml"), routes.replace("BASE_URL", provider.baseUrl()));
    }

    @Test
    void aStreamSurvivesReloadsAndADrain() throws Exception {
        Gate gate = new Gate();
        provider.always("weak-model", FakeReply.text("one two").stallAfter(1, gate))
                .always("other-model", TestGateway.FINE);
        serve();
        assertThat(server.lineWith("  127.0.0.1:" + provider.port())).contains("judge (judge-model, as judge)");
        URI origin = server.origin();
        try (RawClient stream = new RawClient(origin).post(OPENAI_CHAT, "direct", true);
                TestClient client = new TestClient(origin)) {
            stream.readUntil("one");

            save(TestGateway.routes(OPENAI_CHAT).replace("weak-model", "other-model"));
            server.lineWith("Reloaded");
            assertReloads(client, true, 0);
            save(TestGateway.routes(OPENAI_CHAT, "max_retrys = 1", ""));
            assertThat(server.lineWith("Not reloaded")).contains("line 7", "did you mean `max_retries`?");
            assertReloads(client, false, 1);
            Receipt receipt = client.ask(OPENAI_CHAT, "direct", false).receipt();
            assertThat(server.lineWith(receipt.id())).contains("direct -> weak (other-model)", "$0.000012");

            save(TestGateway.routes(OPENAI_CHAT));
            server.lineWith("Reloaded");
            assertReloads(client, true, 1);

            server.process.toHandle().destroy();
            server.lineWith("Stopping");
            gate.open();

            assertThat(stream.readUntil("[DONE]")).contains("two");
            assertThat(server.process.waitFor()).isZero();
            try (Ledger ledger = Ledger.open(home.resolve("turnout.db").toString(), InstantSource.system())) {
                assertThat(ledger.receipts().find(receipt.id())).isPresent();
            }
        }
    }

    private static void assertReloads(TestClient client, boolean successful, int failures) {
        TestClient.Response health = client.get("/health");
        assertThat(health.status()).isEqualTo(200);
        assertThat(health.json().has("reload_rejected_at")).isEqualTo(!successful);
        assertThat(health.body()).doesNotContain("max_retrys");
        assertThat(client.get("/metrics").body())
                .contains(
                        "turnout_config_last_reload_successful " + (successful ? "1.0" : "0.0"),
                        "turnout_config_reload_failures_total " + failures + ".0");
    }

    @Test
    void otherMachinesAreNotLetInByAccident() throws Exception {
        serve("--host", "0.0.0.0");

        assertThat(server.lineWith("0.0.0.0")).contains("--allow-unauthenticated");
        assertThat(server.process.waitFor()).isEqualTo(1);
    }

    @Test
    void servesHttps() throws Exception {
        Path certificate = home.resolve("cert.pem");
        Path key = home.resolve("key.pem");
        Process openssl = new ProcessBuilder(
                        "sh",
                        "-c",
                        "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem")
                .directory(home.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();

        assumeTrue(openssl.waitFor() == 0, "openssl is not installed");
        serve("--tls-cert", certificate.toString(), "--tls-key", key.toString());
        KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
        trusted.load(null, null);
        trusted.setCertificateEntry(
                "gateway",
                CertificateFactory.getInstance("X.509")
                        .generateCertificate(new ByteArrayInputStream(Files.readAllBytes(certificate))));
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(trusted);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(null, trust.getTrustManagers(), null);

        try (HttpClient client = HttpClient.newBuilder().sslContext(tls).build()) {
            HttpResponse<String> health = client.send(
                    HttpRequest.newBuilder(server.origin().resolve("/health")).build(),
                    HttpResponse.BodyHandlers.ofString());

            assertThat(health.sslSession()).isPresent();
            assertThat(health.body()).isEqualTo("{\"status\":\"ok\"}");
        }
    }

    @Test
    void receiptsThatTheStoreWillNotTakeAtShutdownAreLoadedLater() throws Exception {
        provider.always("weak-model", TestGateway.FINE);
        serve();
        List<String> ids = new ArrayList<>();
        try (TestClient client = new TestClient(server.origin())) {
            // Room for one receipt in a file, and for none in the store.
            Process limit = new ProcessBuilder("prlimit", "--fsize=1500", "--pid", "" + server.process.pid()).start();
            assertThat(limit.waitFor()).isZero();
            for (int i = 0; i < 5; i++) {
                ids.add(client.ask(OPENAI_CHAT, "direct", false).receipt().id());
            }
        }

        server.process.toHandle().destroy();

        assertThat(server.lineWith("did not take")).contains("5 receipts", "5 are in " + home);
        assertThat(server.process.waitFor()).isOne();
        Command export = Command.run(home, Map.of(), "receipts", "--format", "jsonl");
        assertThat(export.out()).contains(ids).hasLineCount(5);
        assertThat(home).isDirectoryNotContaining("glob:**/unstored*");

        Path log = Files.writeString(
                home.resolve("log"), "Stopping\r\n" + export.out().replaceAll("(?m)^", "12:00 "));
        Path other = Files.createDirectory(home.resolve("other"));
        for (int twice = 0; twice < 2; twice++) {
            assertThat(Command.run(other, Map.of(), "receipts", "--import", log.toString())
                            .out())
                    .contains("Stored 5 receipts");
        }
        assertThat(Command.run(other, Map.of(), "receipts", "--format", "jsonl").out())
                .isEqualTo(export.out());
    }

    @Test
    void aWarningThatArisesDuringShutdownIsPrinted() throws Exception {
        Gate gate = new Gate();
        provider.always("weak-model", FakeReply.text("one two").stallAfter(1, gate));
        Path recordings = home.resolve("recordings");
        serve("--record", recordings.toString());
        try (RawClient stream = new RawClient(server.origin()).post(OPENAI_CHAT, "direct", true)) {
            stream.readUntil("one");
            Files.delete(recordings);
            Files.createFile(recordings);

            server.process.toHandle().destroy();
            server.lineWith("Stopping");
            gate.open();

            assertThat(server.lineWith("WARNING")).contains("was not recorded");
        }
    }
}
