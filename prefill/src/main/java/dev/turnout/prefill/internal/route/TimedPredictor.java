package dev.turnout.prefill.internal.route;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.turnout.prefill.internal.encoder.Encoder;
import dev.turnout.prefill.internal.encoder.EncodingSpec;
import dev.turnout.prefill.internal.model.Checkpoint;
import dev.turnout.wire.internal.Digest;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;

/** Predicts for a live turn, within a time limit. */
final class TimedPredictor {
    private static final int MAX_WAITING = 256;
    private static final int THREADS = Runtime.getRuntime().availableProcessors();

    /** Native code would hold a virtual thread's carrier, and with it the turns of every other route. */
    private static final Executor NATIVE = new ThreadPoolExecutor(
            THREADS,
            THREADS,
            0,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(MAX_WAITING),
            Thread.ofPlatform().name("turnout-encoder-", 1).daemon().factory());

    /** Shared between routers, so that a sweep over the tolerance encodes each prompt once. */
    private static final Cache<String, double[]> RECENT =
            Caffeine.newBuilder().maximumSize(100_000).build();

    private final Checkpoint checkpoint;
    private final Encoder encoder;
    private final Duration timeout;
    private final String identity;
    private final Executor executor;

    TimedPredictor(Checkpoint checkpoint, Encoder encoder, Duration timeout) {
        this.checkpoint = checkpoint;
        this.encoder = encoder;
        this.timeout = timeout;
        this.identity = Digest.of(
                checkpoint.fingerprint(),
                encoder.recipe().layers().stream().map(encoder::key).collect(Collectors.joining()));
        this.executor = encoder.recipe() instanceof EncodingSpec.Onnx ? NATIVE : Thread::startVirtualThread;
    }

    /** Each of the checkpoint's models' chance of success. A failure's message is fit for a receipt. */
    double[] chances(String prompt) throws IOException {
        String key = Digest.of(identity, prompt);
        double[] chances = RECENT.getIfPresent(key);
        if (chances == null) {
            chances = compute(prompt);
            RECENT.put(key, chances);
        }
        return chances;
    }

    private double[] compute(String prompt) throws IOException {
        FutureTask<double[]> task = new FutureTask<>(() -> checkpoint
                .predictor()
                .chances(prompt, encoder.encode(List.of(prompt)).getFirst()));
        try {
            executor.execute(task);
            return task.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (RejectedExecutionException e) {
            throw new IOException(MAX_WAITING + " prompts are already waiting for it", e);
        } catch (TimeoutException e) {
            throw new IOException("no answer within " + timeout.toMillis() + " ms", e);
        } catch (ExecutionException e) {
            throw new IOException(
                    e.getCause() == null ? e.toString() : e.getCause().getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("the turn was cancelled", e);
        } finally {
            task.cancel(true);
        }
    }
}
