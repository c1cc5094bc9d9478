package dev.turnout.lab.internal.savings;

import dev.turnout.engine.internal.config.RouteConfig;
import dev.turnout.lab.internal.present.Finding;
import dev.turnout.lab.internal.present.ProgressMeter;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.price.PriceLookup;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** {@code turnout savings} from end to end. It reads transcripts, and writes nothing. */
public final class Savings {
    /** Each reader may hold one long line, so a few are enough to fill a small heap. */
    private static final int READERS = Math.min(4, Runtime.getRuntime().availableProcessors());

    /** {@code routes} are those that {@code init} writes, by client. */
    public record Order(
            List<Path> paths, Instant since, ZoneId zone, Map<String, RouteConfig> routes, PriceLookup prices) {}

    public record Result(Finding finding, JsonNode data) {}

    private Savings() {}

    public static Result run(Order order, ProgressMeter progress) {
        ListPrices prices = new ListPrices(order.prices());
        SpendHistory history = new SpendHistory(prices, order.since(), order.zone());
        List<File> files = find(order.paths());
        long total = files.stream().mapToLong(File::length).sum();
        long done = 0;
        try (ExecutorService readers = Executors.newFixedThreadPool(READERS)) {
            Deque<CompletableFuture<Transcript>> reading = new ArrayDeque<>();
            for (Iterator<File> next = files.iterator(); next.hasNext() || !reading.isEmpty(); ) {
                while (next.hasNext() && reading.size() < 4 * READERS) {
                    Path file = next.next().toPath();
                    reading.add(CompletableFuture.supplyAsync(
                            () -> Transcript.read(
                                    file,
                                    client -> new Repricing(
                                            Objects.requireNonNull(
                                                    order.routes().get(client)),
                                            prices)),
                            readers));
                }
                Transcript transcript = reading.remove().join();
                history.add(transcript);
                done += transcript.file().toFile().length();
                progress.show("Reading megabytes", done >> 20, Math.max(1, total >> 20));
            }
        }
        history.addUnlistedCalls();
        SavingsFinding finding = new SavingsFinding(history, order);
        return new Result(finding.finding(), finding.json());
    }

    /** Originals come before their copies: Codex's names hold their times, and Claude Code's sub-agents go last. */
    private static List<File> find(List<Path> paths) {
        Set<File> files = new HashSet<>();
        for (Path path : paths) {
            try (Stream<Path> found = Files.walk(path.toRealPath())) {
                found.filter(file -> Transcript.isNamedLikeOne(file) && Files.isRegularFile(file))
                        .map(Path::toFile)
                        .forEach(files::add);
            } catch (IOException | UncheckedIOException e) {
                throw new ConfigException(
                        "cannot read " + path + " (" + e + "); name a folder or a file of transcripts", e);
            }
        }
        Map<File, Long> modified = files.stream().collect(Collectors.toMap(file -> file, File::lastModified));
        return files.stream()
                .sorted(Comparator.comparing((File file) -> file.getName().startsWith("agent-"))
                        .thenComparing(file -> file.getName().startsWith("rollout-") ? file.getName() : "")
                        .thenComparing(modified::get)
                        .thenComparing(File::getPath))
                .toList();
    }
}
