package dev.turnout.delegation.internal.tools;

import dev.turnout.engine.internal.Uninterrupted;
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
    private final ToolEnvironment toolEnvironment;
    private final Path directory;
    private final List<McpConnection> connections = new ArrayList<>();
    private @Nullable CompletableFuture<List<Offer>> offered;

    private record Offer(String server, AgentTool instrument) {}

    McpServers(List<McpEntry> entries, ToolEnvironment toolEnvironment, Path directory) {
        this.entries = entries;
        this.toolEnvironment = toolEnvironment;
        this.directory = directory;
    }

    /** None if the thread is interrupted while a server starts; the interrupt then stays pending. */
    List<AgentTool> instruments(Toolsets toolsets) {
        try {
            return entries.stream().noneMatch(entry -> toolsets.allowsServer(entry.name()))
                    ? List.of()
                    : connect().get().stream()
                            .filter(offer -> toolsets.allowsServer(offer.server()))
                            .map(Offer::instrument)
                            .toList();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return List.of();
        } catch (ExecutionException e) {
            throw new IllegalStateException(e.getCause());
        }
    }

    private synchronized CompletableFuture<List<Offer>> connect() {
        if (offered == null) {
            entries.forEach(entry -> connections.add(new McpConnection(entry, toolEnvironment, directory)));
            List<CompletableFuture<List<AgentTool>>> each = connections.stream()
                    .map(connection -> CompletableFuture.supplyAsync(connection::open, Thread::startVirtualThread))
                    .toList();
            offered = CompletableFuture.supplyAsync(() -> gather(each), Thread::startVirtualThread);
        }
        return offered;
    }

    private List<Offer> gather(List<CompletableFuture<List<AgentTool>>> each) {
        Set<String> names = new HashSet<>();
        List<Offer> all = new ArrayList<>();
        for (int i = 0; i < each.size(); i++) {
            for (AgentTool instrument : each.get(i).join()) {
                String name = instrument.definition().name();
                if (names.add(name)) {
                    all.add(new Offer(entries.get(i).name(), instrument));
                } else {
                    toolEnvironment.warnings().accept("two MCP tools are named " + name + "; the second is left out");
                }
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
