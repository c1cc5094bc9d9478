package dev.turnout.acceptance.keys;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.gateway.TestClient;
import dev.turnout.gateway.TestGateway;
import dev.turnout.routing.Receipt;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.FakeUsage;
import dev.turnout.wire.Format;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

/** A receipt is priced from what the reply says ran. */
class BillsTest {
    @TempDir
    Path home;

    private static FakeReply json(String singleQuoted) {
        return FakeReply.raw(200, "application/json", singleQuoted.replace('\'', '"'));
    }

    private static FakeReply chat(String fields) {
        return json(
                "{'id':'c','choices':[{'index':0,'message':{'role':'assistant','content':'ok'},'finish_reason':'stop'}],"
                        + fields + "}");
    }

    private static FakeReply message(String content, String usage) {
        return json(
                "{'id':'m','type':'message','role':'assistant','model':'claude-opus-4-8','stop_reason':'end_turn','content':["
                        + content + "{'type':'text','text':'ok'}],'usage':{'input_tokens':10000,'output_tokens':1000"
                        + usage + "}}");
    }

    /** The receipt of one turn, whose cost the allowance has counted too. */
    private Receipt receipt(String route, FakeReply reply) {
        try (TestGateway gateway = LargeTurns.start(home, "1000", 0)) {
            gateway.provider.otherwise(request -> reply);
            Receipt receipt = gateway.client
                    .ask(Format.OPENAI_CHAT, route, false, Team.MEMBER)
                    .receipt();
            assertThat(LargeTurns.balance(gateway).spent())
                    .isEqualByComparingTo(Objects.requireNonNullElse(
                            receipt.costUsd(), receipt.calls().getFirst().estimatedCostUsd()));
            return receipt;
        }
    }

    @Test
    void aBillOutranksATargetsPrice() {
        Receipt receipt =
                receipt("own", FakeReply.text("ok").usage(100_000, 1000).cost(new BigDecimal("0.0975")));

        assertThat(receipt.costUsd()).isEqualByComparingTo("0.0975");
        assertThat(receipt.calls().getFirst().costSource()).isEqualTo(Receipt.CostSource.PROVIDER);
    }

    @Test
    void aFallbackOnTheProvidersSideIsNamedAndPriced() {
        Receipt receipt = receipt(
                "fable",
                message(
                        "{'type':'fallback','from':{'model':'claude-fable-5'},'to':{'model':'claude-opus-4-8'},'trigger':{'type':'refusal','category':'cyber'}},",
                        ",'iterations':[{'type':'message','model':'claude-fable-5','input_tokens':10000,'output_tokens':0},"
                                + "{'type':'fallback_message','model':'claude-opus-4-8','input_tokens':10000,'output_tokens':1000}]"));

        assertThat(receipt.model()).isEqualTo("claude-opus-4-8");
        assertThat(receipt.fallbackActivated()).isTrue();
        assertThat(receipt.costUsd()).isEqualByComparingTo("0.075");
    }

    @ParameterizedTest
    @CsvSource({
        "gpt, default, normal, 0.08",
        "gpt, flex, flex, 0.04",
        "gpt, priority, fast, 0.2",
        "repriced, flex, flex, 0.006",
        "own, priority, fast,",
        "gpt, novel, novel,"
    })
    void theTierThatRanSetsThePriceOrMakesItUnknown(String route, String stated, String tier, BigDecimal usd) {
        Receipt receipt = receipt(
                route,
                chat("'service_tier':'" + stated + "','usage':{'prompt_tokens':10000,'completion_tokens':1000}"));

        assertThat(receipt.serviceTier()).isEqualTo(tier);
        assertThat(receipt.costUsd()).isEqualTo(usd);
    }

    @Test
    void aPremiumThatTheCallerChoosesIsReservedToo() {
        try (TestGateway gateway = LargeTurns.start(home, "0.10", 0)) {
            gateway.provider.otherwise(request -> FakeReply.text("ok").usage(10, 2000));
            ObjectNode body =
                    TestClient.body(Format.OPENAI_CHAT, "gpt", false, "hi").put("max_tokens", 2000);

            assertThat(LargeTurns.send(gateway, Format.OPENAI_CHAT, body.put("service_tier", "priority"))
                            .status())
                    .isEqualTo(402);
            assertThat(LargeTurns.send(gateway, Format.OPENAI_CHAT, body.put("service_tier", "default"))
                            .status())
                    .isEqualTo(200);
        }
    }

    @Test
    void webSearchesAddTheirFee() {
        Receipt receipt = receipt("opus", message("", ",'server_tool_use':{'web_search_requests':10}"));

        assertThat(receipt.costUsd()).isEqualByComparingTo("0.175");
        assertThat(receipt.calls().getFirst().extras())
                .containsExactly(new Receipt.Extra("web_search", 10L, null, null, new BigDecimal("0.1")));
    }

    @Test
    void aRegionAddsItsPremium() {
        assertThat(receipt("opus", message("", ",'inference_geo':'us'")).costUsd())
                .isEqualByComparingTo("0.0825");
    }

    @Test
    void aToolWithoutAKnownFeeMakesTheCostUnknown() {
        Receipt receipt = receipt(
                "opus", message("{'type':'server_tool_use','id':'s','name':'bash_code_execution','input':{}},", ""));

        assertThat(receipt.costUsd()).isNull();
        assertThat(receipt.calls().getFirst().estimatedCostUsd()).isEqualByComparingTo("0.325");
    }

    @Test
    void aPriceWithoutCacheRatesTakesTheModelsRatios() {
        assertThat(receipt("repriced", FakeReply.text("ok").usage(new FakeUsage(0, 100_000, 0, 0, 0, 0)))
                        .costUsd())
                .isEqualByComparingTo("0.01");
    }
}
