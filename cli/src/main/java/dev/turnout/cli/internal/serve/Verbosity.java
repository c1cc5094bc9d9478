package dev.turnout.cli.internal.serve;

import java.util.Locale;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;

/** How much {@code serve} says, least first. It is read from {@code RUST_LOG}, as Switchyard's is. */
enum Verbosity {
    OFF(Level.OFF),
    ERROR(Level.SEVERE),
    WARN(Level.WARNING),
    INFO(Level.INFO),
    DEBUG(Level.FINE),
    TRACE(Level.FINEST);

    /** Held here, since a logger that nobody holds forgets its level. */
    private static final Logger OURS = Logger.getLogger("dev.turnout");

    @SuppressWarnings("ImmutableEnumChecker") // A Level does not change.
    private final Level level;

    Verbosity(Level level) {
        this.level = level;
    }

    /** Reads directives such as {@code warn,switchyard_server=debug}. One that names the gateway beats a bare level. */
    static Verbosity of(String directives, Consumer<String> warnings) {
        Verbosity general = INFO;
        Verbosity ours = null;
        for (String directive : directives.toUpperCase(Locale.ROOT).split(",", -1)) {
            String[] parts = directive.strip().split("\\s*=\\s*", 2);
            boolean namesUs = parts[0].startsWith("SWITCHYARD") || parts[0].startsWith("TURNOUT");
            if (parts[0].isEmpty() || (parts.length == 2 && !namesUs)) {
                continue;
            }
            Verbosity named = Stream.of(values())
                    .filter(known -> known.name().equals(parts[parts.length - 1]))
                    .findFirst()
                    .orElse(null);
            if (named == null) {
                warnings.accept("RUST_LOG has a level that is not known; use error, warn, info or debug");
            } else if (namesUs) {
                ours = named;
            } else {
                general = named;
            }
        }
        return Objects.requireNonNullElse(ours, general);
    }

    boolean includes(Verbosity other) {
        return compareTo(other) >= 0;
    }

    /** Sets the process's logging. Libraries never go beyond INFO, where they might print headers and bodies. */
    void apply() {
        Logger root = Logger.getLogger("");
        root.setLevel(includes(INFO) ? Level.INFO : level);
        OURS.setLevel(level);
        for (Handler handler : root.getHandlers()) {
            handler.setLevel(level);
        }
    }
}
