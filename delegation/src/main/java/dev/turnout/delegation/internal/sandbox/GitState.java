package dev.turnout.delegation.internal.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.turnout.delegation.internal.git.Repository;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a git command can change in a git directory, as plain data.
 *
 * @param refs the object that each names, without the stash
 * @param files the text of those of {@link #FILES} that exist
 * @param indexVersion differs whenever the index has been written
 */
record GitState(Map<String, String> refs, Map<String, String> files, String indexVersion) {
    /** The current branch, and a merge or the like that is under way. None of them can make git run anything. */
    static final List<String> FILES =
            List.of("HEAD", "ORIG_HEAD", "MERGE_HEAD", "MERGE_MSG", "MERGE_MODE", "CHERRY_PICK_HEAD", "REVERT_HEAD");

    static final String OBJECT_ID = "[0-9a-f]{40}(?:[0-9a-f]{24})?";

    private static final Pattern REF = Pattern.compile("(" + OBJECT_ID + ") (refs/(?:heads|tags|remotes|notes)/\\S+)");
    private static final int LARGEST_FILE = 64 << 20;

    /** The user's repository, whose refs may be stored in any of git's formats. */
    static GitState of(Repository repository) throws IOException {
        String refs = repository
                .git()
                .run("for-each-ref", "--format=%(if)%(symref)%(then)%(else)%(objectname) %(refname)%(end)")
                .text();
        Map<String, String> files = files(repository.gitDirectory());
        if (repository.config().get("extensions.refstorage").orElse("").equals("reftable")) {
            String branch = repository.git().attempt("", "symbolic-ref", "HEAD").text();
            String head =
                    branch.isEmpty() ? repository.git().run("rev-parse", "HEAD").text() : "ref: " + branch;
            files.put("HEAD", head + "\n");
        }
        return new GitState(refs(refs.lines()), files, indexVersion(repository.gitDirectory()));
    }

    /** A directory that an agent has written to. It is read without git, which would obey the settings in it. */
    static GitState in(Path directory) throws IOException {
        Map<String, String> refs = refs(text(directory.resolve("packed-refs")).lines());
        if (Files.isDirectory(directory.resolve("refs"), NOFOLLOW_LINKS)) {
            try (Stream<Path> loose = Files.walk(directory.resolve("refs"))) {
                for (Path file :
                        loose.filter(path -> !path.toString().endsWith(".lock")).toList()) {
                    refs.putAll(refs(Stream.of(text(file).strip() + " " + directory.relativize(file))));
                }
            }
        }
        return new GitState(refs, files(directory), indexVersion(directory));
    }

    /** A regular file's text, and nothing for anything else. */
    static String text(Path file) throws IOException {
        if (!Files.isRegularFile(file, NOFOLLOW_LINKS)) {
            return "";
        }
        try (InputStream in = Files.newInputStream(file, NOFOLLOW_LINKS)) {
            return new String(in.readNBytes(LARGEST_FILE), UTF_8);
        }
    }

    String packedRefs() {
        return refs.entrySet().stream()
                .map(ref -> ref.getValue() + " " + ref.getKey() + "\n")
                .collect(Collectors.joining());
    }

    private static Map<String, String> refs(Stream<String> lines) {
        Map<String, String> refs = new TreeMap<>();
        lines.map(REF::matcher).filter(Matcher::matches).forEach(ref -> refs.put(ref.group(2), ref.group(1)));
        return refs;
    }

    private static Map<String, String> files(Path directory) throws IOException {
        Map<String, String> files = new HashMap<>();
        for (String name : FILES) {
            if (Files.isRegularFile(directory.resolve(name), NOFOLLOW_LINKS)) {
                files.put(name, text(directory.resolve(name)));
            }
        }
        return files;
    }

    private static String indexVersion(Path directory) throws IOException {
        Path index = directory.resolve("index");
        if (!Files.isRegularFile(index, NOFOLLOW_LINKS)) {
            return "";
        }
        BasicFileAttributes file = Files.readAttributes(index, BasicFileAttributes.class, NOFOLLOW_LINKS);
        return file.fileKey() + " " + file.lastModifiedTime() + " " + file.size();
    }
}
