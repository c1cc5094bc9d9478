package dev.turnout.delegation.internal.check;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.turnout.delegation.internal.snapshot.Checkpoint;
import dev.turnout.delegation.internal.snapshot.Merge;
import dev.turnout.delegation.internal.snapshot.Snapshot;
import dev.turnout.delegation.internal.snapshot.SnapshotArchive;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Applies work that has passed to the user's files, all of it or none. */
public final class Landing {
    /** How often the check is run again for a tree that keeps changing. */
    private static final int MOST_CHECKS = 3;

    /** One task lands in a tree at a time, so that each is checked with the work of those before it. */
    private static final LoadingCache<Path, Lock> LOCKS =
            Caffeine.newBuilder().weakValues().build(root -> new ReentrantLock(true));

    /** How it went. */
    public sealed interface Result {}

    /** {@code recheck} is null if nothing else had changed. */
    public record Applied(@Nullable CheckResult recheck) implements Result {}

    /** Others have changed files, and the check fails on both together. */
    public record FailsMerged(CheckResult recheck) implements Result {}

    /** Nothing was written, for a reason that is not the work's fault. */
    public record Withheld(String reason) implements Result {}

    private Landing() {}

    /** The checkpoint is told before the first write, so that it can be undone. */
    public static Result land(Check check, Protection.Diff diff, Checkpoint checkpoint) throws IOException {
        Lock lock = LOCKS.get(check.workspace().root());
        boolean locked = check.cancellation()
                .interrupting(() -> {
                    lock.lockInterruptibly();
                    return true;
                })
                .isPresent();
        if (!locked) {
            return new Withheld("the task was stopped");
        }
        try {
            return landAlone(check, diff, checkpoint);
        } finally {
            lock.unlock();
        }
    }

    private static Result landAlone(Check check, Protection.Diff diff, Checkpoint checkpoint) throws IOException {
        Workspace workspace = check.workspace();
        String checked = workspace.original().tree();
        CheckResult recheck = null;
        checkpoint.beforeWriting(workspace.root());
        if (SnapshotArchive.treeOf(workspace.root()).isEmpty()) {
            checkpoint.cover(workspace.root());
        }
        for (int checks = 0; !check.cancellation().cancelled(); checks++) {
            Snapshot now = workspace.captureNow();
            Merge merge = workspace.merge(check.landing(diff).changes());
            if (!merge.conflicts().isEmpty()) {
                return new Withheld(
                        "others have meanwhile changed the same lines in " + String.join(", ", merge.conflicts()));
            }
            if (now.tree().equals(checked) && merge.apply()) {
                return new Applied(recheck);
            }
            if (checks == MOST_CHECKS) {
                return new Withheld("other files kept changing while the check ran");
            }
            recheck = check.judge(now, diff).result();
            if (!recheck.passed() && !check.cancellation().cancelled()) {
                return new FailsMerged(recheck);
            }
            checked = now.tree();
        }
        return new Withheld("the task was stopped");
    }
}
