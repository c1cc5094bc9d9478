package dev.turnout.routing.internal.judge;

import dev.turnout.routing.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/** The built-in prompts and schemas, each a resource beside the class that uses it. */
public final class Prompts {
    private Prompts() {}

    public static String load(Class<?> owner, String name) {
        try (InputStream in = Objects.requireNonNull(owner.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The user's own text where the file has one, else the built-in one. */
    public static String orDefault(Settings.Value own, Class<?> owner, String name) {
        return own.present() ? own.text() : load(owner, name);
    }
}
