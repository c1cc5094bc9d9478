package dev.turnout.testkit;

import org.jspecify.annotations.Nullable;

/**
 * A tool call, in a reply or in a request's history.
 *
 * @param id null in a reply lets the provider issue one
 * @param namespace the Responses namespace that holds the tool
 * @param arguments JSON text, or free text when {@code custom}
 * @param custom whether this calls a Responses custom tool
 */
public record FakeCall(@Nullable String id, @Nullable String namespace, String name, String arguments, boolean custom) {

    public static FakeCall of(String name, String arguments) {
        return new FakeCall(null, null, name, arguments, false);
    }

    public static FakeCall custom(String name, String input) {
        return new FakeCall(null, null, name, input, true);
    }

    public FakeCall withId(String id) {
        return new FakeCall(id, namespace, name, arguments, custom);
    }

    public FakeCall inNamespace(String namespace) {
        return new FakeCall(id, namespace, name, arguments, custom);
    }
}
