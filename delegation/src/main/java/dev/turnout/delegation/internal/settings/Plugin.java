package dev.turnout.delegation.internal.settings;

import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.io.TextFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import tools.jackson.databind.JsonNode;

/**
 * Route types or delegation backends that are turned on and off together.
 *
 * @param jars none for the bundled plugin
 */
public record Plugin(String name, String version, String description, List<Path> jars) {
    /** The backends {@code model_map} and {@code profile_routes}. */
    public static final Plugin BUNDLED = new Plugin(
            "advanced-delegation",
            "bundled",
            "The delegation backends model_map and profile_routes: a model or a profile for each task.",
            List.of());

    private static final String MANIFEST = "plugin.yaml";

    /** The plugin that a jar, or a folder of jars, is. None of its code is loaded. */
    public static Optional<Plugin> at(Path place) {
        boolean folder = Files.isDirectory(place);
        List<Path> jars = (folder ? Home.entries(place) : List.of(place))
                .stream().filter(Plugin::isJar).toList();
        if (jars.isEmpty()) {
            return Optional.empty();
        }
        String file = String.valueOf(place.toAbsolutePath().normalize().getFileName());
        Path manifest = place.resolve(MANIFEST);
        String text = folder ? TextFiles.read(manifest) : manifestIn(place);
        JsonNode about = YamlText.json(YamlText.read(text, manifest.toString()).plain());
        return Optional.of(new Plugin(
                about.path("name").asString(folder ? file : file.substring(0, file.length() - ".jar".length())),
                about.path("version").asString(""),
                about.path("description").asString(""),
                jars));
    }

    private static boolean isJar(Path file) {
        return Files.isRegularFile(file)
                && file.toString().toLowerCase(Locale.ROOT).endsWith(".jar");
    }

    private static String manifestIn(Path jar) {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            ZipEntry entry = zip.getEntry(MANIFEST);
            return entry == null
                    ? ""
                    : TextFiles.plain(
                            new String(zip.getInputStream(entry).readNBytes(1 << 16), StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new ConfigException(jar + " is not a readable jar (" + e.getMessage() + "); replace or remove it", e);
        }
    }
}
