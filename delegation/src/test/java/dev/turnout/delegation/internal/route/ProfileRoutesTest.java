package dev.turnout.delegation.internal.route;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.engine.internal.config.Provider;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProfileRoutesTest extends InHome {
    private static final String LISTED = AGENT + """
            delegation:
              backend: profile_routes
              backends: {profile_routes: {profiles: [{name: coder}, {name: other}]}}
              fallback_providers: [{provider: xai, model: spare, api_key: launcher-inline}]
            """;

    @Test
    void aChildTakesTheProfilesModelPoolChainAndPersona() throws Exception {
        write("profiles/coder/config.yaml", """
                model: {default: claude-opus-5, provider: anthropic}
                agent: {reasoning_effort: high}
                credential_pool_strategies: {anthropic: round_robin}
                fallback_providers: [{provider: zai, model: glm}]
                """);
        write("profiles/coder/.env", "ANTHROPIC_API_KEY=own\nGLM_API_KEY=glm");
        write("profiles/coder/SOUL.md", "\uFEFFBe brief.\r\n");
        write("profiles/coder/auth.json", """
                {"credential_pool": {"anthropic": [{"priority": 2, "access_token": "second"}, {"priority": 1, "access_token": "first"},
                  {"auth_type": "oauth", "access_token": "login"}, {"last_status": "dead", "access_token": "dead"}]}}""");
        ChildRoute route = route(load(LISTED), "{profile: coder}");
        assertThat(models(route)).containsExactly("anthropic/claude-opus-5", "zai/glm");
        assertThat(keys(route)).containsExactly("first", "second", "own", "glm");
        assertThat(route.leg(null).target().client().poolStrategy()).isEqualTo(Provider.PoolStrategy.ROUND_ROBIN);
        assertThat(List.of(route.label(), route.leg(null).effort(), route.soul()))
                .containsExactly("coder", "high", "Be brief.");
        assertThat(route.profile().skills()).isEqualTo(folder.resolve("profiles/coder/skills"));
    }

    @Test
    void noSecretOfTheLauncherReachesAProfileOrItsChildren() throws Exception {
        write(".env", "LAUNCHERS=secret");
        write("profiles/coder/config.yaml", "model: {default: m, base_url: 'http://127.0.0.1:9'}");
        Routing routing = load(LISTED);
        ChildRoute child = route(routing, "{profile: coder}");
        assertThat(child.profile().variables()).isEmpty();
        assertThat(keys(child)).isEmpty();
        assertThat(keys(routing.route(0, json("{}"), child.agentContext()))).isEmpty();
        assertThatThrownBy(() -> routing.route(0, json("{profile: other}"), child.agentContext()))
                .hasMessageContaining("cannot hand work to another");
    }

    @Test
    void aTaskWithoutAProfileRunsAsItsParentWithoutItsPersona() throws Exception {
        write("SOUL.md", "The launcher's.");
        ChildRoute route = route(load(LISTED), "{}");
        assertThat(models(route)).startsWith("openrouter/parent");
        assertThat(route.soul()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                                                       | there is no profile `coder`
            agent: {}                                  | no model is set
            model: m                                   | no provider is set
            model: {default: m, provider: anthropic}   | profiles/coder/.env
            model: {default: m, provider: copilot-acp} | is an executable
            model: {route: auto}                       | a profile cannot use a route
            model: [                                   | failed to parse YAML
            """)
    void aProfileThatCannotRunIsRefused(String config, String reason) {
        if (config != null) {
            write("profiles/coder/config.yaml", config);
        }
        assertThat(refusal(load(LISTED), "{profile: coder}")).contains(reason);
    }
}
