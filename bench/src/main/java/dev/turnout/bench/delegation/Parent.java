package dev.turnout.bench.delegation;

import dev.turnout.delegation.Delegation;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryUsage;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import tools.jackson.databind.node.ObjectNode;

/** The process that {@link ThousandChildren} measures. It reports its live heap when its input ends. */
final class Parent {
    private Parent() {}

    public static void main(String[] arguments) throws IOException {
        Path folder = Path.of(arguments[0]);
        ObjectNode call = Json.object();
        for (int i = 0; i < Integer.parseInt(arguments[1]); i++) {
            call.withArrayProperty("tasks").addObject().put("goal", "Read the notes for part " + i);
        }
        try (Delegation delegation = Delegation.builder()
                .environment(Map.of("PATH", System.getenv().getOrDefault("PATH", "")))
                .home(folder.resolve("home"))
                .workingDirectory(folder.resolve("project"))
                .open()) {
            long start = System.nanoTime();
            var result =
                    CompletableFuture.supplyAsync(() -> delegation.call(call.toString()), Thread::startVirtualThread);
            System.in.transferTo(OutputStream.nullOutputStream());
            System.gc();
            MemoryUsage heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
            System.out.printf(
                    "%d children running; live heap %d of %d MB%n",
                    delegation.subagents().size(), heap.getUsed() >> 20, heap.getMax() >> 20);
            String json = result.join().json();
            Duration cpu = ProcessHandle.current().info().totalCpuDuration().orElseThrow();
            System.out.printf(
                    "%.1f s, and %.1f s of CPU with the start%n",
                    (System.nanoTime() - start) / 1e9, cpu.toMillis() / 1e3);
            System.out.println(json);
        }
    }
}
