package dev.turnout.delegation.backend;

import dev.turnout.routing.Settings;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/**
 * Decides where delegated tasks run, when {@code delegation.backend} names it. Found through {@link ServiceLoader}.
 * Everything else about a child, from its tools to its receipt, is Turnout's.
 */
public interface DelegationBackend {
    /** The value of {@code delegation.backend} that chooses this backend. {@code default} is taken. */
    String name();

    /** Reads {@code delegation.backends.<name>}, which may be empty. A key that it does not ask for is an error. */
    Policy configure(Settings settings);

    /** The name shown in pickers. */
    default String displayName() {
        return name();
    }

    /** One line shown in pickers. */
    default String summary() {
        return "";
    }

    /** Whether the backend can run here. Must not use the network. */
    default boolean isAvailable() {
        return true;
    }

    /** A configured backend. Called from many threads. */
    interface Policy {
        /** Where a task runs; {@link Placement#PARENT} for wherever its parent does. */
        Placement place(Task task) throws RefusedException;

        /** What each task may say beyond its goal. Must be the same on every call, since prompts are cached. */
        default List<Parameter> parameters() {
            return List.of();
        }

        /** Text for the end of the tool's description. */
        default String guidance() {
            return "";
        }
    }

    /**
     * An optional text parameter of each task.
     *
     * @param name matches {@code [a-z][a-z0-9_]{0,63}}, and is none of the tool's own
     * @param choices the values allowed; empty for any text
     */
    record Parameter(String name, String description, List<String> choices) {
        public Parameter {
            choices = List.copyOf(choices);
        }
    }

    /**
     * A task to place.
     *
     * @param arguments the declared parameters that it was given, already checked against their choices
     */
    record Task(int index, String goal, @Nullable String context, Map<String, String> arguments) {
        public Task {
            arguments = Map.copyOf(arguments);
        }
    }
}
