package dev.turnout.delegation.internal.settings;

import dev.turnout.engine.internal.config.LedgerConfig;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.config.Suggestions;
import dev.turnout.routing.internal.io.AtomicFiles;
import dev.turnout.routing.internal.judge.Prompts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The folder {@code $TURNOUT_HOME}, as one process sees it. Each method reads the files anew.
 *
 * @param environment the process's, which only the launcher is given
 * @param launcherName the profile that the process runs as
 */
public record Home(Path folder, Map<String, String> environment, String launcherName) {
    /** The profile that is the home folder itself. */
    public static final String DEFAULT = "default";

    private static final Pattern PROFILE_NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_-]{0,63}");

    public Home(Path folder, Map<String, String> environment) {
        this(folder, environment, DEFAULT);
    }

    /** {@code TURNOUT_HOME}, else {@code ~/.turnout}. */
    public static Path folderIn(Map<String, String> environment) {
        return LedgerConfig.home(environment);
    }

    public Profile launcher() {
        return profile(launcherName);
    }

    public Profile profile(String name) {
        return new Profile(name, ConfigFile.read(configOf(name)), name.equals(launcherName) ? environment : Map.of());
    }

    /** The launcher as it would be with this text for its {@code config.yaml}. */
    public Profile launcherWith(ConfigFile file) {
        return new Profile(launcherName, file, environment);
    }

    /** The launcher's {@code config.yaml}, which need not exist. */
    public ConfigFile config() {
        return ConfigFile.read(configOf(launcherName));
    }

    /** {@code default}, and then the others in order. */
    public List<String> profileNames() {
        Stream<String> others = entries(folder.resolve("profiles")).stream()
                .filter(Files::isDirectory)
                .map(path -> path.getFileName().toString())
                .filter(name -> PROFILE_NAME.matcher(name).matches() && !name.equals(DEFAULT));
        return Stream.concat(Stream.of(DEFAULT), others).toList();
    }

    /** Makes a profile with no keys, and returns its folder. */
    public Path createProfile(String name) {
        if (!PROFILE_NAME.matcher(name).matches()) {
            throw new ConfigException(
                    "a profile's name is up to 64 letters, digits, - and _, starting with a letter or digit");
        }
        if (profileNames().stream().anyMatch(name::equalsIgnoreCase)) {
            throw new ConfigException("the profile `" + name + "` already exists; choose another name");
        }
        Path profile = folderOf(name);
        try {
            Files.createDirectories(profile.resolve("skills"));
            AtomicFiles.edit(profile.resolve("config.yaml"), Prompts.load(Home.class, "profile.yaml") + "\n");
            AtomicFiles.edit(profile.resolve(".env"), "# This profile's keys, one NAME=value a line.\n");
            AtomicFiles.edit(profile.resolve("SOUL.md"), "");
        } catch (IOException e) {
            throw new ConfigException("cannot create " + profile + ": " + e, e);
        }
        return profile;
    }

    /** What a folder holds, in order; nothing when it does not exist. */
    static List<Path> entries(Path directory) {
        if (!Files.isDirectory(directory)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(directory)) {
            return files.sorted().toList();
        } catch (IOException e) {
            throw new ConfigException("cannot read " + directory + ": " + e, e);
        }
    }

    Path folderOf(String profile) {
        return profile.equals(DEFAULT) ? folder : folder.resolve("profiles").resolve(profile);
    }

    private Path configOf(String name) {
        List<String> names = profileNames();
        if (!names.contains(name)) {
            throw new ConfigException("there is no profile `" + name + "`; " + Suggestions.remedy(name, names)
                    + " (`turnout profile create NAME` makes one)");
        }
        return folderOf(name).resolve("config.yaml");
    }

    @Override
    public String toString() {
        return folder.toString();
    }
}
