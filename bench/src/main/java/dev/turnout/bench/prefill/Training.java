package dev.turnout.bench.prefill;

import dev.turnout.cli.internal.Main;
import dev.turnout.cli.internal.common.ProcessEnvironment;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Locale;
import java.util.stream.Stream;

/** Times {@code turnout train} with the given arguments. Name an empty {@code --cache-dir} to include encoding. */
public final class Training {
    private Training() {}

    public static void main(String[] arguments) {
        long start = System.nanoTime();
        int exit = Main.commandLine(new ProcessEnvironment(System.getenv()))
                .execute(Stream.concat(Stream.of("train"), Stream.of(arguments)).toArray(String[]::new));
        System.out.printf(
                Locale.ROOT,
                "%d s on the clock, %d s of CPU, at a load average of %.1f%n",
                Duration.ofNanos(System.nanoTime() - start).toSeconds(),
                cpuTime().toSeconds(),
                load());
        System.exit(exit);
    }

    /** Of all threads, ONNX Runtime's among them. */
    static Duration cpuTime() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }

    static double load() {
        return ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage();
    }
}
