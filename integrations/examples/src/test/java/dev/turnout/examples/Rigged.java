package dev.turnout.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.delegation.Delegation;
import dev.turnout.routing.Price;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.Strategy;
import dev.turnout.testkit.ReceivedRequest;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** What the tests of every Java integration share. */
abstract class Rigged {
    static final List<String> STUCK = List.of(
            "weak-model tries.",
            "weak-model tries.",
            "strong-model tries.",
            "strong-model tries.",
            "strong-model is done.");
    static final Strategy ESCALATION = Strategy.escalation("weak", "strong", "judge");
    static final Strategy FIRST_STRIKE = ESCALATION.with("escalation.confirmations", 1);
    static final Strategy WEAK_THEN_STRONG =
            Strategy.of("passthrough").with("target", "weak").with("fallbacks", List.of("strong"));
    static final Strategy CAPABILITY = Strategy.of("llm_classifier")
            .with("weak_target", "weak")
            .with("strong_target", "strong")
            .with("classifier_target", "judge")
            .with("base_threshold", 0.5);
    static final Price PRICE = Price.of(BigDecimal.ONE, BigDecimal.TWO);

    @TempDir
    static Path folder;

    static Rig rig;

    final BlockingQueue<Receipt> receipts = new LinkedBlockingQueue<>();

    @BeforeAll
    static void start() throws IOException {
        rig = new Rig(folder);
    }

    @AfterEach
    void theProviderRefusedNothing() {
        assertThat(rig.provider.refusals()).isEmpty();
    }

    @AfterAll
    static void stop() {
        rig.close();
    }

    /** The next complete receipts, waiting for background judges. */
    List<Receipt> complete(int count) throws InterruptedException {
        List<Receipt> taken = new ArrayList<>();
        while (taken.size() < count) {
            taken.add(receipts.take());
        }
        return taken;
    }

    static List<Receipt.Purpose> purposes(Receipt receipt) {
        return receipt.calls().stream().map(Receipt.Attempt::purpose).toList();
    }

    static ReceivedRequest lastRequest(String model) {
        return rig.provider.requests(model).getLast();
    }

    /** Runs stuck and healthy conversations at once, and checks that only the former ended on the strong model. */
    static void assertSeparate(Callable<String> stuck, Callable<String> healthy) throws Exception {
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<String>> ends = threads.invokeAll(List.of(stuck, healthy, stuck, healthy, stuck, healthy));
            for (int i = 0; i < ends.size(); i++) {
                assertThat(ends.get(i).get()).isEqualTo(i % 2 == 0 ? "strong-model is done." : "weak-model is done.");
            }
        }
    }

    static Delegation delegation() throws IOException {
        Path home = Files.createTempDirectory(folder, "home");
        Files.writeString(
                home.resolve("config.yaml"),
                "model: {default: child-model, base_url: '" + rig.providerUrl + "', key_env: KEY}\n");
        return Delegation.builder()
                .home(home)
                .environment(Map.of("KEY", "dummy"))
                .workingDirectory(Files.createTempDirectory(folder, "project"))
                .open();
    }
}
