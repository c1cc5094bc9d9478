package dev.turnout.delegation.internal.tools;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.turnout.delegation.internal.settings.KnownSecrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code search_files}: lines by regular expression, or files by name. The order is the same on every run. */
final class FileSearch {
    private static final Set<String> NOT_ENTERED =
            Set.of(".git", ".hg", ".svn", ".worktrees", "node_modules", ".venv", "__pycache__");
    private static final int LONGEST_LINE = 300;
    private static final int LONGEST_PATTERN = 1_000;

    private final PathPolicy pathPolicy;
    private final KnownSecrets secrets;

    FileSearch(PathPolicy pathPolicy, KnownSecrets secrets) {
        this.pathPolicy = pathPolicy;
        this.secrets = secrets;
    }

    AgentTool instrument() {
        return AgentTool.builtIn("search_files", arguments -> {
            Path start = pathPolicy.resolveFile(arguments.stringOr("path", "."));
            if (Files.notExists(start)) {
                throw new NoSuchFileException(start.toString());
            }
            Search search = new Search(arguments, start);
            search.visit(start);
            return search.report();
        });
    }

    private static String pattern(ToolArguments arguments, String name, String fallback) {
        String pattern = arguments.stringOr(name, fallback);
        if (pattern.length() > LONGEST_PATTERN) {
            throw new ToolFailure("`" + name + "` is longer than " + LONGEST_PATTERN + " characters");
        }
        return pattern;
    }

    /** RE2 runs in linear time, so no pattern that a model writes can hang the search. */
    private static Pattern regex(String pattern) {
        // RE2/J copies out what is repeated, so nested counts would fill the heap.
        long copies = 1;
        var counts = Pattern.compile("\\{(?:\\d*,)?(\\d{1,4}),?\\}").matcher(pattern);
        while (counts.find() && copies <= 10_000) {
            copies *= Math.max(1, Integer.parseInt(counts.group(1)));
        }
        if (copies > 10_000) {
            throw new ToolFailure("the pattern's {counts} multiply to more than 10000; use * or + instead");
        }
        try {
            return Pattern.compile(pattern);
        } catch (PatternSyntaxException e) {
            throw new ToolFailure("the pattern is not an RE2 regular expression: " + e.getMessage());
        }
    }

    private final class Search {
        private final Path root = pathPolicy.root();
        private final List<Path> hidden = pathPolicy.hidden();
        private final Path start;
        private final Glob names;
        private final @Nullable Pattern content;
        private final int limit;
        private final StringBuilder hits = new StringBuilder();
        private int count;
        private int unread;
        private boolean more;

        Search(ToolArguments arguments, Path start) throws IOException {
            String target = arguments.stringOr("target", "content");
            if (!target.equals("content") && !target.equals("files")) {
                throw new ToolFailure("`target` must be content or files");
            }
            boolean byName = target.equals("files");
            this.start = start;
            this.names = Glob.of(pattern(arguments, byName ? "pattern" : "file_glob", "*"));
            this.content = byName ? null : regex(pattern(arguments, "pattern", arguments.string("pattern")));
            this.limit = arguments.positiveOr("limit", 100);
        }

        void visit(Path path) throws InterruptedException {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            try {
                if (more
                        || PathPolicy.isAmong(hidden, path)
                        || (path.toString().contains("/.") && pathPolicy.isUsersDotFile(root, path))) {
                    return;
                }
                if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
                    enter(path);
                } else if (Files.isRegularFile(path, NOFOLLOW_LINKS) && isWanted(path)) {
                    look(path);
                }
            } catch (IOException | ToolFailure e) {
                unread++;
            }
        }

        private void enter(Path folder) throws IOException, InterruptedException {
            List<Path> entries;
            try (Stream<Path> listing = Files.list(folder)) {
                entries = listing.sorted().toList();
            }
            for (Path entry : entries) {
                if (!NOT_ENTERED.contains(entry.getFileName().toString())) {
                    visit(entry);
                }
            }
        }

        private boolean isWanted(Path file) {
            return Stream.of(file.getFileName(), start.relativize(file), root.relativize(file))
                    .anyMatch(name -> names.matches(name.toString()));
        }

        private void look(Path file) throws IOException, InterruptedException {
            if (content == null) {
                add(root.relativize(file).toString());
                return;
            }
            Lock lock = FileTools.lockOf(file);
            lock.lockInterruptibly();
            try {
                Iterator<String> lines =
                        EditableText.read(pathPolicy, file).text().lines().iterator();
                for (int number = 1; lines.hasNext() && !more; number++) {
                    String line = lines.next();
                    if (content.matcher(line).find()) {
                        add(root.relativize(file) + ":" + number + ":"
                                + BoundedOutput.shorten(secrets.redact(line), LONGEST_LINE));
                    }
                }
            } finally {
                lock.unlock();
            }
        }

        private void add(String hit) {
            more = count == limit || hits.length() + hit.length() > BoundedOutput.ROOM;
            if (!more) {
                count++;
                hits.append(hit).append('\n');
            }
        }

        String report() {
            return (count == 0 ? "No matches.\n" : hits)
                    + (more ? "[there are more; narrow the search]\n" : "")
                    + (unread > 0 ? "[not searched, as binary, over 8 MiB or unreadable: " + unread + "]\n" : "");
        }
    }
}
