package dev.turnout.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.engine.internal.config.RoutesConfig;
import dev.turnout.engine.internal.config.RoutesFile;
import dev.turnout.gateway.PlainServer;
import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.Gate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code init --local} and {@code doctor} with a server of the user's own. */
class LocalServersTest {
    @TempDir
    Path home;

    @AutoClose
    final PlainServer server = new PlainServer();

    private RoutesConfig init() {
        Command init = Command.run(home, Map.of(), "init", "--local", server.url());
        assertThat(init.exit()).as(init.err()).isZero();
        return new RoutesFile(home.resolve("routes.toml"), Map.of()).load();
    }

    private static String describe(ModelTarget target) {
        return target.model() + " " + target.contextWindow().orElse(0) + " " + target.free();
    }

    @Test
    void ollamaIsAskedForTheContextThatItReallyLoads() {
        server.answer("/v1/models", "{'data':[{'id':'big'},{'id':'small'}]}")
                .answer("/api/tags", "{'models':[{'name':'big','size':9},{'name':'small','size':2}]}")
                .answer("/api/show", "{'capabilities':['completion','tools']}")
                .answer(
                        "/api/ps",
                        "{'models':[{'name':'big','context_length':32768},{'name':'small','context_length':4096}]}");

        assertThat(init().targets().values().stream().map(LocalServersTest::describe))
                .containsExactly("small 4096 true", "big 32768 true");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        {'id':'m','owned_by':'llamacpp'} | /props         | {'default_generation_settings':{'n_ctx':8192}}
        {'id':'m','max_model_len':8192}  | /version       | {}
        {'id':'m'},{'id':'e'}            | /api/v0/models | {'data':[{'id':'m','loaded_context_length':8192,'capabilities':['tool_use']},{'id':'e','type':'embeddings'}]}
        """)
    void otherServersSayTheirContext(String models, String path, String answer) {
        server.answer("/v1/models", "{'data':[" + models + "]}").answer(path, answer);

        assertThat(init().targets().values().stream().map(LocalServersTest::describe))
                .containsExactly("m 8192 true");
    }

    @Test
    void aServerWithoutToolsOrModelsIsNamed() {
        assertThat(Command.run(home, Map.of(), "init", "--local", server.url()).err())
                .contains("no server lists a model at " + server.url());
        server.answer("/v1/models", "{'data':[{'id':'m','owned_by':'llamacpp'}]}")
                .answer("/props", "{'chat_template_caps':{'supports_tools':false}}");
        assertThat(Command.run(home, Map.of(), "init", "--local", server.url()).err())
                .contains("can call tools", "--jinja");
    }

    @Test
    void doctorSendsWhatTheClientSendsWithKeysFromTheHomesEnvFile() throws IOException {
        try (FakeProvider local = FakeProvider.start().otherwise(request -> FakeReply.call("ping", "{}"))) {
            Files.writeString(home.resolve(".env"), "TEAM=team-of-the-attic\n");
            Files.writeString(home.resolve("routes.toml"), """
                # Client: claude
                schema_version = 1
                llm_clients.local = { format = "openai_chat", base_url = "%s", extra_headers = { x-team = "${TEAM}" } }
                targets.weak = { id = "m", llm_client = "local", price = { input = 0, output = 0 }, context_window = 20000 }
                routes.auto = { id = "auto", type = "passthrough", target = "weak" }
                """.formatted(local.baseUrl()));

            assertThat(Command.run(home, Map.of(), "doctor").out())
                    .contains("called the tool", "claude begins with about 13000");
            assertThat(local.takeRequest()).satisfies(request -> {
                assertThat(request.bytes().length).isGreaterThan(45_000);
                assertThat(request.header("x-team")).isEqualTo("team-of-the-attic");
            });

            local.otherwise(request -> FakeReply.text("late").stall(new Gate()));
            assertThat(Command.run(home, Map.of(), "doctor", "--timeout", "1").out())
                    .contains("no whole answer in 1 s", "hung");
        }
    }
}
