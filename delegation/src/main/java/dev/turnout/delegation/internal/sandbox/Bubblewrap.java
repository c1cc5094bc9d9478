package dev.turnout.delegation.internal.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.turnout.delegation.internal.git.TrustedPrograms;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** The {@code bwrap} program, and what it can do on this machine. */
public record Bubblewrap(String program) {
    /**
     * With the shell as process 1, the kernel kills everything else when it ends. {@code --die-with-parent} would tie it
     * to the Java thread that started it. Root keeps its capabilities, and could lift the covers, unless they are dropped.
     */
    private static final String ISOLATION =
            "--unshare-all --as-pid-1 --new-session --cap-drop ALL --proc /proc --dev /dev --tmpfs /tmp --chdir /";

    /** What each trial run printed if it failed. They expire, so that a remedy works without a restart. */
    private static final Cache<List<String>, Optional<String>> TRIALS = Caffeine.newBuilder()
            .maximumSize(64)
            .expireAfterWrite(Duration.ofMinutes(1))
            .build();

    /** Throws, with the cause and how to mend it, unless a sandbox can be started. */
    public static Bubblewrap find(TrustedPrograms programs) throws IOException {
        Bubblewrap found = new Bubblewrap(programs.find("bwrap")
                .orElseThrow(() -> new IOException("bwrap is not on the PATH. Install bubblewrap, which needs Linux")));
        Optional<String> failure = found.trial(new Mounts());
        if (failure.isPresent()) {
            throw new IOException(
                    "bubblewrap cannot start one here (" + failure.get() + "). Allow it to make user namespaces");
        }
        return found;
    }

    /** Whether writes to these folders can be kept private. That takes bubblewrap 0.11, and a suitable file system. */
    public boolean canOverlay(Collection<Path> folders) throws IOException {
        Mounts mounts = new Mounts();
        for (Path folder : folders) {
            mounts.overlay(folder);
        }
        return trial(mounts).isEmpty();
    }

    /** What to put before a command. */
    List<String> command(Mounts mounts, boolean network) {
        List<String> command = new ArrayList<>(List.of(program));
        command.addAll(List.of(ISOLATION.split(" ")));
        if (network) {
            command.add("--share-net");
        }
        command.addAll(mounts.arguments());
        return command;
    }

    private Optional<String> trial(Mounts mounts) {
        List<String> command = command(mounts, true);
        command.addAll(List.of("/bin/sh", "-c", ":"));
        return TRIALS.get(command, Bubblewrap::failureOf);
    }

    private static Optional<String> failureOf(List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().clear();
        try {
            Process process = builder.start();
            process.getOutputStream().close();
            try (InputStream output = process.getInputStream()) {
                String printed = new String(output.readAllBytes(), UTF_8).strip();
                return process.onExit().join().exitValue() == 0 ? Optional.empty() : Optional.of(printed);
            }
        } catch (IOException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }
}
