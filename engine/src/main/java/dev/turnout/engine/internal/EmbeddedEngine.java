package dev.turnout.engine.internal;

import dev.turnout.engine.internal.config.RoutesConfig;
import dev.turnout.ledger.internal.Ledger;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.InstantSource;

/** An engine with a ledger and event loops of its own, for a process that is not a gateway. */
public final class EmbeddedEngine implements AutoCloseable {
    private final Vertx vertx;
    private final Engine engine;

    private EmbeddedEngine(Vertx vertx, Engine engine) {
        this.vertx = vertx;
        this.engine = engine;
    }

    public static EmbeddedEngine open(RoutesConfig config, String store, Path home, InstantSource clock) {
        Ledger ledger = Ledger.open(store, home, clock);
        Vertx vertx = Vertx.vertx(new VertxOptions()
                .setEventLoopPoolSize(2)
                .setUseDaemonThread(true)
                .setFileSystemOptions(new FileSystemOptions().setClassPathResolvingEnabled(false)));
        try {
            return new EmbeddedEngine(vertx, new Engine(vertx, config, ledger, clock, new SecureRandom()));
        } catch (RuntimeException e) {
            close(vertx, ledger);
            throw e;
        }
    }

    public Engine engine() {
        return engine;
    }

    /** Cancels every turn, and waits for their receipts. */
    public void stopTurns() {
        engine.open().stopAll();
        engine.open().awaitNone(Duration.ofSeconds(5));
    }

    @Override
    public void close() {
        close(vertx, engine.ledger());
    }

    private static void close(Vertx vertx, Ledger ledger) {
        // Not await(), which an interrupted thread would skip, and the ledger's last writes with it.
        vertx.close().toCompletionStage().toCompletableFuture().join();
        ledger.close();
    }
}
