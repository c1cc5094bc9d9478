package dev.turnout.delegation.internal.route;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.delegation.backend.RefusedException;
import dev.turnout.wire.Conversation;
import dev.turnout.wire.Message;
import dev.turnout.wire.Request;
import dev.turnout.wire.Role;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.request.CallOptions;
import dev.turnout.wire.internal.request.UpstreamRequest;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EffortAndTierTest extends InHome {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            openai-api | gpt-5.5           | minimal | low    | {reasoning: {effort: low}}
            openai-api | gpt-5.5           | ultra   | xhigh  | {reasoning: {effort: xhigh}}
            openai-api | gpt-5.6-sol       | ultra   | max    | {reasoning: {effort: max}}
            openai-api | gpt-5             | none    | minimal | {reasoning: {effort: minimal}}
            openai-api | gpt-4.1           | high    |        | {}
            anthropic  | claude-opus-5     | ultra   | max    | {thinking: {type: adaptive}, output_config: {effort: max}}
            anthropic  | claude-opus-4-6   | XHigh   | max    | {thinking: {type: adaptive}, output_config: {effort: max}}
            anthropic  | claude-opus-5     | none    | none   | {thinking: {type: disabled}}
            anthropic  | claude-opus-5-5   | none    | low    | {thinking: {type: adaptive}, output_config: {effort: low}}
            anthropic  | claude-sonnet-4-5 | xhigh   | xhigh  | {thinking: {type: enabled, budget_tokens: 24576}}
            anthropic  | claude-sonnet-4-5 | minimal | minimal | {thinking: {type: enabled, budget_tokens: 1024}}
            anthropic  | claude-haiku-4-5  | high    |        | {}
            openrouter | google/gemini-3   | ultra   | max    | {reasoning: {enabled: true, effort: max}}
            openrouter | anthropic/claude-opus-4.8 | high | high | {reasoning: {enabled: true, effort: high}}
            deepseek   | deepseek-v4       | low     | low    | {reasoning_effort: low}
            """)
    void eachWireSpellsAnEffortItsOwnWay(String provider, String model, String asked, String sent, String body)
            throws Exception {
        ChildRoute.Leg leg = leg(
                option("api_key: k, provider: %s, model: %s, reasoning_effort: %s".formatted(provider, model, asked)));
        byte[] request = UpstreamRequest.build(
                        Request.of(Conversation.of(Message.of(Role.USER, "Hi"))),
                        leg.target().answering(),
                        new CallOptions(CallOptions.Mode.STREAMED, CallOptions.Signatures.NONE, null),
                        keys -> Map.of())
                .body();
        assertThat(Json.MAPPER
                        .readTree(request)
                        .asObject()
                        .retain("reasoning", "reasoning_effort", "thinking", "output_config"))
                .isEqualTo(json(body));
        assertThat(leg.effort()).isEqualTo(sent);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            provider: openai-api, model: gpt-5.5, service_tier: priority      | {service_tier: priority}
            provider: openai-api, model: gpt-5.6-sol, service_tier: ultrafast | {service_tier: ultrafast}
            provider: xai, model: grok-4.6, service_tier: fast                | {service_tier: priority}
            provider: anthropic, model: claude-opus-4-8, service_tier: fast   | {speed: fast}
            provider: openai-api, model: gpt-5.1-codex-mini, service_tier: fast |
            provider: openai-api, model: gpt-5.5, service_tier: ultrafast     |
            provider: anthropic, model: claude-opus-4-5, service_tier: fast   |
            provider: anthropic, model: claude-opus-5, service_tier: fast, base_url: 'http://127.0.0.1:9' |
            """)
    void aPaidTierIsSentOnlyWhereItIsOffered(String keys, String body) throws Exception {
        if (body == null) {
            assertThat(refusal(load(option(keys)), "{}")).contains("is not offered");
        } else {
            assertThat(leg(option(keys)).target().answering().extraBody()).isEqualTo(json(body));
        }
    }

    @Test
    void theRouteBeatsTheSectionWhichBeatsTheParent() throws Exception {
        String parent = AGENT + "agent: {reasoning_effort: low}\n";
        String section = "  reasoning_effort: medium\n";
        assertThat(leg(parent + option("provider: xai, model: m")).effort()).isEqualTo("low");
        assertThat(leg(parent + option("provider: xai, model: m") + section).effort())
                .isEqualTo("medium");
        assertThat(leg(parent + option("provider: xai, model: m, reasoning_effort: high") + section)
                        .effort())
                .isEqualTo("high");
    }

    @Test
    void overridesMergeAndNormalStripsAnInheritedTier() throws Exception {
        String shared = "  request_overrides: {service_tier: priority, extra_body: {a: 1, b: 1}}\n";
        String own = "provider: openai-api, model: gpt-5.5, request_overrides: {extra_body: {b: 2.5}}";
        assertThat(leg(option(own) + shared).tier()).isEqualTo("fast");
        assertThat(leg(option(own + ", service_tier: off") + shared)
                        .target()
                        .answering()
                        .extraBody())
                .isEqualTo(json("{a: 1, b: 2.5}"));
    }

    private ChildRoute.Leg leg(String config) throws RefusedException {
        return route(load(config), "{}").leg(null);
    }
}
