package dev.turnout.cli.internal.demo;

import dev.turnout.cli.internal.common.TerminalText;
import dev.turnout.gateway.internal.Gateway;
import dev.turnout.routing.Decision;
import dev.turnout.routing.Receipt;
import dev.turnout.testkit.FakeProvider;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.net.URI;
import java.net.http.HttpClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/** Plays the stories through a gateway, and prints what its receipts say. */
final class TurnDemo {
    private final FakeProvider provider;
    private final URI origin;
    private final PrintWriter out;
    private final BlockingQueue<Receipt> completed = new LinkedBlockingQueue<>();
    private final List<Receipt> receipts = new ArrayList<>();

    TurnDemo(FakeProvider provider, Gateway gateway, PrintWriter out) {
        this.provider = provider;
        this.out = out;
        gateway.engine().observe(report -> completed.add(report.receipt()));
        this.origin = gateway.listen();
    }

    void run() throws IOException, InterruptedException {
        out.println(
                "A real gateway, on the route \"auto\": the weak model answers until a judge gives it two strikes.");
        out.println("The models and the judge are scripted and their prices made up, so no key or network is needed.");
        try (HttpClient http =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
            for (DemoScript story : DemoScript.all()) {
                play(story, http);
            }
        }
        summarise();
    }

    URI origin() {
        return origin;
    }

    /** One turn outside any story. */
    void ask(String route, String question, HttpClient http) throws IOException, InterruptedException {
        new DemoAgent(http, origin, route, question).takeTurn();
        completed.take();
    }

    void play(DemoScript story, HttpClient http) throws IOException, InterruptedException {
        DemoAgent agent = new DemoAgent(http, origin, "auto", story.task());
        out.printf("%n> %s%n", story.task());
        ScriptedModels cast = new ScriptedModels(provider);
        for (DemoScript.Scene scene : story.scenes()) {
            cast.prepare(scene);
            JsonNode response = agent.takeTurn();
            Receipt receipt = completed.take();
            receipts.add(receipt);
            out.printf(
                    "  %-6s  %-8s  %s%n", receipt.label(), TerminalText.dollars(receipt.costUsd()), action(response));
            for (Decision decision : receipt.decisions()) {
                if ("escalated".equals(decision.source())) {
                    out.printf("%20s! %s%n%22sESCALATED: the weak reply was discarded%n", "", decision.reasoning(), "");
                } else if ("strike".equals(decision.source())) {
                    out.printf("%20s! %s%n", "", decision.reasoning());
                }
            }
            String output = scene.moveOf(String.valueOf(receipt.label())).output();
            if (output != null) {
                agent.observe(output);
            }
        }
    }

    private static String action(JsonNode response) {
        JsonNode message = response.at("/choices/0/message");
        return message.has("tool_calls")
                ? "$ "
                        + Json.MAPPER
                                .readTree(message.at("/tool_calls/0/function/arguments")
                                        .asString())
                                .path("command")
                                .asString()
                : '"' + message.path("content").asString() + '"';
    }

    private void summarise() {
        BigDecimal routed = total(Receipt::knownCostUsd);
        BigDecimal strongOnly = total(receipt -> Objects.requireNonNull(receipt.baselineCostUsd()));
        long strong = receipts.stream()
                .filter(receipt -> "strong".equals(receipt.label()))
                .count();
        out.printf("%n%d of %d turns went to the strong model.%n", strong, receipts.size());
        out.printf("Routed, with the judge and the discarded reply: %s%n", TerminalText.dollars(routed));
        out.printf("Strong-only, estimated with its prompt cache:   %s%n", TerminalText.dollars(strongOnly));
        out.printf(
                "That saves %s%% here, but it is no measurement: every reply was scripted.%n",
                strongOnly.subtract(routed).movePointRight(2).divide(strongOnly, 0, RoundingMode.HALF_UP));
        out.printf("%nNext: `turnout init` writes a routes file for your own keys.%n");
    }

    private BigDecimal total(Function<Receipt, BigDecimal> amount) {
        return receipts.stream().map(amount).reduce(BigDecimal.ZERO, BigDecimal::add);
    }
}
