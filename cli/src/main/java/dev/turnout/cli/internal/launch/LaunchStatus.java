package dev.turnout.cli.internal.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.cli.internal.common.TerminalText;
import dev.turnout.engine.internal.Uninterrupted;
import dev.turnout.lab.internal.present.Figures;
import dev.turnout.routing.internal.io.AtomicFiles;
import dev.turnout.wire.internal.Texts;
import java.io.IOException;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Keeps a line about a running client in a file, for its status line to show, and sums the run up at its end. */
final class LaunchStatus implements AutoCloseable {
    static final String FILE = "status";

    private static final Duration EVERY = Duration.ofMillis(500);

    private final GatewayConnection gateway;
    private final Path file;
    private final HttpClient http = GatewayConnection.newClient();
    private final Thread watcher;

    LaunchStatus(GatewayConnection gateway, Path folder) {
        this.gateway = gateway;
        this.file = folder.resolve(FILE);
        this.watcher = Thread.startVirtualThread(this::watch);
    }

    List<String> summary() throws InterruptedException {
        JsonNode progress = progress();
        List<String> lines = new ArrayList<>();
        if (!progress.path("models").isEmpty()) {
            lines.add("Turnout: " + Figures.count(progress.path("turns").asLong(), "turn") + ", " + cost(progress));
            progress.path("models")
                    .forEach(model -> lines.add(TerminalText.inert("  %-32s %9s  %s"
                            .formatted(
                                    model.path("model").asString(),
                                    model.path("turns").asLong() == 0
                                            ? ""
                                            : Figures.count(model.path("turns").asLong(), "turn"),
                                    cost(model)))));
        }
        return lines;
    }

    @Override
    public void close() {
        watcher.interrupt();
        Uninterrupted.run(watcher::join);
        http.shutdownNow();
    }

    private void watch() {
        try {
            for (String shown = ""; ; Thread.sleep(EVERY)) {
                String line = line(progress());
                if (!line.equals(shown)) {
                    AtomicFiles.write(file, line.getBytes(UTF_8));
                }
                shown = line;
            }
        } catch (InterruptedException | IOException over) {
            // The run has ended, and its folder may be gone.
        }
    }

    private JsonNode progress() throws InterruptedException {
        try {
            return gateway.progress(http);
        } catch (IOException e) {
            return MissingNode.getInstance();
        }
    }

    private static String line(JsonNode progress) {
        if (!progress.has("turns")) {
            return "Turnout: the gateway does not answer";
        }
        JsonNode last = progress.path("last");
        JsonNode left = progress.path("allowance_left_usd");
        // The reason comes last, since a narrow terminal cuts the line.
        return TerminalText.inert("Turnout: "
                + (last.isMissingNode() ? "no turn yet" : last.path("model").stringValue("no model")) + " | "
                + cost(progress)
                + (left.isNumber() ? " | " + TerminalText.dollars(left.decimalValue()) + " left" : "")
                + (last.isMissingNode()
                        ? ""
                        : " | " + Texts.line(last.path("reason").asString(""), 120)));
    }

    private static String cost(JsonNode use) {
        return (use.path("unpriced_calls").asLong() > 0 ? "at least " : "")
                + TerminalText.dollars(use.path("known_cost_usd").decimalValue());
    }
}
