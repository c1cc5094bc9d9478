package dev.turnout.lab.internal.eval;

import dev.turnout.lab.internal.present.Figures;
import dev.turnout.lab.internal.present.ProgressMeter;
import dev.turnout.routing.CallException;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.store.StoreException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes the runs that the journal lacks, a few at a time, until they are done or something stops it. */
final class RunScheduler {
    /** So many spoiled runs of one arm in a row mean that something is broken, and the other arms' money is wasted. */
    private static final int MOST_SPOILED = 3;

    private static final int ZEROS_TO_WARN = 9;

    private final TaskRunner.Bench bench;
    private final Journal journal;
    private final ExperimentFolder archive;
    private final ProgressMeter progress;
    private final Map<String, Integer> spoiledInARow = new HashMap<>();
    private final Predicate<PlannedRun> stillWanted;
    private final Deque<PlannedRun> waiting = new ArrayDeque<>();
    private int wanted;
    private int done;
    private int zeros;
    private boolean anyScore;
    private @Nullable String stop;

    RunScheduler(
            TaskRunner.Bench bench,
            Journal journal,
            ExperimentFolder archive,
            ProgressMeter progress,
            List<PlannedRun> slots,
            Predicate<PlannedRun> stillWanted) {
        this.stillWanted = stillWanted;
        this.bench = bench;
        this.journal = journal;
        this.archive = archive;
        this.progress = progress;
        slots.stream().filter(slot -> journal.find(slot).isEmpty()).forEach(waiting::add);
        // Last, or a few that always spoil would stop every later sitting.
        slots.stream()
                .filter(slot -> journal.find(slot).filter(run -> !run.counted()).isPresent())
                .forEach(waiting::add);
        wanted = slots.size();
        done = wanted - waiting.size();
    }

    /** Returns why it stopped early, if it did. An interrupt stops it, and is used up. */
    Optional<String> hold(int jobs) {
        if (done > 0) {
            progress.say("Resuming: %s of %s are done, and %s is spent."
                    .formatted(Figures.count(done), Figures.count(wanted, "run"), Figures.dollars(journal.spent())));
        }
        CompletableFuture<Void> workers = CompletableFuture.allOf(IntStream.range(0, jobs)
                .mapToObj(job -> CompletableFuture.runAsync(this::work, Thread::startVirtualThread))
                .toArray(CompletableFuture<?>[]::new));
        while (!workers.isDone()) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
            if (Thread.interrupted()) {
                stop("It was interrupted.");
                bench.interruption().cancel();
            }
            showProgress();
        }
        workers.join();
        synchronized (this) {
            return done == wanted ? Optional.empty() : Optional.ofNullable(stop);
        }
    }

    private void work() {
        for (PlannedRun slot = next(); slot != null; slot = next()) {
            try {
                TaskRunner trial = new TaskRunner(bench, slot);
                Optional<RunResult> run = trial.run();
                if (run.isPresent()) {
                    archive.keep(slot, trial.transcript(), trial.log());
                    journal.record(slot, run.get());
                    ended(slot, run.get());
                }
            } catch (CallException refusal) {
                stop(refusal.getMessage());
            } catch (IOException | UncheckedIOException | ConfigException | StoreException e) {
                stop("A run of " + slot.task().id() + " could not be set up or saved: " + e + ".");
            } catch (RuntimeException | Error e) {
                stop("Turnout failed.");
                throw e;
            }
        }
    }

    private synchronized @Nullable PlannedRun next() {
        while (!waiting.isEmpty() && !stillWanted.test(waiting.peek())) {
            waiting.remove();
            wanted--;
        }
        return stop == null ? waiting.poll() : null;
    }

    private synchronized void stop(String why) {
        if (stop == null) {
            stop = why;
        }
    }

    private synchronized void ended(PlannedRun slot, RunResult run) {
        if (!run.counted()) {
            if (spoiledInARow.merge(slot.contestant().name(), 1, Integer::sum) >= MOST_SPOILED) {
                stop(MOST_SPOILED + " runs of " + slot.contestant().name()
                        + " in a row could not be counted. Mend the cause.");
            }
            return;
        }
        spoiledInARow.remove(slot.contestant().name());
        done++;
        anyScore |= run.score() == null || run.score() > 0;
        if (!anyScore && ++zeros == ZEROS_TO_WARN) {
            progress.say("warning: all " + zeros
                    + " runs so far scored 0. If the scoring is at fault, press Ctrl-C. In the last, " + run.remark()
                    + ".");
        }
    }

    private synchronized void showProgress() {
        progress.show("Runs: %s of %s; %s spent or reserved"
                .formatted(Figures.count(done), Figures.count(wanted), Figures.dollars(journal.spent())));
    }
}
