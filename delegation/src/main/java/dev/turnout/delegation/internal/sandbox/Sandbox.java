package dev.turnout.delegation.internal.sandbox;

import dev.turnout.delegation.internal.git.Git;
import dev.turnout.delegation.internal.git.TrustedPrograms;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The place in which one shell runs. Its commands can write to the working directory, and to a home and a {@code /tmp}
 * that end with it. They can read the system's folders and the user's toolchains, and no credential. Close it after the
 * shell.
 */
public final class Sandbox implements AutoCloseable {
    /**
     * What a sandbox is to show.
     *
     * @param directory the working directory, by its real path
     * @param environment the user's own, which says where the toolchains are
     * @param readOnly further paths that commands may read
     * @param hidden real paths that no command may see, whatever else says so
     * @param copy what to show in place of the directory, if not that itself
     */
    public record Spec(
            Path directory,
            Path userHome,
            Map<String, String> environment,
            List<Path> readOnly,
            List<Path> hidden,
            boolean network,
            @Nullable PrivateCopy copy) {
        @Override
        public String toString() {
            return "a sandbox in " + directory;
        }
    }

    private final Spec spec;
    private final Path folder;

    /** Null in a copy, where no repository is the user's. */
    private final @Nullable SandboxRepositories repositories;

    private final Map<String, String> variables = new HashMap<>();
    private final List<String> command;

    private Sandbox(Spec spec, Path folder, Consumer<String> warnings) throws IOException {
        TrustedPrograms programs = TrustedPrograms.outside(spec.directory(), spec.environment());
        Bubblewrap bubblewrap = Bubblewrap.find(programs);
        Git git = Git.of(programs, spec.environment());
        Toolchains toolchains = new Toolchains(spec.environment(), spec.userHome(), spec.directory());
        this.spec = spec;
        this.folder = folder;

        Mounts mounts = new Mounts();
        mounts.writable(Files.createDirectory(folder.resolve("tmp")), Path.of("/tmp"));
        Path home = SandboxHome.mount(mounts, folder, spec.userHome(), git);
        toolchains.mount(mounts, bubblewrap);
        for (Path path : spec.readOnly()) {
            showReadOnly(mounts, path);
        }
        PrivateCopy copy = spec.copy();
        if (copy == null) {
            repositories = new SandboxRepositories(spec, programs, git, folder, warnings);
            mounts.writable(spec.directory(), spec.directory());
            repositories.mount(mounts);
        } else {
            repositories = null;
            copy.mount(mounts);
            copy.mountGit(mounts, git, folder, spec.userHome());
        }
        hideSecrets(mounts, toolchains);

        variables.putAll(toolchains.variables);
        variables.putAll(Map.of("HOME", home.toString(), "TMPDIR", "/tmp"));
        this.command = bubblewrap.command(mounts, spec.network());
    }

    public static Sandbox create(Spec spec, ScratchSpace scratch, Consumer<String> warnings) throws IOException {
        Path folder = scratch.newFolder("sandbox-");
        try {
            return new Sandbox(spec, folder, warnings);
        } catch (IOException | RuntimeException e) {
            ScratchSpace.discard(folder);
            throw e;
        }
    }

    /** Whether a folder is the user's home or holds it. No sandbox can work in such a folder and hide the home. */
    public static boolean holdsHome(Path realFolder, Path userHome) throws IOException {
        return realFolder.getNameCount() == 0
                || (Files.isDirectory(userHome) && userHome.toRealPath().startsWith(realFolder));
    }

    /** What to put before the shell's command line. */
    public List<String> command() {
        return command;
    }

    /** The variables that the shell needs besides these, or in their place. */
    public Map<String, String> environment(Map<String, String> given) {
        Map<String, String> environment = new HashMap<>(variables);
        given.forEach(environment::putIfAbsent);
        return environment;
    }

    public void beforeCommand() throws IOException {
        if (repositories != null) {
            repositories.refresh();
        }
    }

    /** Returns a note for the agent on each thing that the command did and that was not let out. */
    public List<String> afterCommand() throws IOException {
        return repositories == null ? List.of() : repositories.publish();
    }

    @Override
    public void close() {
        try {
            if (repositories != null) {
                repositories.close();
            }
        } finally {
            ScratchSpace.discard(folder);
        }
    }

    /** The home itself is shown without its dot files, which is where credentials are kept. */
    private void showReadOnly(Mounts mounts, Path path) throws IOException {
        if (!Files.exists(path) || spec.hidden().stream().anyMatch(path.toRealPath()::startsWith)) {
            return;
        }
        if (!holdsHome(path.toRealPath(), spec.userHome())) {
            mounts.readOnly(path);
            return;
        }
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(path, "[!.]*")) {
            for (Path entry : entries) {
                if (!Files.isSymbolicLink(entry) && !Mounts.isSpecial(entry)) {
                    showReadOnly(mounts, entry);
                }
            }
        }
    }

    /** A credential that the user has listed by its own path is meant to be seen. */
    private void hideSecrets(Mounts mounts, Toolchains toolchains) throws IOException {
        Set<Path> secrets = new TreeSet<>(toolchains.secrets);
        secrets.addAll(SystemSecrets.PATHS);
        secrets.removeIf(
                secret -> spec.readOnly().contains(secret) || spec.directory().startsWith(secret));
        secrets.addAll(spec.hidden());
        Path empty = Files.createFile(folder.resolve("empty"));
        Path emptyMavenSettings = Files.writeString(folder.resolve("settings.xml"), "<settings/>\n");
        for (Path secret : secrets) {
            if (Files.exists(secret)) {
                mounts.hide(secret.toRealPath(), secret.endsWith("settings.xml") ? emptyMavenSettings : empty);
                // Pinning shows the real folders, which a copy must not.
                if (spec.copy() == null) {
                    mounts.pinFoldersAbove(secret.toRealPath(), spec.directory());
                }
            }
        }
    }
}
