package dev.turnout.delegation.internal.sandbox;

import dev.turnout.delegation.internal.git.Git;
import dev.turnout.delegation.internal.git.GitConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** A sandbox's own home. It has the path of the user's, so that toolchains there are found where they expect to be. */
final class SandboxHome {
    private static final Path ACCOUNTS = Path.of("/etc/passwd");

    private SandboxHome() {}

    /** Makes the home in {@code folder}, and returns its path in the sandbox. */
    static Path mount(Mounts mounts, Path folder, Path userHome, Git git) throws IOException {
        boolean usable = userHome.isAbsolute()
                && userHome.getNameCount() > 0
                && !Mounts.isSpecial(userHome)
                && !Mounts.isSystemFolder(userHome);
        Path place = usable ? userHome.normalize() : Path.of("/home/agent");
        Path home = Files.createDirectory(folder.resolve("home"));
        if (git.installed()) {
            Files.writeString(
                    home.resolve(".gitconfig"),
                    GitConfig.text(GitConfig.read(git).settings().stream().filter(GitConfig.Setting::inert)));
        }
        mounts.writable(home, place);
        if (Files.isRegularFile(ACCOUNTS)) {
            mounts.readOnly(accounts(folder, place), ACCOUNTS);
        }
        return place;
    }

    /** Java takes the home from this file and not from {@code HOME}, and an account from a directory server is not in it. */
    private static Path accounts(Path folder, Path home) throws IOException {
        String own = String.join(
                ":",
                System.getProperty("user.name"),
                "x",
                Files.getAttribute(folder, "unix:uid").toString(),
                Files.getAttribute(folder, "unix:gid").toString(),
                "",
                home.toString(),
                "/bin/bash\n");
        Path file = Files.writeString(folder.resolve("passwd"), own);
        return Files.write(file, Files.readAllBytes(ACCOUNTS), StandardOpenOption.APPEND);
    }
}
