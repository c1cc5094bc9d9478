package dev.turnout.delegation.internal.route;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.wire.Format;
import dev.turnout.wire.Tool;
import dev.turnout.wire.internal.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RoutingTest extends InHome {
    private static final String ROUTES = """
            schema_version = 1
            [llm_clients.local]
            format = "openai_chat"
            base_url = "http://127.0.0.1:9/v1"
            [targets.weak]
            id = "small"
            llm_client = "local"
            price = { input = 0.10, output = 2 }
            context_window = 9000
            [routes.auto]
            id = "auto"
            type = "passthrough"
            target = "weak"
            """;

    @Test
    void theReferenceSettingsLoadAsTheyStand() throws Exception {
        Path example = Path.of(System.getProperty("turnout.shared"), "examples", "delegation.yaml");
        assumeTrue(Files.exists(example));
        Routing routing = load(Files.readString(example));
        assertThat(routing.warnings()).isEmpty();
        assertThat(models(route(routing, "{}"))).containsExactly("openrouter/google/gemini-3-flash-preview");
        ChildRoute deep = route(routing, "{option: deep}");
        assertThat(List.of(
                        deep.backend(),
                        deep.label(),
                        deep.leg(null).effort(),
                        deep.leg(null).tier()))
                .containsExactly("model_map", "deep", "high", "fast");
        assertThat(deep.leg(null).target().client().extraHeaders())
                .containsEntry("anthropic-beta", "fast-mode-2026-02-01");
        assertThat(routing.under("profile_routes").tool().schema()).contains("coder: Changes code");
    }

    @Test
    void aHermesFileLoadsWithItsBlanksAndOtherSections() throws Exception {
        Routing routing = load("""
                model: {default: m, provider: auto, base_url: '', context_length: 5}
                display: {skin: dark}
                agent: {max_turns: 90, reasoning_effort: ''}
                fallback_providers: []
                delegation: {backend: '', backends: {}, model: '', provider: '', base_url: '', api_key: '', api_mode: '',
                  reasoning_effort: '', request_overrides: {}, fallback_providers: null, child_timeout_seconds: 0}
                """);
        assertThat(models(route(routing, "{}"))).containsExactly("openrouter/m");
        assertThat(routing.settings()).isEqualTo(load("").settings());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            max_iteration: 5                 | line 2: delegation.max_iteration: unknown key `max_iteration`; did you mean `max_iterations`?
            max_concurrent_children: 0       | must be at least 1
            child_timeout_seconds: 5         | must be at least 30, or 0
            compression_threshold_tokens: 10 | must be at least 16000
            max_cost_usd: lots               | must be a finite number
            """)
    void aBadSettingIsNamed(String line, String message) {
        assertThatThrownBy(() -> load("delegation:\n  " + line)).hasMessageContaining(message);
    }

    @Test
    void theDefaultBackendLeavesTheToolAsItIs() {
        Tool plain = load("").tool();
        assertThat(load(option("provider: xai, model: m").replace("backend: model_map", "backend: default"))
                        .tool())
                .isEqualTo(plain);
        assertThat(load("delegation: {backend: model_map}").tool()).isEqualTo(plain);
        assertThat(plain.schema()).doesNotContain("group");
        assertThat(load("delegation: {independent_completions: true}").tool().schema())
                .contains("\"group\"");
    }

    @Test
    void theModelSeesNamesAndDescriptionsOnly() {
        Tool tool =
                load(option("provider: xai, model: grok-9, api_key: sk-mine")).tool();
        assertThat(Json.MAPPER.readTree(tool.schema()).at("/properties/tasks/items/properties/option"))
                .isEqualTo(json("{type: string, enum: [x], description: 'x: d'}"));
        assertThat(tool.toString()).doesNotContain("xai", "grok", "sk-mine");
    }

    @Test
    void theGlobalModelIsInactiveUnderOtherBackendsAndSaysSo() throws Exception {
        Routing routing = load(AGENT + "delegation: {backend: model_map, model: global, reasoning_effort: hihg}");
        assertThat(models(route(routing, "{}"))).containsExactly("openrouter/parent");
        assertThat(String.join("\n", routing.warnings()))
                .contains("delegation.model: is inactive", "did you mean `high`?");
        assertThat(models(route(routing.under("default"), "{}"))).containsExactly("openrouter/global");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            provider: xai, model: m                               | {option: y}     | `option` cannot be "y"; use one of: x
            provider: xai, model: m                               | {option: [x]}   | `option` cannot be ["x"]
            provider: xai, model: m                               | {model: gpt}    | a task cannot set `model`; leave it out, or choose with `option`
            provider: xai, model: m, reasoning_effort: huge       | {}              | unknown reasoning_effort `huge`
            provider: xai, model: m, service_tier: quick          | {}              | unknown service_tier `quick`
            provider: openrouter, model: gpt-5.5, service_tier: on | {}             | service_tier `fast` is not offered
            provider: antropic, model: m                          | {}              | did you mean `anthropic`?
            provider: openai-codex, model: m                      | {}              | `openai-codex` needs an OAuth login
            provider: nous, model: m                              | {}              | set NOUS_API_KEY in
            provider: xai, model: m, key_env: sk-pasted           | {}              | set the variable that it names
            provider: custom, model: m                            | {}              | needs a base_url
            base_url: 'localhost:80', model: m                    | {}              | base_url is not a whole address
            base_url: 'http://127.0.0.1:9', model: m, api_mode: x | {}              | unknown api_mode
            route: auto                                           | {}              | there is no routes file
            """)
    void aTaskThatCannotBeRoutedIsRefusedWithTheReason(String keys, String task, String reason) {
        Routing routing = load(option(keys));
        assertThat(routing.blocked()).isEmpty();
        assertThat(refusal(routing, task)).contains(reason);
    }

    @Test
    void blankAndPowerlessFieldsRefuseNothing() throws Exception {
        assertThat(route(load(option("provider: xai, model: m")), "{option: '', model: '', role: leaf, toolsets: [a]}")
                        .label())
                .isEqualTo("x");
    }

    @Test
    void theOldBackendsParameterIsRefusedWithBothWaysOut() {
        assertThat(refusal(load(AGENT + option("provider: xai, model: m")).switchedTo("1"), "{option: x}"))
                .contains("`/delegation default --global` then `/new`", "`/delegation model_map`");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            delegation: {backend: acme}                                                       | turnout plugins install
            {delegation: {backend: model_map}, plugins: {disabled: [advanced-delegation]}}    | turnout plugins enable advanced-delegation
            delegation: {backend: model_map, backends: {model_map: {default: x}}}             | `x` is not listed
            delegation: {backend: model_map, backends: {model_map: {options: [{name: a}]}}}   | the option `a` needs a model
            delegation: {backend: profile_routes, backends: {profile_routes: {profiles: [{name: a}, {name: a}]}}} | `a` is listed twice
            delegation: {backend: model_map, backends: {model_map: {options: [{name: a, route: r, model: m}]}}}   | remove `route`
            """)
    void aBackendThatCannotRunBlocksTheCallWithItsRemedies(String config, String cause) {
        Routing routing = load(config);
        assertThat(routing.blocked().orElseThrow())
                .contains(
                        "`" + routing.backend() + "`",
                        cause,
                        "`/delegation default`",
                        "`turnout config set delegation.backend default`");
        assertThat(routing.switchedTo("default").blocked()).isEmpty();
    }

    @Test
    void aModeWithoutEntriesCannotBePicked() {
        assertThatThrownBy(() -> load("").switchedTo("Profiles"))
                .hasMessageContaining("`profile_routes` has no entries");
    }

    @Test
    void theFirstChainThatIsSetWins() throws Exception {
        String parent = AGENT + "fallback_providers: [{provider: xai, model: p}]\n";
        String shared = "  fallback_providers: [{provider: xai, model: s}]\n";
        String pinned = "provider: anthropic, model: m";
        assertThat(models(route(load(parent), "{}"))).containsExactly("openrouter/parent", "xai/p");
        assertThat(models(route(load(parent + "delegation:\n" + shared), "{}"))).endsWith("xai/s");
        assertThat(models(route(load(parent + "delegation: {fallback_providers: []}"), "{}")))
                .hasSize(1);
        assertThat(models(route(load(parent + "delegation: {model: m}"), "{}"))).containsExactly("openrouter/m");
        assertThat(models(route(load(parent + option(pinned) + shared), "{}"))).containsExactly("anthropic/m", "xai/s");
        assertThat(models(route(load(option(pinned + ", fallback_providers: []") + shared), "{}")))
                .hasSize(1);
    }

    @Test
    void aFallbackDropsTheTierAndOneWithoutAKeyIsNoted() throws Exception {
        ChildRoute route = route(
                load(option("provider: anthropic, model: claude-opus-5, service_tier: fast, fallback_providers:"
                        + " [{provider: zai, model: a}, {model: b}, {provider: openrouter, model: c}]")),
                "{}");
        assertThat(route.legs()).extracting(ChildRoute.Leg::tier).containsExactly("fast", "normal");
        assertThat(route.routeConfig().route().fallbacks())
                .containsExactly(route.legs().getLast().target());
        assertThat(route.notes()).singleElement().asString().contains("a at zai is skipped", "GLM_API_KEY");
    }

    @Test
    void anEndpointElsewhereTakesOnlyItsOwnKey() throws Exception {
        String parent = "model: {default: p, base_url: 'http://127.0.0.1:8', api_key: parents}\n";
        assertThat(keys(route(load(parent + "delegation: {model: m}"), "{}"))).containsExactly("parents");
        ChildRoute other = route(load(parent + "delegation: {base_url: 'http://127.0.0.1:9/anthropic'}"), "{}");
        assertThat(keys(other)).isEmpty();
        assertThat(other.leg(null).target().client().format()).isEqualTo(Format.ANTHROPIC_MESSAGES);
        write(".env", "XAI_API_KEY=from-file");
        assertThat(keys(route(load(option("provider: zai, model: m, api_key: '${XAI_API_KEY}'")), "{}")))
                .containsExactly("from-file");
    }

    @Test
    void anOptionMayBeARouteAndAModelTakesWhatTheRoutesFileKnows() throws Exception {
        write("routes.toml", ROUTES);
        assertThat(route(load(option("route: auto")), "{}").routeConfig().id()).isEqualTo("auto");
        assertThat(route(load(""), "{}").routeConfig().id()).isEqualTo("auto");
        assertThat(refusal(load(option("route: atuo")), "{}")).contains("did you mean `auto`?");
        Routing routing = load(option("base_url: 'http://127.0.0.1:9/v1', model: small"));
        ModelTarget target = route(routing, "{}").leg(null).target();
        assertThat(target.contextWindow()).hasValue(9000);
        assertThat(target.price())
                .isPresent()
                .isEqualTo(
                        routing.routesFile().orElseThrow().targets().get("weak").price());
    }
}
