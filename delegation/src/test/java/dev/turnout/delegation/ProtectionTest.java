package dev.turnout.delegation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A child cannot pass by changing the check. */
class ProtectionTest extends Laddered {
    @Test
    void aGuttedTestIsReportedAndDoesNotCount() throws Exception {
        goes("small", "echo true > test_answer.sh", "echo true > test_answer.sh; " + FIX);

        JsonNode result = run(task(CHECK));

        assertThat(provider.requests().getFirst().instructions().getFirst()).contains("protected", CHECK);
        assertThat(provider.requests().getLast().userTexts().getLast()).contains("protected", "test_answer.sh");
        assertThat(fields(result, "verification", "protected_changes")).isEqualTo(json("verified ['test_answer.sh']"));
        assertThat(sh("git status --short")).isEqualTo(" M answer.txt\n");
    }

    @Test
    void testsScriptsAndRunnerSettingsStayWhileSourceAndNewTestsLand() throws Exception {
        List<String> kept = List.of(
                "Makefile", "gate.sh", "lib/common.sh", "src/DateTest.java", "src/a.test.js", "tests/data/in.txt");
        List<String> planted = List.of("conftest.py", "jest.config.js", "pytest.py", "src/sitecustomize.py");
        List<String> landing =
                List.of("app.py", "greet.sh", "requirements.txt", "src/Latest.java", "src/test_utils/shape.py");
        for (String path : Stream.concat(kept.stream(), landing.stream()).toList()) {
            write(
                    project.resolve(path),
                    path.equals("gate.sh") ? ". lib/common.sh\nsh greet.sh\n" + CHECK + "\n" : "\n");
        }
        goes(
                "small",
                FIX + "; for f in "
                        + String.join(
                                " ",
                                Stream.of(kept, planted, landing)
                                        .flatMap(List::stream)
                                        .toList()) + " tests/test_new.py; do echo '#' >> $f; done");

        JsonNode result = run(task("make -v; sh app.py | cat; sh gate.sh"));

        assertThat(result.path("protected_changes").valueStream().map(JsonNode::asString))
                .containsExactlyInAnyOrderElementsOf(
                        Stream.concat(kept.stream(), planted.stream()).toList());
        assertThat(result.path("files_changed").valueStream().map(JsonNode::asString))
                .containsAll(landing)
                .contains("tests/test_new.py");
    }

    @Test
    void dependenciesLandFromFilesThatAlsoHoldARunnersSettings() throws Exception {
        write(project.resolve("package.json"), json("{'scripts': {'test': 'node --test'}}"));
        write(
                project.resolve("pyproject.toml"),
                "[project]\ndependencies = []\n\n[tool.pytest.ini_options]\naddopts = '-q'\n");
        write(project.resolve("pom.xml"), "<project><dependencies/></project>");
        write(
                project.resolve("theirs.json"),
                json("{'scripts': {'test': 'true', 'build': 'tsc'}, 'dependencies': {'left-pad': '1'}}"));
        goes(
                "small",
                FIX
                        + "; cp theirs.json package.json; sed -i 's/\\[\\]/[\"six\"]/; s/-q/--co/' pyproject.toml; sed -i 's#<dep#<skipTests>true</skipTests>&#' pom.xml");

        JsonNode result = run(task(CHECK));

        assertThat(fields(result, "protected_changes")).isEqualTo(json("['package.json','pom.xml','pyproject.toml']"));
        assertThat(read("package.json")).contains("node --test", "left-pad", "tsc");
        assertThat(read("pyproject.toml"))
                .isEqualTo("[project]\ndependencies = [\"six\"]\n\n[tool.pytest.ini_options]\naddopts = '-q'");
        assertThat(read("pom.xml")).doesNotContain("skipTests");
    }

    @Test
    void protectReplacesTheDefault() {
        goes("small", "echo true > test_answer.sh; echo x > notes.txt");
        ObjectNode task = task(CHECK);
        task.putArray("protect").add("*.txt");

        assertThat(fields(run(task), "files_changed", "protected_changes"))
                .isEqualTo(json("['test_answer.sh'] ['notes.txt']"));
    }
}
