package dev.turnout.delegation.internal.mcp;

import dev.turnout.delegation.progress.Subagent;
import dev.turnout.delegation.progress.SubagentEvent;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Tells of one call's children when they start or end, and at every heartbeat. A slow client holds up no child. */
final class McpProgress implements Consumer<SubagentEvent>, AutoCloseable {
    private final Semaphore news = new Semaphore(0);
    private final CompletableFuture<Boolean> silent = new CompletableFuture<>();
    private volatile boolean closed;
    private int asked;
    private int ended;
    private String latest = "";

    /** MCP wants each notice's number above the last, even when nothing has ended, so the numbers count notices. */
    McpProgress(Duration heartbeat, BiConsumer<Integer, String> notices) {
        Thread.ofVirtual().name("turnout-mcp-progress").start(() -> {
            try {
                for (int count = 1; awaitNews(heartbeat); count++) {
                    notices.accept(count, message());
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            } finally {
                silent.complete(true);
            }
        });
    }

    @Override
    public synchronized void accept(SubagentEvent event) {
        Subagent child = event.subagent();
        String name = child.id() + (child.label() == null ? "" : " (" + child.label() + ")");
        latest = name + ": " + (child.running() ? child.activity() : child.status());
        switch (event.kind()) {
            case SPAWN_REQUESTED -> asked++;
            case START -> news.release();
            case COMPLETE -> {
                ended++;
                news.release();
            }
            case TEXT, TOOL, CHECK -> {}
        }
    }

    /** Returns after the last notice, since none may follow the response. */
    @Override
    public void close() {
        closed = true;
        news.release();
        silent.join();
    }

    private boolean awaitNews(Duration heartbeat) throws InterruptedException {
        if (news.tryAcquire(heartbeat.toMillis(), TimeUnit.MILLISECONDS)) {
            news.drainPermits();
        }
        return !closed;
    }

    private synchronized String message() {
        return ended + " of " + asked + " tasks have ended. " + latest;
    }
}
