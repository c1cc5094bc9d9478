package dev.turnout.delegation.internal.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds what would make an unconfined command use the user's own files in place of a copy of them. Outside a sandbox
 * the copy has another path, so an editable install, a link or a path in the check still leads to the original.
 */
record LinksToOriginal(Path root, Map<String, String> environment, Path userHome) {
    private static final Pattern POINTER =
            Pattern.compile(".*\\.(?:pth|egg-link)|__editable__.*\\.py|_.*_editable.*\\.py");
    private static final Pattern WHOLE_PATH = Pattern.compile("(?<![\\w.])/[^\\s'\";|&:]+");

    /** Folders of the home, each of whose entries is an installation of Python. */
    private static final List<String> INSTALLATIONS = List.of(
            ".pyenv/versions",
            ".virtualenvs",
            ".cache/pypoetry/virtualenvs",
            "Library/Caches/pypoetry/virtualenvs",
            ".local/share/virtualenvs",
            ".conda/envs",
            "miniconda3/envs",
            "anaconda3/envs",
            "miniforge3/envs");

    /** The first such thing, for a person. The paths are the root's own, ignored ones included. */
    Optional<String> find(String command, List<Path> paths) throws IOException {
        if (names(command)) {
            return Optional.of("the check names " + root);
        }
        for (Path path :
                Stream.concat(paths.stream(), sitePackages(command).stream()).toList()) {
            try (Stream<Path> entries = Files.walk(path, path.startsWith(root) ? Integer.MAX_VALUE : 1)) {
                for (Path entry : (Iterable<Path>) entries::iterator) {
                    if (leadsBack(entry)) {
                        return Optional.of(entry + " leads to " + root + ", as an editable install does");
                    }
                }
            } catch (NoSuchFileException | AccessDeniedException | UncheckedIOException unreadable) {
                // What cannot be read cannot be imported.
            }
        }
        return Optional.empty();
    }

    private boolean leadsBack(Path entry) throws IOException {
        if (Files.isSymbolicLink(entry)) {
            Path target = Files.readSymbolicLink(entry);
            return target.isAbsolute() && target.normalize().startsWith(root);
        }
        return POINTER.matcher(entry.getFileName().toString()).matches()
                && Files.isRegularFile(entry)
                && names(new String(Files.readAllBytes(entry), UTF_8));
    }

    private boolean names(String text) {
        return Pattern.compile(Pattern.quote(root.toString()) + "(?![\\w.-])")
                .matcher(text)
                .find();
    }

    /** Those of every installation that the check could run. */
    private List<Path> sitePackages(String command) throws IOException {
        List<Path> prefixes = new ArrayList<>(List.of(userHome.resolve(".local")));
        Stream.of(environment.getOrDefault("PATH", "").split(":"))
                .forEach(folder -> prefixes.add(Path.of(folder, "..").normalize()));
        WHOLE_PATH
                .matcher(command)
                .results()
                .forEach(program ->
                        prefixes.add(Path.of(program.group(), "../..").normalize()));
        for (String folder : INSTALLATIONS) {
            prefixes.addAll(entries(userHome.resolve(folder), "*"));
        }
        List<Path> found = new ArrayList<>();
        for (Path prefix : prefixes.stream()
                .filter(prefix -> prefix.isAbsolute() && !prefix.startsWith(root))
                .distinct()
                .toList()) {
            found.add(prefix.resolve("lib/node_modules"));
            for (Path python : entries(prefix.resolve("lib"), "python3*")) {
                found.addAll(entries(python, "{site,dist}-packages"));
            }
        }
        return found;
    }

    private static List<Path> entries(Path folder, String glob) throws IOException {
        List<Path> entries = new ArrayList<>();
        if (Files.isDirectory(folder) && Files.isReadable(folder)) {
            try (DirectoryStream<Path> listing = Files.newDirectoryStream(folder, glob)) {
                listing.forEach(entries::add);
            }
        }
        return entries;
    }
}
