package dev.turnout.delegation.internal.tools;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** The configured MCP servers. All children share one connection to each, made when the first of them starts. */
final class McpServers implements AutoCloseable {
    private final List<McpEntry> entries;
    private final Premises premises;
    private final Path directory;
    private final List<McpConnection> connections = new ArrayList<>();
    private @Nullable CompletableFuture<List<Instrument>> offered;

    McpServers(List<McpEntry> entries, Premises premises, Path directory) {
        this.entries = entries;
        this.premises = premises;
        this.directory = directory;
    }

    /** None if the thread is interrupted while a server starts; the interrupt then stays pending. */
    List<Instrument> instruments() {
        try {
            return entries.isEmpty() ? List.of() : connect().get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return List.of();
        } catch (ExecutionException e) {
            throw new IllegalStateException(e.getCause());
        }
    }

    private synchronized CompletableFuture<List<Instrument>> connect() {
        if (offered == null) {
            entries.forEach(entry -> connections.add(new McpConnection(entry, premises, directory)));
            List<CompletableFuture<List<Instrument>>> each = connections.stream()
                    .map(connection -> CompletableFuture.supplyAsync(connection::open, Thread::startVirtualThread))
                    .toList();
            offered = CompletableFuture.supplyAsync(() -> gather(each), Thread::startVirtualThread);
        }
        return offered;
    }

    private List<Instrument> gather(List<CompletableFuture<List<Instrument>>> each) {
        Set<String> names = new HashSet<>();
        List<Instrument> all = new ArrayList<>();
        for (Instrument instrument :
                each.stream().flatMap(server -> server.join().stream()).toList()) {
            String name = instrument.definition().name();
            if (names.add(name)) {
                all.add(instrument);
            } else {
                premises.warnings().accept("two MCP tools are named " + name + "; the second is left out");
            }
        }
        return List.copyOf(all);
    }

    @Override
    public synchronized void close() {
        offered = CompletableFuture.completedFuture(List.of());
        connections.forEach(connection -> Uninterrupted.run(connection::close));
        connections.clear();
    }
}
