package dev.turnout.delegation.internal.sandbox;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The file system of one sandbox, as arguments for bubblewrap. */
final class Mounts {
    private static final List<Path> SYSTEM = Stream.of(
                    "/usr",
                    "/bin",
                    "/sbin",
                    "/lib",
                    "/lib32",
                    "/lib64",
                    "/etc",
                    "/opt",
                    "/nix",
                    "/run/current-system",
                    "/run/systemd/resolve",
                    "/var/lib/ca-certificates")
            .map(Path::of)
            .toList();

    /** Sorted, so that a folder is mounted before anything within it. */
    private final Map<Path, List<String>> mounts = new TreeMap<>();

    /** For each place in the sandbox that shows the real file system, the real path that it shows. */
    private final Map<Path, Path> shown = new HashMap<>();

    private final Set<Path> pinned = new HashSet<>();

    /** The system's folders, read-only, and nothing else. */
    Mounts() throws IOException {
        for (Path folder : SYSTEM) {
            readOnly(folder);
        }
        Path resolver = Path.of("/etc/resolv.conf");
        if (Files.exists(resolver) && !shows(resolver.toRealPath())) {
            readOnly(resolver.toRealPath());
        }
    }

    static boolean isSystem(Path path) {
        return SYSTEM.stream().anyMatch(path::startsWith);
    }

    static boolean isSystemFolder(Path path) {
        return SYSTEM.contains(path);
    }

    /** What bubblewrap makes anew, and what leads to the user's other programs through their sockets. */
    static boolean isSpecial(Path path) {
        return Stream.of("/proc", "/dev", "/sys", "/run").anyMatch(path::startsWith);
    }

    boolean shows(Path path) {
        return shown.keySet().stream().anyMatch(path::startsWith);
    }

    void readOnly(Path path) throws IOException {
        readOnly(path, path);
    }

    void readOnly(Path source, Path place) throws IOException {
        if (Files.exists(source)) {
            show(source, place, "--ro-bind", source.toString());
        }
    }

    void writable(Path source, Path place) throws IOException {
        show(source, place, "--bind", source.toString());
    }

    /** Shows a folder, and keeps what is written to it in memory. */
    void overlay(Path folder) throws IOException {
        show(folder, folder, "--overlay-src", folder.toString(), "--tmp-overlay");
    }

    void emptyFolder(Path place) {
        mounts.put(place, List.of("--tmpfs", place.toString()));
    }

    /** Lays something empty over every place where a real path would show. */
    void hide(Path secret, Path emptyFile) {
        shown.forEach((place, source) -> {
            Path hidden = place.resolve(source.relativize(secret));
            if (secret.startsWith(source) && !isCovered(hidden, place)) {
                if (Files.isDirectory(secret)) {
                    emptyFolder(hidden);
                } else {
                    mounts.put(hidden, List.of("--ro-bind", emptyFile.toString(), hidden.toString()));
                }
            }
        });
    }

    /** Whether something of the sandbox's own, such as its home, is mounted over a path below a place. */
    private boolean isCovered(Path path, Path place) {
        return mounts.keySet().stream()
                .anyMatch(other -> other.startsWith(place)
                        && !other.equals(place)
                        && !other.equals(path)
                        && path.startsWith(other)
                        && !pinned.contains(other));
    }

    /** A mount point cannot be renamed, so no command can move a path aside by moving a folder above it. */
    void pinFoldersAbove(Path path, Path root) {
        for (Path above = path.getParent(); above != null && above.startsWith(root); above = above.getParent()) {
            if (mounts.putIfAbsent(above, List.of("--bind", above.toString(), above.toString())) == null) {
                pinned.add(above);
            }
        }
    }

    List<String> arguments() {
        return mounts.values().stream().flatMap(List::stream).toList();
    }

    private void show(Path source, Path place, String... how) throws IOException {
        shown.put(place, source.toRealPath());
        mounts.put(
                place,
                Stream.concat(Stream.of(how), Stream.of(place.toString())).toList());
    }
}
