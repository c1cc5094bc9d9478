package dev.turnout.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.delegation.internal.route.Routing;
import dev.turnout.delegation.internal.settings.Home;
import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.ReceivedRequest;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Hermes Agent's files, as their users write them, can delegate a task. */
class HermesFilesTest {
    private static final Map<String, String> KEYS = Map.of("ATTIC_KEY", "sk-attic-0123456789");

    @TempDir
    Path home;

    @TempDir
    Path project;

    @AutoClose
    final FakeProvider attic = FakeProvider.start().otherwise(request -> FakeReply.text("<think>Hmm.</think>Done."));

    private Command delegate(String config) throws IOException {
        Files.writeString(home.resolve("config.yaml"), config.replace("URL", attic.baseUrl()));
        Path tasks = Files.writeString(project.resolve("tasks.json"), "{\"tasks\": [{\"goal\": \"Look around\"}]}");
        return Command.run(home, KEYS, "delegate", tasks.toString(), "--json", "-C", project.toString());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "model: {provider: attic, default: m}\ncustom_providers: [{name: attic, base_url: 'URL', key_env: ATTIC_KEY}]",
                "model: {provider: 'custom:my-attic'}\ncustom_providers: [{name: My Attic, base_url: 'URL', api_key: '${ATTIC_KEY}', model: m}]",
                "model: {provider: custom, base_url: 'URL', default: m}\ncustom_providers: '[{\"name\": \"a\", \"base_url\": \"URL\", \"key_env\": \"ATTIC_KEY\"}]'",
                "model: {provider: anthropic, default: x}\ndelegation: {provider: attic, model: m}\nproviders: {attic: {api: 'URL', key_env: ATTIC_KEY, transport: openai_chat}}",
                "model: {provider: newcomer, default: m, base_url: 'URL', api_mode: chat_completions, key_env: ATTIC_KEY}"
            })
    void aProviderOfTheUsersOwnIsReached(String config) throws IOException {
        Command result = delegate(config);

        assertThat(Json.MAPPER.readTree(result.out()).at("/results/0/summary").asString(""))
                .as(result.out())
                .isEqualTo("Done.");
        ReceivedRequest request = attic.takeRequest("m");
        assertThat(request.header("authorization")).endsWith("sk-attic-0123456789");
        assertThat(request.streamed()).isTrue();
    }

    @Test
    void anEntrysKeyStaysAtTheEntrysAddress() throws IOException {
        delegate(
                "model: {provider: attic, default: m, base_url: 'URL'}\ncustom_providers: [{name: attic, base_url: 'http://attic.invalid/v1', key_env: ATTIC_KEY}]");

        assertThat(attic.takeRequest().header("authorization")).isNull();
    }

    @Test
    void keysThatRestrictAreHonouredAndTheRestTakeOneLine() throws IOException {
        Command result = delegate("""
            model: {provider: custom, default: m, base_url: 'URL'}
            agent: {disabled_toolsets: [terminal]}
            delegation: {max_async_children: 3, default_toolsets: [terminal, search], context_length: 9, ollama_num_ctx: 9}
            kanban: {max_concurrent_children: 2, max_iterations: 5, network: false}
            """);

        assertThat(attic.takeRequest().toolNames()).containsExactly("search_files");
        assertThat(result.err().lines().filter(line -> line.startsWith("warning")))
                .singleElement()
                .asString()
                .contains("context_length, ollama_num_ctx");
        assertThat(Routing.load(new Home(home, KEYS), null).settings().maxConcurrentChildren())
                .isEqualTo(3);
    }

    @Test
    void doctorChecksTheFileAndItsModel() throws IOException {
        delegate("model: {provider: custom, default: m, base_url: 'URL', price: {input: 0, output: 0}}");
        attic.otherwise(request -> FakeReply.call("ping", "{}"));
        assertThat(Command.run(home, KEYS, "doctor").out()).contains("called the tool", "All is well");

        delegate("model: {provider: openai-codex, default: m}");
        assertThat(Command.run(home, KEYS, "doctor").out()).contains("FAIL", "OAuth");
    }
}
