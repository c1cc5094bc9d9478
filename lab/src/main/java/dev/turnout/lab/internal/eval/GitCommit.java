package dev.turnout.lab.internal.eval;

import dev.turnout.delegation.internal.tools.CommandResult;
import dev.turnout.wire.Conversation;
import dev.turnout.wire.Message;
import dev.turnout.wire.Role;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A commit as a task: its message is the prompt, its parent's files are the start, and its tests give the score. */
record GitCommit(GitHistory history, String id, String parent, String message, List<String> changed) {
    private static final Pattern TEST = Pattern.compile(
            "(^|/)(tests?|__tests__|specs?|testdata|__snapshots__)/|(^|/)(test_[^/]*|conftest\\.py|tests?\\.\\w+)$|[._-](test|spec)\\.\\w+$|[a-z](Tests?|IT)\\.(java|kt|scala|cs|swift)$");
    private static final Pattern PROSE = Pattern.compile(
            "(?i)\\.(md|rst|txt|adoc)$|^(docs?|\\.github)/|(^|/)(changes|changelog|license|authors)[^/]*$");

    static boolean isTest(String path) {
        return TEST.matcher(path).find();
    }

    List<String> tests() {
        return changed.stream().filter(GitCommit::isTest).toList();
    }

    boolean changesSourceAndTests() {
        return !tests().isEmpty()
                && changed.stream()
                        .anyMatch(path -> !isTest(path) && !PROSE.matcher(path).find());
    }

    void checkOutParent(Path folder) throws IOException {
        checkOut(parent, folder);
    }

    void checkOut(String commit, Path folder) throws IOException {
        history.checkOut(commit, path -> true, folder);
        history.linkDependencies(folder);
    }

    /** Replaces every test in a folder with those of a commit, so that nothing done to tests counts. */
    void putTests(String commit, Path folder) throws IOException {
        List<Path> own;
        try (Stream<Path> files = Files.walk(folder)) {
            own = files.filter(file -> !Files.isDirectory(file, LinkOption.NOFOLLOW_LINKS)
                            && !file.toString().contains("/node_modules/")
                            && isTest(folder.relativize(file).toString()))
                    .toList();
        }
        for (Path file : own) {
            Files.delete(file);
        }
        history.checkOut(commit, GitCommit::isTest, folder);
    }

    CommandResult check(Path folder) throws InterruptedException {
        return history.check(folder, tests());
    }

    EvalTask task() {
        String json = Json.object().put("id", id).put("prompt", message).toString();
        TaskDefaults method = history.method;
        return new EvalTask(
                id.substring(0, 12),
                method.digest(json, method.command(), method.check()),
                Conversation.of(Message.of(Role.USER, message)),
                false,
                List.of(),
                method.check(),
                method.command(),
                null,
                Json.object().put("prompt", message).toString(),
                this);
    }
}
