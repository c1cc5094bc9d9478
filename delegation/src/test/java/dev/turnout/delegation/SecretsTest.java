package dev.turnout.delegation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.delegation.internal.tools.Bench;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.ReceivedRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** A profile's child has its own things, and none of the launcher's or a sibling's. */
class SecretsTest extends Nursery {
    @BeforeEach
    void plantSecrets() throws IOException {
        // The worst place for Turnout's home is inside the project.
        home = project.resolve(".turnout");
        configure(
                "delegation: {backend: profile_routes, backends: {profile_routes: {profiles: [{name: coder}, {name: sibling}]}}}");
        environment.putAll(Map.of(
                "DEPLOY_TOKEN",
                "planted-in-environment",
                "TURNOUT_STORE",
                project.resolve("ledger.db").toString()));
        write(home.resolve(".env"), "OPENAI_API_KEY=planted-by-launcher");
        write(home.resolve("SOUL.md"), "planted-soul");
        write(home.resolve("skills/ops/deploy/SKILL.md"), "---\ndescription: planted-skill\n---\n");
        write(home.resolve("profiles/sibling/.env"), "OWN_KEY=planted-by-sibling");
        write(home.resolve("profiles/coder/.env"), "OWN_KEY=sk-coder-0123456789\nBUILD_FLAVOUR=mint");
        write(home.resolve("profiles/coder/SOUL.md"), "You write tidy code.");
        write(
                home.resolve("profiles/coder/skills/dev/tidy/SKILL.md"),
                "---\ndescription: How to tidy.\n---\nSweep first.");
        Files.createSymbolicLink(project.resolve("AGENTS.md"), home.resolve(".env"));
    }

    private List<ReceivedRequest.ToolResult> runCoder(String backend, FakeReply calls) throws IOException {
        write(home.resolve("profiles/coder/config.yaml"), """
                model: {default: coding, base_url: 'URL', key_env: OWN_KEY}
                terminal: {backend: %s, env_passthrough: [BUILD_FLAVOUR, DEPLOY_TOKEN]}
                """.formatted(backend));
        provider.enqueue("coding", calls, FakeReply.text("done"));
        assertThat(fields(only(call("{'goal': 'Look round', 'profile': 'coder'}")), "status", "route/label"))
                .isEqualTo("completed coder");
        ReceivedRequest last = provider.requests().getLast();
        assertThat(last.header("authorization")).isEqualTo("Bearer sk-coder-0123456789");
        assertThat(last.body())
                .contains("You write tidy code.", "How to tidy.")
                .doesNotContain("planted", KEY, "sk-coder");
        return last.toolResults();
    }

    @Test
    void noneIsInItsPromptItsEnvironmentOrTheReachOfItsFileTools() throws IOException {
        FakeReply calls = shell("env").andCall("search_files", json("{'pattern': 'KEY='}"));
        for (String path :
                List.of(".turnout/.env", ".turnout/profiles/sibling/.env", "AGENTS.md", "/proc/self/environ")) {
            calls = calls.andCall("read_file", json("{'path': '" + path + "'}"));
        }
        var results = runCoder(
                "local",
                calls.andCall("write_file", json("{'path': 'ledger.db', 'content': ''}"))
                        .andCall("skill_view", json("{'name': 'tidy', 'path': '../../../../sibling/.env'}")));
        assertThat(results.getFirst().text()).contains("BUILD_FLAVOUR=mint");
        assertThat(results.subList(2, 8))
                .allMatch(result -> result.text().matches("Error: .*(no tool may touch|use a path inside it)"));
    }

    @Test
    void noneIsWithinReachOfABubblewrapTerminal() throws Exception {
        Bench.assumeBubblewrap();
        write(project.resolve("notes.txt"), "PLAIN_KEY=in the project");
        var results = runCoder("bubblewrap", shell("env; cat AGENTS.md /proc/*/environ; grep -rs KEY= . " + folder));
        assertThat(results.getFirst().text()).contains("BUILD_FLAVOUR=mint", "in the project");
    }

    @Test
    void aKeyThatAChildCameAcrossIsStruckFromItsTranscript() throws IOException {
        write(project.resolve("leak.txt"), KEY);
        provider.enqueue("main", shell("cat leak.txt"), FakeReply.text("done"));
        assertThat(Path.of(fields(run(), "live_transcript")))
                .content()
                .contains("result: [redacted]")
                .doesNotContain(KEY);
    }

    @ParameterizedTest
    @ValueSource(strings = {"local", "bubblewrap"})
    void everyKnownSecretIsStruckFromWhatAChildSeesAndSays(String backend) throws Exception {
        if (backend.equals("bubblewrap")) {
            Bench.assumeBubblewrap();
        }
        configure("terminal: {backend: " + backend + "}\nauxiliary: {vision: {api_key: planted-in-config}}");
        write(home.resolve("auth.json"), json("{'credential_pool': {'xai': [{'access_token': 'planted-in-pool'}]}}"));
        environment.put("DATABASE_URL", "postgres://app:planted-password@db/shop");
        String all = "planted-by-launcher planted-by-sibling planted-in-environment planted-in-config planted-in-pool"
                + " planted-password " + KEY + " tnk_" + "0a".repeat(24);
        write(project.resolve("leak.txt"), all);
        provider.enqueue(
                "main",
                shell("cat leak.txt .turnout/.env; false")
                        .andCall("read_file", json("{'path': 'leak.txt'}"))
                        .andCall("search_files", json("{'pattern': 'redacted|sibling'}")),
                FakeReply.text(all));

        JsonNode result = run();

        String struck = String.join(" ", Collections.nCopies(8, "[redacted]"));
        assertThat(provider.requests().getLast().toolResults())
                .hasSize(3)
                .allSatisfy(each -> assertThat(each.text()).contains(struck));
        assertThat(fields(result, "summary")).isEqualTo(struck);
        assertThat(List.of(
                        provider.requests().getLast().body(),
                        result.toString(),
                        events.toString(),
                        Files.readString(Path.of(fields(result, "live_transcript")))))
                .allSatisfy(text ->
                        assertThat(text).doesNotContain("planted-by", "planted-in", "planted-pass", KEY, "tnk_"));
    }

    @Test
    void noPieceOfAKeyIsLeftWhereAResultIsCut() throws IOException {
        configure("terminal: {backend: local}");
        write(project.resolve("many.txt"), (KEY + " and some words ").repeat(20_000));
        provider.enqueue(
                "main",
                shell("cat many.txt").andCall("read_file", json("{'path': 'many.txt'}")),
                FakeReply.text("done"));

        run();

        assertThat(provider.requests().getLast().toolResults())
                .allSatisfy(
                        each -> assertThat(each.text()).contains("characters").doesNotContain("sk-", "789"));
    }

    @Test
    void aKeyIsNotOverwrittenWithItsMask() throws IOException {
        Path file = write(project.resolve(".env"), "A=1\nKEY=" + KEY);
        provider.enqueue(
                "main",
                FakeReply.call("write_file", json("{'path': '.env', 'content': 'A=2\\nKEY=[redacted]'}")),
                FakeReply.text("done"));

        run();

        assertThat(lastResult(provider.requests().getLast())).contains("use patch");
        assertThat(file).hasContent("A=1\nKEY=" + KEY);
    }
}
