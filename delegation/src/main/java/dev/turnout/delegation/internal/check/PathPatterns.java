package dev.turnout.delegation.internal.check;

import dev.turnout.delegation.internal.tools.Glob;
import java.util.List;
import java.util.stream.Stream;

/** Globs as a {@code .gitignore} has them: a name anywhere, a path from the top, or a folder with all that it holds. */
record PathPatterns(List<Glob> globs) {
    static PathPatterns of(Stream<String> written) {
        return new PathPatterns(written.map(String::strip)
                .flatMap(PathPatterns::spellings)
                .map(Glob::of)
                .toList());
    }

    private static Stream<String> spellings(String glob) {
        String bare = glob.replaceFirst("^\\.?/", "").replaceFirst("/$", "");
        boolean anchored = bare.contains("/") || glob.matches("\\.?/.*");
        String folder = (anchored ? "" : "**/") + bare + "/*";
        // A star here also matches slashes, so a pattern of names must not be taken for one of folders.
        return glob.endsWith("/") ? Stream.of(folder) : bare.contains("*") ? Stream.of(bare) : Stream.of(bare, folder);
    }

    boolean matches(String path) {
        String name = path.substring(path.lastIndexOf('/') + 1);
        return globs.stream().anyMatch(glob -> glob.matches(glob.written().contains("/") ? path : name));
    }
}
