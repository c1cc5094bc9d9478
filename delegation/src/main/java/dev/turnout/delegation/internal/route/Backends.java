package dev.turnout.delegation.internal.route;

import dev.turnout.delegation.backend.DelegationBackend;
import dev.turnout.delegation.backend.Placement;
import dev.turnout.delegation.internal.settings.DelegationSettings;
import dev.turnout.delegation.internal.settings.Plugin;
import dev.turnout.delegation.internal.settings.Plugins;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.config.Suggestions;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The delegation backends that are installed, and why any of them cannot run. */
public final class Backends {
    /**
     * A backend as a picker shows it.
     *
     * @param obstacle why it cannot run, and what to do; null when it can
     */
    public record Choice(
            String name,
            String displayName,
            String summary,
            boolean builtIn,
            @Nullable String obstacle) {}

    private static final String BUNDLED_PACKAGE = "dev.turnout.delegation.internal.advanced";
    private static final int MAX_BROKEN = 20;

    private final Plugins plugins;
    private final Map<String, DelegationBackend> found = new LinkedHashMap<>();
    private final List<String> broken = new ArrayList<>();

    Backends(Plugins plugins) {
        this.plugins = plugins;
        found.put(DelegationSettings.DEFAULT_BACKEND, new DefaultBackend(Placement.PARENT));
        Iterator<DelegationBackend> services =
                ServiceLoader.load(DelegationBackend.class, plugins.loader()).iterator();
        // One bad jar must not take the others with it.
        for (boolean more = true; more && broken.size() < MAX_BROKEN; ) {
            try {
                more = services.hasNext();
                if (more) {
                    add(services.next());
                }
            } catch (ServiceConfigurationError | LinkageError | RuntimeException e) {
                broken.add("a plugin's backend did not load: " + e);
            }
        }
    }

    /** {@code default} first, then the bundled ones, then the rest. */
    public List<Choice> choices() {
        return found.entrySet().stream()
                .map(entry -> new Choice(
                        entry.getKey(),
                        entry.getValue().displayName(),
                        entry.getValue().summary(),
                        entry.getValue() instanceof DefaultBackend || bundled(entry.getValue()),
                        obstacle(entry.getKey())))
                .toList();
    }

    /** The backend that a user means by a name, a short name or a place in {@link #choices}. */
    public String meant(String typed) {
        String word = typed.toLowerCase(Locale.ROOT);
        List<String> names = List.copyOf(found.keySet());
        if (word.matches("[1-9]") && Integer.parseInt(word) <= names.size()) {
            return names.get(Integer.parseInt(word) - 1);
        }
        return Map.of("models", "model_map", "profiles", "profile_routes").getOrDefault(word, word);
    }

    boolean bundled(String name) {
        return bundled(get(name));
    }

    List<String> warnings() {
        return broken;
    }

    /** The backend, which has to be able to run. */
    DelegationBackend get(String name) {
        String obstacle = obstacle(name);
        if (obstacle != null) {
            throw new ConfigException(obstacle);
        }
        return Objects.requireNonNull(found.get(name));
    }

    private @Nullable String obstacle(String name) {
        DelegationBackend backend = found.get(name);
        if (backend == null) {
            return missing(name);
        }
        if (bundled(backend) && !plugins.enabled(Plugin.BUNDLED)) {
            return "its plugin is disabled; run `turnout plugins enable " + Plugin.BUNDLED.name() + "`";
        }
        try {
            return backend.isAvailable() ? null : "it reports that it is not available here; see its plugin's manual";
        } catch (RuntimeException | LinkageError e) {
            return "its check for availability threw " + e.getClass().getName() + "; update its plugin";
        }
    }

    private String missing(String name) {
        List<String> off = plugins.all().stream()
                .filter(plugin -> !plugins.enabled(plugin))
                .map(Plugin::name)
                .toList();
        return "no enabled plugin has it (" + Suggestions.remedy(name, found.keySet()) + ")"
                + broken.stream().map(problem -> "; " + problem).collect(Collectors.joining())
                + "; install its plugin with `turnout plugins install FILE`, or enable it with `turnout plugins enable "
                + (off.size() == 1 ? off.getFirst() : "NAME") + "`";
    }

    private void add(DelegationBackend backend) {
        String name = backend.name().toLowerCase(Locale.ROOT);
        if (found.putIfAbsent(name, backend) != null) {
            broken.add(backend.getClass().getName() + " is ignored: the backend name `" + name + "` is taken");
        }
    }

    private static boolean bundled(DelegationBackend backend) {
        return backend.getClass().getPackageName().equals(BUNDLED_PACKAGE);
    }
}
