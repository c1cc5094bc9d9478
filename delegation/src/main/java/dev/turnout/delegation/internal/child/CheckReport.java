package dev.turnout.delegation.internal.child;

import dev.turnout.delegation.internal.check.CheckResult;
import dev.turnout.delegation.internal.check.NewTest;
import dev.turnout.delegation.internal.check.Protection;
import dev.turnout.delegation.internal.check.Workspace;
import dev.turnout.routing.Receipt;
import dev.turnout.wire.internal.Texts;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Writes what happens to a checked task into the details of its result, as it happens. */
record CheckReport(Child child, ObjectNode details) {
    /** The last line of a check's output, to follow a sentence. */
    static String lastLine(CheckResult result) {
        return result.output().isEmpty()
                ? ""
                : " It ended: "
                        + Texts.line(result.output().substring(result.output().lastIndexOf('\n') + 1), 200);
    }

    /** The latest run of the check. */
    void checked(CheckResult result) {
        details.putObject("check")
                .put("command", child.withoutSecrets(result.command()))
                .put("exit_status", result.status())
                .put("output", child.withoutSecrets(result.output()));
    }

    /** The same for a run on an attempt's work, which counts as failed until it is said to have {@link #passed}. */
    void judged(CheckResult result) {
        checked(result);
        details.put("verification", "failed");
    }

    void wroteTest(@Nullable NewTest test, Receipt.Rung writer) {
        ObjectNode written = details.putObject("test_first")
                .put("label", writer.label())
                .put("model", writer.model())
                .put("cost_usd", writer.costUsd());
        if (test != null) {
            test.paths()
                    .forEach(written.put("command", child.withoutSecrets(test.command()))
                            .putArray("files")::add);
        }
    }

    /** Keeps an attempt's patch. The last attempt's is the task's. */
    void attempted(Workspace workspace, Protection.Diff diff, int number, boolean last) throws IOException {
        diff.paths().forEach(details.putArray("files_changed")::add);
        Set<String> refused = new TreeSet<>(diff.refused());
        details.path("protected_changes").forEach(path -> refused.add(path.asString()));
        if (!refused.isEmpty()) {
            refused.forEach(details.putArray("protected_changes")::add);
        }
        details.putNull("diff");
        if (!diff.changes().isEmpty()) {
            Path patch = child.file(last ? ".patch" : "-attempt-" + number + ".patch");
            workspace.store().writePatch(diff.changes(), patch);
            if (last) {
                details.put("diff", patch.toString());
            } else {
                details.withArrayProperty("earlier_diffs").add(patch.toString());
            }
        }
    }

    void passed(boolean passedBefore) {
        details.put("verification", passedBefore ? "no_regression" : "verified");
    }

    void applied(@Nullable CheckResult recheck) {
        details.put("applied", true);
        if (recheck != null) {
            checked(recheck);
            child.status.progress("Other files had changed meanwhile, and the check passed with those changes too.");
        }
    }

    void withheld(String reason) {
        details.put("apply_note", "Nothing was applied, because " + reason + ". The patch is kept.");
    }

    ChildOutcome failed(@Nullable String summary, String code, String error) {
        details.put("verification", "failed");
        return new ChildOutcome(ChildOutcome.Row.CHECK_FAILED, summary, code, error);
    }
}
