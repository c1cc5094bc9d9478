package dev.turnout.prefill.internal.encoder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Downloads from a fake hub, which keeps its files on a second server as the real one does. */
class HuggingFaceHubTest {
    private static final String COMMIT = "a".repeat(40);
    private static final String LISTING = """
            {"sha": "%s", "siblings": [{"rfilename": "config.json"}, {"rfilename": "tokenizer.json"},
             {"rfilename": "model.onnx"}, {"rfilename": "pytorch_model.bin"}]}""".formatted(COMMIT);

    private final List<String> hubTokens = new CopyOnWriteArrayList<>();
    private final List<String> downloads = new CopyOnWriteArrayList<>();
    private volatile String listing = LISTING;
    private volatile boolean cutting;
    private HttpServer hub;
    private HttpServer storage;

    @TempDir
    Path cache;

    @BeforeEach
    void start() throws IOException {
        storage = serve(exchange -> {
            String file = exchange.getRequestURI().getPath().substring(1);
            downloads.add(file + " " + exchange.getRequestHeaders().getFirst("Authorization"));
            byte[] bytes = Files.readAllBytes(Models.folder("tiny-bert").resolve(file));
            exchange.sendResponseHeaders(200, bytes.length);
            exchange.getResponseBody().write(bytes, 0, cutting && file.endsWith("onnx") ? 100 : bytes.length);
            exchange.getResponseBody().close();
        });
        hub = serve(this::answer);
    }

    @AfterEach
    void stop() {
        hub.stop(0);
        storage.stop(0);
    }

    private static HttpServer serve(HttpHandler handler) throws IOException {
        HttpServer server =
                HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/", handler);
        server.start();
        return server;
    }

    private static String origin(HttpServer server) {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    private void answer(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        String files = "/acme/tiny/resolve/" + COMMIT;
        hubTokens.add(exchange.getRequestHeaders().getFirst("Authorization"));
        try (exchange) {
            if (path.matches("/api/models/acme/tiny(/revision/" + COMMIT + ")?")) {
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write(listing.getBytes(UTF_8));
            } else if (path.startsWith(files)) {
                exchange.getResponseHeaders().add("Location", origin(storage) + path.substring(files.length()));
                exchange.sendResponseHeaders(302, -1);
            } else {
                exchange.sendResponseHeaders(404, -1);
            }
        }
    }

    private Encoders encoders(Path folder, String offline) {
        return new Encoders(
                folder,
                Map.of("HF_ENDPOINT", origin(hub), "HF_TOKEN", "hf_dummy", "HF_HUB_OFFLINE", offline),
                ProgressListener.SILENT);
    }

    private EncodingSpec.Onnx choose(String id, String offline) {
        return (EncodingSpec.Onnx) encoders(cache, offline)
                .choose(Models.source(id), Encoders.Reading.USUAL)
                .recipe();
    }

    @Test
    void onlyWhatIsNeededIsDownloadedOnceAndTheTokenStaysWithTheHub() {
        EncodingSpec.Onnx recipe = choose("acme/tiny", "");

        assertThat(recipe.revision()).isEqualTo(COMMIT);
        assertThat(choose("acme/tiny", "")).isEqualTo(recipe);
        assertThat(encoders(cache, "1")
                        .reopen(recipe, new Encoders.Source(null, null, null), 128)
                        .recipe())
                .isEqualTo(recipe);
        assertThat(downloads).containsExactly("config.json null", "tokenizer.json null", "model.onnx null");
        assertThat(hubTokens).hasSize(4).containsOnly("Bearer hf_dummy");
    }

    @Test
    void anotherMachineFetchesTheCommitThatWasTrainedWith(@TempDir Path other) {
        EncodingSpec.Onnx recipe = choose("acme/tiny", "");

        encoders(other, "").reopen(recipe, new Encoders.Source(null, null, null), 128);

        assertThat(other.resolve("encoders/acme--tiny/" + COMMIT + "/model.onnx"))
                .exists();
        assertThat(other.resolve("encoders/acme--tiny/main.json")).doesNotExist();
    }

    @Test
    void aCutDownloadIsNotKept() {
        cutting = true;
        assertThatThrownBy(() -> choose("acme/tiny", "")).hasMessageContaining("cannot download the encoder acme/tiny");
        cutting = false;

        assertThat(choose("acme/tiny", "").weights()).isEqualTo("model.onnx");
    }

    @Test
    void aLoginPageIsNotKept() {
        listing = "<html>Sign in</html>";
        assertThatThrownBy(() -> choose("acme/tiny", "")).hasMessageContaining("check HF_ENDPOINT and any proxy");
        listing = LISTING;

        assertThat(choose("acme/tiny", "").revision()).isEqualTo(COMMIT);
    }

    @Test
    void whatCannotBeFetchedSaysWhy() {
        assertThatThrownBy(() -> choose("acme/tiny", "1")).hasMessageContaining("HF_HUB_OFFLINE is set");
        assertThatThrownBy(() -> choose("../no/folder", "")).hasMessageContaining("neither a folder nor");
        assertThat(hubTokens).isEmpty();
        assertThatThrownBy(() -> choose("acme/tony", "")).hasMessageContainingAll("404", "check the name");
    }
}
