package dev.turnout.delegation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.turnout.delegation.internal.git.TrustedPrograms;
import dev.turnout.delegation.internal.tools.Bench;
import dev.turnout.testkit.FakeReply;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** With no settings but a worktree, a child runs a project's tests on toolchains in the user's home, and commits. */
class RealProjectsTest extends Nursery {
    @BeforeEach
    void needsBubblewrap() throws Exception {
        Bench.assumeBubblewrap();
        configure("delegation: {worktree_isolation: true}");
    }

    @Test
    void python() throws Exception {
        assumeInstalled("python3");
        Sh.run(
                folder,
                folder,
                "python3 -m venv --without-pip env; echo 'TWO = 2' > $(echo env/lib/*/site-packages)/installed.py");
        environment.put("PATH", folder.resolve("env/bin") + ":" + System.getenv("PATH"));
        write(project.resolve("test_sum.py"), """
                import unittest, installed
                class Sum(unittest.TestCase):
                    def test_sum(self): self.assertEqual(1 + 1, installed.TWO)
                """);

        assertThat(testAndCommit("python -m unittest")).contains("Ran 1 test", "OK");
    }

    @Test
    void node() throws Exception {
        assumeInstalled("node");
        assumeInstalled("npm");
        write(project.resolve("package.json"), json("{'scripts': {'test': 'node --test'}}"));
        write(
                project.resolve("sum.test.js"),
                "require('node:test')('sum', () => require('node:assert').equal(1 + 1, 2));");

        assertThat(testAndCommit("npm test")).contains("pass 1");
    }

    /** Offline, on the plugins that this build has fetched, which the made-up home reaches through a link. */
    @Test
    void maven() throws Exception {
        assumeInstalled("mvn");
        Files.createSymbolicLink(
                Files.createDirectory(folder.resolve(".m2")).resolve("repository"),
                Path.of(System.getProperty("localRepository")));
        environment.put("JAVA_HOME", System.getProperty("java.home"));
        String ours = Files.readString(Path.of(System.getProperty("turnout.root"), "pom.xml"));
        write(project.resolve("pom.xml"), """
                <project>
                  <modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>a</artifactId><version>1</version>
                  <properties><maven.compiler.release>21</maven.compiler.release></properties>
                  <dependencies>
                    <dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><version>%s</version></dependency>
                  </dependencies>
                  <build><plugins>%s%s%s</plugins></build>
                </project>
                """.formatted(
                        Test.class.getPackage().getImplementationVersion(),
                        plugin(ours, "resources"),
                        plugin(ours, "compiler"),
                        plugin(ours, "surefire")));
        write(
                project.resolve("src/test/java/SumTest.java"),
                "class SumTest { @org.junit.jupiter.api.Test void sum() { assert 1 + 1 == 2; } }");

        assertThat(testAndCommit("mvn --batch-mode --offline --legacy-local-repository test"))
                .contains("Tests run: 1, Failures: 0");
    }

    private static String plugin(String pom, String name) {
        Matcher named = Pattern.compile(
                        "<artifactId>maven-" + name + "-plugin</artifactId>\\s*<version>[^<]+</version>")
                .matcher(pom);
        assertThat(named.find()).isTrue();
        return "<plugin>" + named.group() + "</plugin>";
    }

    private String testAndCommit(String command) throws Exception {
        Sh.commitAll(project, folder);
        provider.enqueue(
                "main",
                shell(command + " && echo ok > result && git add result && git commit -qm tested"),
                FakeReply.text("done"));

        JsonNode result = run();

        String printed = lastResult(provider.requests().getLast());
        assertThat(fields(result, "worktree/commits")).as(printed).isEqualTo("1");
        assertThat(Sh.run(
                        project,
                        folder,
                        "git status --short; git log --format='%s %an' main.." + fields(result, "worktree/branch")))
                .isEqualTo("tested Test User\n");
        return printed;
    }

    private void assumeInstalled(String program) {
        assumeTrue(TrustedPrograms.outside(project, environment).find(program).isPresent(), "needs " + program);
    }
}
