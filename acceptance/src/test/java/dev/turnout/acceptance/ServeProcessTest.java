package dev.turnout.acceptance;

import static dev.turnout.wire.Format.OPENAI_CHAT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.turnout.cli.internal.Main;
import dev.turnout.ledger.internal.Ledger;
import dev.turnout.routing.Receipt;
import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.Gate;
import java.io.BufferedReader;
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
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code turnout serve} as a process of its own. */
class ServeProcessTest {
    @TempDir
    Path home;

    @AutoClose
    FakeProvider provider = FakeProvider.start();

    Process process;
    BufferedReader output;

    private void serve(String... flags) throws IOException {
        save(TestGateway.routes(OPENAI_CHAT));
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "serve",
                "--port",
                "0"));
        command.addAll(List.of(flags));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().putAll(Map.of("TURNOUT_HOME", home.toString(), "PROVIDER_KEY", TestGateway.PROVIDER_KEY));
        process = builder.start();
        output = process.inputReader();
    }

    private void save(String routes) throws IOException {
        Files.writeString(home.resolve("routes.toml"), routes.replace("BASE_URL", provider.baseUrl()));
    }

    private String lineWith(String text) throws IOException {
        StringBuilder before = new StringBuilder();
        for (String line = output.readLine(); line != null; line = output.readLine()) {
            if (line.contains(text)) {
                return line;
            }
            before.append(line).append('\n');
        }
        throw new AssertionError("ended without `" + text + "`:\n" + before);
    }

    private URI origin() throws IOException {
        return URI.create(lineWith("Listening on ").substring("Listening on ".length()));
    }

    @AfterEach
    void stop() {
        process.destroyForcibly().onExit().join();
    }

    @Test
    void aStreamSurvivesReloadsAndADrain() throws Exception {
        Gate gate = new Gate();
        provider.always("weak-model", FakeReply.text("one two").stallAfter(1, gate))
                .always("other-model", FaultsTest.FINE);
        serve();
        assertThat(lineWith("  127.0.0.1:" + provider.port())).contains("judge (judge-model, as judge)");
        URI origin = origin();
        try (RawClient stream = new RawClient(origin).post(OPENAI_CHAT, "direct", true);
                TestClient client = new TestClient(origin)) {
            stream.readUntil("one");

            save(TestGateway.routes(OPENAI_CHAT).replace("weak-model", "other-model"));
            lineWith("Reloaded");
            save(TestGateway.routes(OPENAI_CHAT, "max_retrys = 1", ""));
            assertThat(lineWith("Not reloaded")).contains("line 7", "did you mean `max_retries`?");
            Receipt receipt = client.ask(OPENAI_CHAT, "direct", false).receipt();
            assertThat(lineWith(receipt.id())).contains("direct -> weak (other-model)", "$0.000012");

            process.toHandle().destroy();
            lineWith("Stopping");
            gate.open();

            assertThat(stream.readUntil("[DONE]")).contains("two");
            assertThat(process.waitFor()).isZero();
            try (Ledger ledger = Ledger.open(home.resolve("turnout.db").toString(), InstantSource.system())) {
                assertThat(ledger.receipts().find(receipt.id())).isPresent();
            }
        }
    }

    @Test
    void otherMachinesAreNotLetInByAccident() throws Exception {
        serve("--host", "0.0.0.0");

        assertThat(lineWith("0.0.0.0")).contains("--allow-unauthenticated");
        assertThat(process.waitFor()).isEqualTo(1);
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
        process = openssl;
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
                    HttpRequest.newBuilder(origin().resolve("/health")).build(), HttpResponse.BodyHandlers.ofString());

            assertThat(health.sslSession()).isPresent();
            assertThat(health.body()).isEqualTo("{\"status\":\"ok\"}");
        }
    }
}
