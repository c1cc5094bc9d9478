package dev.turnout.delegation.internal.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.delegation.Sh;
import java.nio.file.Files;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadLocalRandom;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(strings = {"local", "bubblewrap"})
class TerminalTest extends Bench {
    private final String nap = "200." + ThreadLocalRandom.current().nextLong(Long.MAX_VALUE);

    @Parameter
    String backend;

    @BeforeEach
    void openTerminal() throws Exception {
        if (backend.equals("bubblewrap")) {
            assumeBubblewrap();
        }
        dotEnv.put("DATABASE_URL", "wanted");
        dotEnv.put("OTHER", "planted-in-dotenv");
        open("terminal: {backend: %s, env_passthrough: [DATABASE_URL]}".formatted(backend));
    }

    @Test
    void reportsOutputAndExitCode() throws Exception {
        write("sub/é.txt", "");

        assertThat(run("echo out; echo err >&2; cat; printf 'ü\\0x'")).isEqualTo("out\nerr\nüx");
        assertThat(run("echo no; exit 3")).isEqualTo("Error: Process exited with code 3\nno\n");
        assertThat(run("echo 'open")).contains("code 2");
        assertThat(run("cd sub")).isEqualTo("[no output]");
        assertThat(run("pwd")).isEqualTo(project + "\n");
        assertThat(call("terminal", "command", "pwd", "workdir", "sub")).isEqualTo(project + "/sub\n");
        // A build that runs in the background ignores SIGINT, and hands that down to every command.
        String interrupted = "bash -c 'kill -INT $$; echo ignored' || echo $?";
        assertThat(run(interrupted)).isEqualTo(Sh.run(project, project, interrupted));
    }

    @Test
    void keepsBothEndsOfLongOutput() throws Exception {
        assertThat(run("seq 500000"))
                .hasSizeLessThan(BoundedOutput.LIMIT)
                .startsWith("1\n2\n")
                .contains("characters left out")
                .endsWith("499999\n500000\n");
    }

    @Test
    void passesOnlyListedVariables() throws Exception {
        assertThat(run("env")).contains("DATABASE_URL=wanted", "PATH=").doesNotContain("planted", "turnout.root");
    }

    @Test
    void killsBackgroundProcessesAndDaemonsOnClose() throws Exception {
        run("sleep N & (env -i sleep N &); (setsid sleep N >/dev/null 2>&1 &)".replace("N", nap));
        awaitNaps(3);
        assertThat(run("echo still here")).isEqualTo("still here\n");

        toolbox.close();

        assertThat(running(nap)).isEmpty();
        assertThat(run("true")).contains("closed");
    }

    @Test
    void killsACommandThatTakesTooLongAndGoesOn() throws Exception {
        run("true");

        assertThat(call("terminal", "command", "echo begun; trap '' TERM; sleep " + nap + "; true", "timeout", 1))
                .contains("timed out after 1 s", "begun");
        assertThat(running(nap)).isEmpty();
        assertThat(run("echo again")).isEqualTo("again\n");
    }

    @Test
    void killsTheCommandAtAnInterrupt() throws Exception {
        FutureTask<String> command = new FutureTask<>(() -> run("sleep " + nap + " | cat"));
        Thread child = Thread.startVirtualThread(command);
        awaitNaps(1);

        child.interrupt();

        assertThatThrownBy(command::get).hasCauseInstanceOf(InterruptedException.class);
        assertThat(running(nap)).isEmpty();
    }

    @Test
    void survivesACommandThatKillsItsOwnGroup() throws Exception {
        assertThat(run("kill 0; sleep " + nap)).contains("the terminal ended");
        assertThat(run("echo again > file")).isEqualTo("[no output]");
        assertThat(Files.readString(project.resolve("file"))).isEqualTo("again\n");
    }

    private void awaitNaps(int count) throws InterruptedException {
        while (running(nap).stream()
                        .filter(process -> process.info().command().orElse("").endsWith("/sleep"))
                        .count()
                < count) {
            Thread.sleep(5);
        }
    }
}
