package dev.turnout.delegation.internal.tools;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A shell that sees the system's programs, its working directory and its own processes, and nothing else. */
final class Bubblewrap {
    private static final List<Path> SYSTEM = Stream.of(
                    "/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/opt", "/nix", "/run/systemd/resolve")
            .map(Path::of)
            .toList();

    /**
     * With the shell as process 1, the kernel kills everything else when it ends. {@code --die-with-parent} would tie it
     * to the Java thread that started it. Root keeps its capabilities, and could lift the covers, unless they are dropped.
     */
    private static final String ISOLATION =
            "--unshare-all --as-pid-1 --new-session --cap-drop ALL --proc /proc --dev /dev --tmpfs /tmp --chdir /";

    private static final String HOME = "/tmp/.home";

    private final TerminalPolicy.Rules rules;
    private final Fence fence;
    private final Premises premises;

    /** Sorted, so that a folder is mounted before anything within it. */
    private final Map<Path, List<String>> mounts = new TreeMap<>();

    /** For each place in the sandbox that shows the real file system, what it shows. */
    private final Map<Path, Path> windows = new HashMap<>();

    Bubblewrap(TerminalPolicy.Rules rules, Fence fence, Premises premises) {
        this.rules = rules;
        this.fence = fence;
        this.premises = premises;
    }

    Shell start() throws IOException {
        List<String> command = new ArrayList<>();
        command.add(CommandEnvironment.program("bwrap", premises).orElse("bwrap"));
        command.addAll(List.of(ISOLATION.split(" ")));
        if (rules.network()) {
            command.add("--share-net");
        }
        planMounts();
        mounts.values().forEach(command::addAll);
        command.addAll(List.of("--dir", HOME));
        Map<String, String> environment = new HashMap<>(rules.environment());
        environment.putAll(Map.of("HOME", HOME, "TMPDIR", "/tmp"));
        return new Shell(command, environment, () -> {});
    }

    private void planMounts() throws IOException {
        Path root = fence.resolve(".");
        Path home = premises.userHome();
        boolean hasHome = Files.isDirectory(home) && home.getNameCount() > 0;
        if (root.getNameCount() == 0 || (hasHome && home.toRealPath().startsWith(root))) {
            throw new ToolFailure("a bubblewrap terminal may not see the user's home, and the working directory " + root
                    + " holds it; start Turnout in a project's folder, or set terminal.cwd");
        }
        for (Path path :
                Stream.concat(SYSTEM.stream(), rules.readOnly().stream()).toList()) {
            if (Files.exists(path) && !Fence.isAmong(fence.hidden(), path.toRealPath())) {
                show("--ro-bind", path);
            }
        }
        show("--bind", root);
        if (hasHome) {
            cover(home.toRealPath(), root);
        }
        for (Path secret : fence.hidden()) {
            cover(secret, root);
        }
    }

    private void show(String how, Path path) throws IOException {
        windows.put(path, path.toRealPath());
        mounts.put(path, List.of(how, path.toString(), path.toString()));
    }

    /** Lays something empty over every place where a secret would show. */
    private void cover(Path secret, Path root) {
        if (!Files.exists(secret)) {
            return;
        }
        windows.forEach((window, shown) -> {
            if (secret.startsWith(shown)) {
                Path place = window.resolve(shown.relativize(secret));
                mounts.put(
                        place,
                        Files.isDirectory(secret)
                                ? List.of("--tmpfs", place.toString())
                                : List.of("--ro-bind", "/dev/null", place.toString()));
            }
        });
        // A mount point cannot be renamed, so no command can move the secret out from under its path.
        for (Path above = secret.getParent(); above != null && above.startsWith(root); above = above.getParent()) {
            mounts.putIfAbsent(above, List.of("--bind", above.toString(), above.toString()));
        }
    }
}
