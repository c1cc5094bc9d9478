package dev.turnout.lab.internal.eval;

import dev.turnout.delegation.internal.tools.CommandResult;
import dev.turnout.lab.internal.present.Figures;
import dev.turnout.lab.internal.present.Finding;
import dev.turnout.lab.internal.present.FindingTable;
import dev.turnout.lab.internal.present.PlainText;
import dev.turnout.lab.internal.present.ProgressMeter;
import dev.turnout.wire.internal.Digest;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.Texts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Finds the commits whose tests fail on their parent and pass with them, twice each. */
final class TasksFromGit {
    private static final int MOST_COMMITS = 500;

    /** So many commits in a row whose own tests fail mean that the check is wrong. */
    private static final int MOST_BROKEN = 10;

    enum Verdict {
        VALID(""),
        NO_TESTED_CHANGE("changes no source, or no test"),
        BROKEN("does not build, or fails its own tests"),
        PASSES_BEFORE("has tests that pass without it"),
        FLAKY("has flaky tests");

        final String reason;

        Verdict(String reason) {
            this.reason = reason;
        }
    }

    final List<GitCommit> valid = new ArrayList<>();
    private final Map<Verdict, Integer> dropped = new EnumMap<>(Verdict.class);
    private String lastFailure = "";

    /** A commit that was found valid is noted in a folder, so that going on with an experiment does not check it again. */
    TasksFromGit(GitHistory history, int wanted, Path notes, ProgressMeter progress)
            throws IOException, InterruptedException {
        int brokenInARow = 0;
        for (Iterator<GitCommit> commits = history.commits(MOST_COMMITS).iterator();
                commits.hasNext() && valid.size() < wanted && brokenInARow < MOST_BROKEN; ) {
            GitCommit commit = commits.next();
            progress.show("Checking commits: " + valid.size() + " of " + wanted + " tasks found, "
                    + dropped.getOrDefault(Verdict.BROKEN, 0) + " commits fail their own tests");
            Path note = Files.createDirectories(notes)
                    .resolve(Digest.of(commit.id(), String.valueOf(history.method.check())));
            Verdict verdict = Files.exists(note) ? Verdict.VALID : judge(commit);
            if (verdict == Verdict.VALID) {
                Files.write(note, new byte[0]);
                valid.add(commit);
            } else {
                dropped.merge(verdict, 1, Integer::sum);
            }
            brokenInARow = verdict == Verdict.BROKEN
                    ? brokenInARow + 1
                    : verdict == Verdict.NO_TESTED_CHANGE ? brokenInARow : 0;
        }
    }

    String summary() {
        return Figures.count(valid.size(), "commit") + " can serve as tasks."
                + dropped.entrySet().stream()
                        .map(entry ->
                                " Dropped " + entry.getValue() + " where the commit " + entry.getKey().reason + ".")
                        .collect(Collectors.joining())
                + (valid.isEmpty() && !lastFailure.isEmpty() ? " The check last printed: " + lastFailure : "");
    }

    Finding finding() {
        return new Finding(
                "Tasks from git",
                List.of(new FindingTable(
                        "",
                        List.of(
                                FindingTable.words("commit"),
                                FindingTable.figures("test files"),
                                FindingTable.words("prompt")),
                        valid.stream()
                                .map(commit -> List.of(
                                        commit.task().id(),
                                        String.valueOf(commit.tests().size()),
                                        Texts.line(commit.message(), 80)))
                                .toList())),
                List.of(summary()));
    }

    ObjectNode json() {
        ObjectNode json = Json.object().put("version", 1);
        ArrayNode tasks = json.putArray("tasks");
        valid.forEach(commit -> commit.tests()
                .forEach(tasks.addObject()
                        .put("id", commit.task().id())
                        .put("commit", commit.id())
                        .put("prompt", commit.message())
                        .putArray("tests")::add));
        ObjectNode reasons = json.putObject("dropped");
        dropped.forEach((verdict, count) -> reasons.put(verdict.name().toLowerCase(Locale.ROOT), count));
        return json;
    }

    private Verdict judge(GitCommit commit) throws IOException, InterruptedException {
        if (!commit.changesSourceAndTests() || commit.message().isEmpty()) {
            return Verdict.NO_TESTED_CHANGE;
        }
        if (!passes(commit, commit.id())) {
            return Verdict.BROKEN;
        }
        if (passes(commit, commit.parent())) {
            return Verdict.PASSES_BEFORE;
        }
        return passes(commit, commit.id()) && !passes(commit, commit.parent()) ? Verdict.VALID : Verdict.FLAKY;
    }

    /** Scores some files as a run's are scored. */
    private boolean passes(GitCommit commit, String files) throws IOException, InterruptedException {
        try (RunFolder scratch = new RunFolder()) {
            commit.checkOut(files, scratch.work());
            commit.putTests(commit.id(), scratch.work());
            CommandResult exit = commit.check(scratch.work());
            lastFailure = exit.code().orElse(1) == 0
                    ? lastFailure
                    : PlainText.inert(Texts.end(exit.printed().strip(), 300));
            return exit.code().orElse(1) == 0;
        }
    }
}
