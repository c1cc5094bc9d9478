package dev.turnout.bench.delegation;

import dev.turnout.delegation.Delegation;
import dev.turnout.routing.internal.io.Folders;
import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * How long a checked task takes to reach its model, and then its first command's end, in a repository of 20,000 files
 * with 1 GB of ignored ones. The time includes the snapshot and the check's run on the untouched files.
 */
public final class AttemptStart {
    private static final int FILES = 20_000;
    private static final int IGNORED_FILES = 20_000;
    private static final int IGNORED_BYTES = 50_000;
    private static final int RUNS = 5;

    private AttemptStart() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory("turnout-attempt").toRealPath();
        try (FakeProvider provider = FakeProvider.start()) {
            Path project = repository(folder);
            Path home = Files.createDirectory(folder.resolve("home"));
            Files.writeString(
                    home.resolve("config.yaml"),
                    "model: {default: main, base_url: '%s', price: {input: 1, output: 1}}\n"
                            .formatted(provider.baseUrl()));
            List<Long> times = new CopyOnWriteArrayList<>();
            provider.otherwise(request -> {
                times.add(System.nanoTime());
                return request.toolResults().isEmpty()
                        ? FakeReply.call("terminal", "{\"command\": \"test -e node_modules/0/0 && date +%N > fixed\"}")
                        : FakeReply.text("done");
            });
            Map<String, String> environment =
                    Map.of("PATH", System.getenv().getOrDefault("PATH", ""), "HOME", home.toString());
            try (Delegation delegation = Delegation.builder()
                    .environment(environment)
                    .home(home)
                    .workingDirectory(project)
                    .open()) {
                System.out.println(
                        "| Run | To the model | To the first command's end | To check and apply |\n|---|--:|--:|--:|");
                for (int run = 1; run <= RUNS; run++) {
                    times.clear();
                    Files.deleteIfExists(project.resolve("fixed"));
                    long start = System.nanoTime();
                    String result = delegation
                            .call("{\"goal\": \"Make the file\", \"check\": \"test -e fixed\"}")
                            .json();
                    if (!Files.exists(project.resolve("fixed"))) {
                        throw new IllegalStateException(result);
                    }
                    System.out.printf(
                            Locale.ROOT,
                            "| %d | %.2f s | %.2f s | %.2f s |%n",
                            run,
                            (times.get(0) - start) / 1e9,
                            (times.get(1) - start) / 1e9,
                            (System.nanoTime() - times.get(1)) / 1e9);
                }
            }
        } finally {
            Folders.delete(folder);
        }
    }

    private static Path repository(Path folder) throws IOException, InterruptedException {
        Path project = Files.createDirectory(folder.resolve("project"));
        Files.writeString(project.resolve(".gitignore"), "node_modules/\n");
        for (int i = 0; i < FILES; i++) {
            Files.writeString(
                    Files.createDirectories(project.resolve("src/" + i / 20)).resolve(i + ".txt"),
                    ("line of file " + i + "\n").repeat(200));
        }
        for (int i = 0; i < IGNORED_FILES; i++) {
            Files.write(
                    Files.createDirectories(project.resolve("node_modules/" + i / 20))
                            .resolve(String.valueOf(i)),
                    new byte[IGNORED_BYTES]);
        }
        // Git doubts a file that is as young as its index, which no real checkout is.
        String script =
                "git init -q && git add -A && git -c user.name=a -c user.email=a@example.com -c gc.auto=0 commit -qm first && git gc -q"
                        + " && sleep 1 && git status --short && echo edited >> src/0/0.txt && sync";
        if (new ProcessBuilder("sh", "-c", script)
                        .directory(project.toFile())
                        .inheritIO()
                        .start()
                        .waitFor()
                != 0) {
            throw new IOException("could not make the repository");
        }
        return project;
    }
}
