package dev.turnout.routing.internal.judge;

import dev.turnout.routing.Settings;
import dev.turnout.wire.internal.Resources;

/** The built-in prompts and schemas, each a resource beside the class that uses it. */
public final class Prompts {
    private Prompts() {}

    public static String load(Class<?> owner, String name) {
        return Resources.text(owner, name).strip();
    }

    /** The user's own text where the file has one, else the built-in one. */
    public static String orDefault(Settings.Value own, Class<?> owner, String name) {
        return own.present() ? own.text() : load(owner, name);
    }
}
