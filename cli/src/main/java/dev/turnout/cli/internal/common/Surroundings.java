package dev.turnout.cli.internal.common;

import dev.turnout.routing.ConfigException;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** The process's environment, and the folder in which Turnout keeps its files. */
public record Surroundings(Map<String, String> environment) {
    public Path home() {
        String home = environment.getOrDefault("TURNOUT_HOME", "");
        return home.isBlank()
                ? Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")), ".turnout")
                : Path.of(home);
    }

    public Path defaultRoutes() {
        return home().resolve("routes.toml");
    }

    /** Turnout's own classes and those of the jars in {@code plugins/}. */
    public ClassLoader plugins() {
        Path folder = home().resolve("plugins");
        ClassLoader own = Surroundings.class.getClassLoader();
        if (!Files.isDirectory(folder)) {
            return own;
        }
        List<URL> jars = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.{jar,JAR}")) {
            for (Path file : files) {
                jars.add(file.toUri().toURL());
            }
        } catch (IOException e) {
            throw new ConfigException("cannot read " + folder + ": " + e, e);
        }
        jars.sort(Comparator.comparing(URL::toString));
        return new URLClassLoader(jars.toArray(URL[]::new), own);
    }

    @Override
    public String toString() {
        return home().toString();
    }
}
