package dev.turnout.delegation.internal.tools;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BubblewrapTest extends Bench {
    @BeforeEach
    void needsBubblewrap() throws Exception {
        assumeBubblewrap();
    }

    @Test
    void isTheDefaultAndHidesEverySecret() throws Exception {
        String look = "cat .turnout/.env conf/routes.toml ../private.txt";

        assertThat(run(look + "; cat /proc/*/environ")).contains("PATH=").doesNotContain("planted");
        assertThat(result(
                                "terminal",
                                "command",
                                "test -e /proc/" + ProcessHandle.current().pid())
                        .error())
                .isTrue();
        open("terminal: {backend: local}");
        assertThat(run(look)).contains("planted-in-home", "planted-in-routes", "planted-by-user");
    }

    @Test
    void letsNoCommandMoveOrChangeASecret() throws Exception {
        assertThat(run("umount .turnout; mv conf moved; echo x > conf/routes.toml; echo x > .turnout/.env;"
                        + " echo x > ../outside; echo ok > conf/other; grep -r planted ."))
                .doesNotContain("planted-in");

        assertThat(routes).hasContent("planted-in-routes");
        assertThat(turnoutHome.resolve(".env")).hasContent("KEY=planted-in-home");
        assertThat(userHome.resolve("outside")).doesNotExist();
        assertThat(project.resolve("conf/other")).hasContent("ok");
    }

    @Test
    void showsWhatIsListedAsReadOnly() throws Exception {
        Files.writeString(Files.createDirectory(userHome.resolve("sdk")).resolve("tool"), "present");
        open("terminal: {read_only: [~/sdk]}");

        assertThat(run("cat ../sdk/tool; touch ../sdk/new")).contains("present", "Read-only");
    }

    @Test
    void refusesToWorkInTheUsersHome() throws Exception {
        open("terminal: {cwd: '~'}");

        assertThat(run("cat private.txt")).contains("may not see the user's home");
    }

    @Test
    void hasANetworkUnlessToldOtherwise() throws Exception {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String connect = "echo > /dev/tcp/127.0.0.1/" + server.getLocalPort();

            assertThat(run(connect)).isEqualTo("[no output]");
            open("terminal: {network: false}");
            assertThat(run(connect)).contains("refused");
        }
    }
}
