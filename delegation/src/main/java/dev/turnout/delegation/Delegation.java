package dev.turnout.delegation;

import dev.turnout.delegation.internal.child.Child;
import dev.turnout.delegation.internal.host.AgentRuntime;
import dev.turnout.delegation.internal.route.Routing;
import dev.turnout.delegation.internal.settings.Home;
import dev.turnout.delegation.internal.tree.CallResult;
import dev.turnout.delegation.internal.tree.DelegationSession;
import dev.turnout.delegation.progress.Subagent;
import dev.turnout.delegation.progress.SubagentEvent;
import dev.turnout.routing.ConfigException;
import dev.turnout.wire.Tool;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The tool {@code delegate_task}: it runs sub-tasks as child agents, each on the model that the settings in Turnout's
 * home give it. Safe to share between threads.
 *
 * <pre>{@code
 * try (Delegation delegation = Delegation.builder().open()) {
 *     Delegation.Result result = delegation.call("{\"tasks\": [{\"goal\": \"Count the tests\"}]}");
 * }
 * }</pre>
 */
public final class Delegation implements AutoCloseable {
    /**
     * What the tool returns.
     *
     * @param error whether the whole call failed, so that no child ran
     */
    public record Result(String json, boolean error) {}

    private final AgentRuntime host;
    private final DelegationSession root;
    private final AtomicBoolean closed = new AtomicBoolean();

    private Delegation(AgentRuntime host) {
        this.host = host;
        this.root = new DelegationSession(host, "java");
    }

    public static Builder builder() {
        return new Builder();
    }

    /** The name, description and JSON Schema to offer a model, under the settings as they are now. */
    public Tool tool() {
        return host.routing().tool();
    }

    /** As {@link #call(String, Consumer)}, without a listener. */
    public Result call(String argumentsJson) {
        return call(argumentsJson, event -> {});
    }

    /**
     * Runs the tool, under the settings as they are now, and waits for its children. Interrupting the thread stops
     * them; their partial results are returned, and the thread stays interrupted.
     *
     * @param listener hears this call's children, on their threads
     */
    public Result call(String argumentsJson, Consumer<SubagentEvent> listener) {
        if (closed.get()) {
            throw new IllegalStateException("this Delegation is closed");
        }
        CallResult result;
        try {
            Routing routing = host.routing();
            result = root.call(
                    argumentsJson,
                    new DelegationSession.Caller(routing, routing.root(), DelegationSession.Delivery.JOINED, listener));
        } catch (ConfigException e) {
            result = CallResult.failure(String.valueOf(e.getMessage()));
        }
        return new Result(result.json(), result.error());
    }

    /** The running children of every call. */
    public List<Subagent> subagents() {
        return root.children().stream().map(Child::snapshot).toList();
    }

    /** Stops every child, and returns when none has a process or a request left. Not to be called by a listener. */
    public void stop() {
        root.stop();
    }

    /** Stops every child, and stores the last receipts. */
    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            root.close();
            host.close();
        }
    }

    /** Where the settings are, and where the children work. */
    public static final class Builder {
        private Map<String, String> environment = System.getenv();
        private @Nullable Path home;
        private String profile = Home.DEFAULT;
        private @Nullable Path routes;
        private Path directory = Path.of("");
        private Consumer<String> warnings =
                warning -> System.getLogger(Delegation.class.getName()).log(System.Logger.Level.WARNING, warning);

        private Builder() {}

        /** The variables that hold keys. Default: the process's. */
        public Builder environment(Map<String, String> variables) {
            environment = Map.copyOf(variables);
            return this;
        }

        /** The folder with {@code config.yaml}. Default: {@code TURNOUT_HOME}, else {@code ~/.turnout}. */
        public Builder home(Path folder) {
            home = folder;
            return this;
        }

        /** The profile that delegates. Default: the home folder itself. */
        public Builder profile(String name) {
            profile = name;
            return this;
        }

        /** The routes file. Default: the home's {@code routes.toml}, if there is one. */
        public Builder routes(Path file) {
            routes = file;
            return this;
        }

        /** Where children work. Default: the process's directory. */
        public Builder workingDirectory(Path folder) {
            directory = folder;
            return this;
        }

        /** Hears of doubtful settings and the like. Default: the log. */
        public Builder warnings(Consumer<String> listener) {
            warnings = listener;
            return this;
        }

        /** Reads the settings and opens the ledger. A {@link ConfigException} names the first fault in a file. */
        public Delegation open() {
            Home folder = new Home(home == null ? Home.folderIn(environment) : home, environment, profile);
            return new Delegation(AgentRuntime.open(new AgentRuntime.Setup(
                    folder,
                    routes,
                    null,
                    directory.toAbsolutePath().normalize(),
                    false,
                    InstantSource.system(),
                    warnings)));
        }
    }
}
