package dev.turnout.delegation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Runs a script as the user would, outside any sandbox, in a made-up home. */
public final class Sh {
    private Sh() {}

    /** What it printed. It must succeed. */
    public static String run(Path directory, Path home, String script) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder("bash", "-ec", script)
                .directory(directory.toFile())
                .redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().putAll(Map.of("PATH", System.getenv("PATH"), "HOME", home.toString(), "LANG", "C.UTF-8"));
        Process process = builder.start();
        process.getOutputStream().close();
        String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(printed).isZero();
        return printed;
    }

    /** Makes a repository of what is in a directory, with one commit by a user called Test User. */
    public static void commitAll(Path directory, Path home) throws IOException, InterruptedException {
        Files.writeString(home.resolve(".gitconfig"), "[user]\nname = Test User\nemail = user@example.com\n");
        run(directory, home, "git init -q -b main; git add -A; git commit -q --allow-empty -m first");
    }
}
