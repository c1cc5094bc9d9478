package dev.turnout.bench.gateway;

import dev.turnout.testkit.FakeProvider;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A gateway under test. Each offers the models {@code passthrough}, {@code translated} and {@code routed} if it can. */
enum Peer {
    NGINX("nginx"),
    TURNOUT("Turnout"),
    SWITCHYARD("Switchyard"),
    LITELLM("LiteLLM");

    /** The checkout, which {@code bench/run} names. */
    static final Path ROOT = Path.of(System.getProperty("turnout.root", "."));

    private static final Path INSTALLS = Path.of(Objects.requireNonNullElse(System.getenv("TURNOUT_PEERS"), "."));
    private static final Map<String, String> QUIET = Map.of(
            "PROVIDER_KEY", "dummy-key",
            "RUST_LOG", "warn",
            "OTEL_SDK_DISABLED", "true",
            "LITELLM_MASTER_KEY", Load.KEY,
            "LITELLM_LOG", "ERROR",
            "LITELLM_LOCAL_MODEL_COST_MAP", "True",
            "LITELLM_TELEMETRY", "False");

    final String title;

    Peer(String title) {
        this.title = title;
    }

    boolean offers(String model) {
        return switch (this) {
            case NGINX -> model.equals("passthrough");
            case LITELLM -> model.equals("passthrough") || model.equals("translated");
            case TURNOUT, SWITCHYARD -> true;
        };
    }

    Server start(FakeProvider provider) throws IOException, InterruptedException {
        return new Server((home, port) -> command(home, String.valueOf(port), provider), QUIET);
    }

    /** Turnout on a routes file of this package, with options for its JVM. */
    static Server turnout(String routes, FakeProvider provider, String javaOptions)
            throws IOException, InterruptedException {
        Map<String, String> variables = new HashMap<>(QUIET);
        variables.put("TURNOUT_JAVA_OPTS", javaOptions);
        return new Server((home, port) -> serve(write(home, routes, "", provider), String.valueOf(port)), variables);
    }

    private List<String> command(Path home, String port, FakeProvider provider) throws IOException {
        return switch (this) {
            case NGINX ->
                List.of(
                        "nginx",
                        "-p",
                        home.toString(),
                        "-e",
                        "stderr",
                        "-c",
                        write(home, "nginx.conf", port, provider));
            case TURNOUT -> serve(write(home, "routes.toml", port, provider), port);
            case SWITCHYARD -> {
                Path routes = Path.of(write(home, "routes.toml", port, provider));
                Files.writeString(routes, Files.readString(routes).replaceAll("(?m)^price = .*$", ""));
                yield List.of(
                        INSTALLS.resolve("switchyard/bin/python").toString(),
                        ROOT.resolve("bench/switchyard/serve.py").toString(),
                        "--config=" + routes,
                        "--port=" + port);
            }
            case LITELLM ->
                List.of(
                        INSTALLS.resolve("litellm/bin/litellm").toString(),
                        "--config=" + write(home, "litellm.yaml", port, provider),
                        "--host=127.0.0.1",
                        "--port=" + port);
        };
    }

    static List<String> serve(String routes, String port) {
        return List.of(ROOT.resolve("turnout").toString(), "serve", "--config", routes, "--port", port);
    }

    private static String write(Path home, String name, String port, FakeProvider provider) throws IOException {
        String text = Files.readString(ROOT.resolve("bench/gateway").resolve(name))
                .replace("{provider}", "127.0.0.1:" + provider.port())
                .replace("{port}", port);
        return Files.writeString(home.resolve(name), text).toString();
    }
}
