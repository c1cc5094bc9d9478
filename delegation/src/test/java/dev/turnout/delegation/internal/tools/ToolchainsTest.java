package dev.turnout.delegation.internal.tools;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a sandbox shows of a home that is laid out as version managers lay it out. */
class ToolchainsTest extends Bench {
    @BeforeEach
    void needsBubblewrap() throws Exception {
        assumeBubblewrap();
    }

    @ParameterizedTest
    @CsvSource({
        ".pyenv/shims, .pyenv/versions/3.13/lib",
        ".nvm/versions/node/v24/bin, .nvm/versions/node/v24/lib",
        ".cargo/bin, .rustup/toolchains/stable",
        ".sdkman/candidates/java/current/bin, .sdkman/candidates/java/25/lib",
        "go/bin, sdk/go1.26",
        "anywhere/env/bin, anywhere/env/lib",
        ".local/bin, .local/lib/python3.13"
    })
    void runsAProgramInTheHomeWithWhatItLoads(String programs, String libraries) throws Exception {
        write("../" + libraries + "/data", "loaded");
        write("../" + programs + "/tool", "#!/bin/sh\ncat ~/" + libraries + "/data")
                .toFile()
                .setExecutable(true);
        environment.put("PATH", userHome.resolve(programs) + ":" + System.getenv("PATH"));

        assertThat(run("tool")).isEqualTo("loaded");
    }

    @Test
    void showsNoCredential() throws Exception {
        for (String name : List.of(
                ".ssh/id_ed25519",
                ".aws/credentials",
                ".npmrc",
                ".m2/settings.xml",
                ".cargo/credentials.toml",
                ".netrc",
                ".bash_history",
                ".local/share/keyrings/login")) {
            write("../" + name, "planted");
        }
        write("../.config/pip/pip.conf", "[global]\nindex-url = https://me:planted@example.com/simple");
        write("../.gitconfig", "[http]\nextraHeader = planted");
        write("../.cargo/bin/cargo", "");
        write("../.local/bin/tool", "");
        write("../.m2/repository/a.pom", "");
        environment.put("PATH", "%1$s:%1$s/.cargo/bin:%1$s/.local/bin:%2$s".formatted(userHome, System.getenv("PATH")));
        environment.put("PIP_INDEX_URL", "https://me:planted@example.com/simple");

        assertThat(run("env; grep -rs planted ~; ls ~/.cargo/bin"))
                .contains("cargo")
                .doesNotContain("planted");
    }

    @Test
    void showsACredentialThatIsListedByItsOwnPath() throws Exception {
        write("../.m2/settings.xml", "mirror");
        write("../.m2/other", "");
        open("terminal: {read_only: [~/.m2]}");
        assertThat(run("ls ~/.m2; cat ~/.m2/settings.xml")).contains("other").doesNotContain("mirror");

        open("terminal: {read_only: [~/.m2/settings.xml]}");
        assertThat(run("cat ~/.m2/settings.xml")).isEqualTo("mirror");
    }

    @Test
    void downloadsLeaveTheUsersCachesAsTheyAre() throws Exception {
        Path cached = write("../.m2/repository/old.jar", "the user's");

        assertThat(
                        run(
                                "mkdir -p ~/.npm; for f in .m2/repository/{old,new}.jar .npm/x; do echo mine > ~/$f; cat ~/$f; done"))
                .isEqualTo("mine\n".repeat(3));
        toolbox.close();

        assertThat(cached).hasContent("the user's");
        assertThat(List.of(cached.resolveSibling("new.jar"), userHome.resolve(".npm")))
                .allSatisfy(path -> assertThat(path).doesNotExist());
        closeAll();
        assertThat(turnoutHome.resolve("cache/scratch")).isEmptyDirectory();
    }
}
