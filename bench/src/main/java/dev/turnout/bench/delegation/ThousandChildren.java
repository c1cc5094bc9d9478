package dev.turnout.bench.delegation;

import dev.turnout.routing.internal.io.Folders;
import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.FakeUsage;
import dev.turnout.testkit.Gate;
import dev.turnout.testkit.ReceivedRequest;
import dev.turnout.wire.internal.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.JsonNode;

/**
 * A thousand children at once in a process with a 512 MB heap: first to their end, then until a budget stops them. The
 * provider runs in this process, outside that heap, and holds its answers until all thousand requests are open.
 */
public final class ThousandChildren {
    private static final int CHILDREN = 1000;
    private static final int TURNS = 5;
    private static final BigDecimal BUDGET = new BigDecimal("16");

    private ThousandChildren() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        boolean ended = run("To the end", BigDecimal.valueOf(1000), TURNS, "completed");
        boolean held = run("Until the budget", BUDGET, Integer.MAX_VALUE, "max_cost_usd");
        System.exit(ended && held ? 0 : 1);
    }

    private static boolean run(String title, BigDecimal budget, int turns, String expected)
            throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory("turnout-bench");
        try (FakeProvider provider = FakeProvider.builder().recording(0).start()) {
            Files.writeString(Files.createDirectory(folder.resolve("home")).resolve("config.yaml"), """
            model: {default: small, base_url: '%s', api_key: bench-key, price: {input: 1, output: 1}}
            delegation: {max_concurrent_children: %d, max_cost_usd: %s, request_overrides: {max_tokens: 1000}}
            """.formatted(
                            provider.baseUrl(), CHILDREN, budget));
            Files.writeString(
                    Files.createDirectory(folder.resolve("project")).resolve("notes.txt"),
                    ("word ".repeat(19) + "last\n").repeat(40));
            int heldTurn = turns == TURNS ? TURNS : 1;
            Gate gate = new Gate();
            CountDownLatch allOpen = new CountDownLatch(CHILDREN);
            provider.otherwise(request -> {
                int turn = request.toolResults().size() + 1;
                FakeReply reply = reply(request, turn, turns).usage(request.bytes().length / 4, 500);
                if (turn != heldTurn) {
                    return reply;
                }
                allOpen.countDown();
                return reply.stall(gate);
            });
            Process parent = startParent(folder);
            try (BufferedReader said = parent.inputReader()) {
                if (!allOpen.await(2, TimeUnit.MINUTES)) {
                    throw new IllegalStateException(allOpen.getCount() + " children never got to turn " + heldTurn);
                }
                System.out.printf("%s: %d requests open at turn %d%n", title, provider.openExchanges(), heldTurn);
                parent.getOutputStream().close();
                System.out.println("  " + said.readLine());
                gate.open();
                System.out.println("  " + said.readLine());
                return judge(Json.MAPPER.readTree(said.readLine()), provider, budget, expected)
                        && parent.waitFor() == 0;
            } finally {
                parent.destroyForcibly().waitFor();
            }
        } finally {
            Folders.delete(folder);
        }
    }

    /** Every child reads a file of 4 KB each turn, and every tenth starts with a command. */
    private static FakeReply reply(ReceivedRequest request, int turn, int turns) {
        if (turn == turns) {
            return FakeReply.text("All read.");
        }
        FakeReply progress = FakeReply.text("Read " + (turn - 1) + " so far.");
        return turn == 1 && request.userTexts().getFirst().endsWith("0")
                ? progress.andCall("terminal", "{\"command\": \"cat notes.txt\"}")
                : progress.andCall("read_file", "{\"path\": \"notes.txt\"}");
    }

    private static Process startParent(Path folder) throws IOException {
        return new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx512m",
                        "-XX:+ExitOnOutOfMemoryError",
                        "--enable-native-access=ALL-UNNAMED",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Parent.class.getName(),
                        folder.toString(),
                        String.valueOf(CHILDREN))
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    private static boolean judge(JsonNode answer, FakeProvider provider, BigDecimal budget, String expected) {
        long asExpected = answer.path("results")
                .valueStream()
                .filter(entry -> entry.path("exit_reason").asString("").equals(expected) && entry.hasNonNull("summary"))
                .filter(entry -> entry.path("tool_trace")
                        .valueStream()
                        .allMatch(call -> call.path("status").asString().equals("ok")))
                .count();
        FakeUsage usage = provider.billed();
        BigDecimal billed = BigDecimal.valueOf(usage.input() + usage.output(), 6);
        BigDecimal reported = answer.path("total_cost_usd").decimalValue();
        System.out.printf(
                "  %d ended as %s, with a summary and no failed tool, after %d turns in all%n",
                asExpected, expected, provider.requestCount());
        System.out.printf(
                "  budget $%s; the provider billed $%s; the receipts say $%s%n",
                budget, billed, reported.toPlainString());
        return asExpected == CHILDREN && billed.compareTo(budget) <= 0 && billed.compareTo(reported) == 0;
    }
}
