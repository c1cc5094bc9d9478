package dev.turnout.delegation.internal.settings;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.Settings;
import dev.turnout.routing.internal.config.Suggestions;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** The bundled plugin and those in {@code plugins/}, and which of them {@code config.yaml} has on. */
public final class Plugins {
    private static final List<String> ENABLED = List.of("plugins", "enabled");
    private static final List<String> DISABLED = List.of("plugins", "disabled");
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,99}");

    /** Settings are read again for every call, and the same jars must not be loaded again each time. */
    private static final LoadingCache<List<Jar>, ClassLoader> LOADERS = Caffeine.newBuilder()
            .maximumSize(16)
            .build(jars -> new URLClassLoader(urls(jars), Plugins.class.getClassLoader()));

    private record Jar(Path path, long modified) {}

    private final Path folder;
    private final ConfigFile file;
    private final List<Plugin> all;

    public Plugins(Home home, ConfigFile file) {
        this.folder = home.folder().resolve("plugins");
        this.file = file;
        Stream<Plugin> local = Home.entries(folder).stream().flatMap(place -> Plugin.at(place).stream());
        this.all = Stream.concat(Stream.of(Plugin.BUNDLED), local).toList();
    }

    public List<Plugin> all() {
        return all;
    }

    /** On unless {@code plugins.disabled} lists it. A {@code plugins.enabled} list also turns off local ones that it omits. */
    public boolean enabled(Plugin plugin) {
        return !names(DISABLED).contains(plugin.name())
                && (plugin.equals(Plugin.BUNDLED)
                        || file.get(ENABLED).isMissingNode()
                        || names(ENABLED).contains(plugin.name()));
    }

    /** Turnout's own classes and those of the enabled plugins. */
    public ClassLoader loader() {
        // A misspelt `plugins.disabled` must not let a plugin's code run.
        file.checkGuards();
        List<Jar> jars = all.stream()
                .filter(this::enabled)
                .flatMap(plugin -> plugin.jars().stream())
                .map(path -> new Jar(path, path.toFile().lastModified()))
                .toList();
        return jars.isEmpty() ? Plugins.class.getClassLoader() : LOADERS.get(jars);
    }

    /** The config with a plugin on or off, yet to be saved. */
    public ConfigFile switched(String name, boolean on) {
        List<String> known = all.stream().map(Plugin::name).toList();
        if (!known.contains(name)) {
            throw new ConfigException("there is no plugin `" + name + "`; " + Suggestions.remedy(name, known)
                    + " (`turnout plugins install FILE` adds one)");
        }
        ConfigFile edited = listing(file, DISABLED, name, !on);
        return file.get(ENABLED).isMissingNode() ? edited : listing(edited, ENABLED, name, on);
    }

    /** Copies a jar, or a folder's jars, to {@code plugins/<name>/}. */
    public Plugin install(Path source) {
        Plugin plugin = Plugin.at(source)
                .orElseThrow(() -> new ConfigException(source + " is neither a jar, a folder of jars nor the name of a"
                        + " bundled plugin; download or build the plugin first"));
        if (!NAME.matcher(plugin.name()).matches()) {
            throw new ConfigException(source + ": a plugin's name is letters, digits, dots, - and _; rename it");
        }
        Path target = folder.resolve(plugin.name());
        if (Files.exists(target) || all.stream().anyMatch(other -> other.name().equals(plugin.name()))) {
            throw new ConfigException(
                    "a plugin named `" + plugin.name() + "` is already there; remove it from " + folder + " first");
        }
        ObjectNode about = Json.object()
                .put("name", plugin.name())
                .put("version", plugin.version())
                .put("description", plugin.description());
        try {
            Files.createDirectories(folder);
            Path draft = Files.createTempDirectory(folder.getParent(), ".plugin");
            for (Path jar : plugin.jars()) {
                Files.copy(jar, draft.resolve(jar.getFileName()));
            }
            Files.writeString(draft.resolve("plugin.yaml"), YamlOutput.block(about, 0));
            Files.move(draft, target);
        } catch (IOException e) {
            throw new ConfigException("cannot copy " + source + " to " + target + ": " + e, e);
        }
        return plugin;
    }

    private ConfigFile listing(ConfigFile config, List<String> list, String name, boolean listed) {
        Set<String> names = new LinkedHashSet<>(names(list));
        boolean changed = listed ? names.add(name) : names.remove(name);
        return changed ? config.with(list, YamlText.json(names)) : config;
    }

    private List<String> names(List<String> list) {
        return file.section(unused -> {}, list.getFirst()).get(list.getLast()).listOrEmpty().stream()
                .map(Settings.Value::name)
                .toList();
    }

    private static URL[] urls(List<Jar> jars) throws IOException {
        URL[] urls = new URL[jars.size()];
        for (int i = 0; i < urls.length; i++) {
            urls[i] = jars.get(i).path().toUri().toURL();
        }
        return urls;
    }
}
