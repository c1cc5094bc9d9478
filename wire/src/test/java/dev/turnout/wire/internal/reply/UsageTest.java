package dev.turnout.wire.internal.reply;

import static dev.turnout.wire.Format.ANTHROPIC_MESSAGES;
import static dev.turnout.wire.Format.OPENAI_CHAT;
import static dev.turnout.wire.internal.reply.Upstream.DONE;
import static dev.turnout.wire.internal.reply.Upstream.chat;
import static dev.turnout.wire.internal.reply.Upstream.delta;
import static dev.turnout.wire.internal.reply.Upstream.finish;
import static dev.turnout.wire.internal.reply.Upstream.messageDelta;
import static dev.turnout.wire.internal.reply.Upstream.messageStart;
import static dev.turnout.wire.internal.reply.Upstream.messages;
import static dev.turnout.wire.internal.reply.Upstream.responses;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.ReplyShape;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class UsageTest {
    private static Upstream chatWith(String usage) {
        return chat(delta("{'content':'Hi'}"), finish("stop"), "{'choices':[],'usage':" + usage + "}", DONE);
    }

    private static Upstream messagesWith(String first, String last) {
        return messages(messageStart(first), messageDelta("end_turn", last), "{'type':'message_stop'}");
    }

    private static void assertUsage(Upstream upstream, Usage expected) {
        for (Trip trip : upstream.toEveryClient()) {
            assertThat(trip.relay().usage())
                    .isEqualTo(expected)
                    .isEqualTo(trip.reply().usage());
            assertThat(trip.seen().succeeded()).isTrue();
        }
    }

    @Test
    void cachedTokensAreCountedOnce() {
        Upstream upstream =
                chatWith("{'prompt_tokens':100,'completion_tokens':2,'prompt_tokens_details':{'cached_tokens':80}}");
        assertUsage(upstream, new Usage(20, 80, 0, 0, 2, 0));
        JsonNode shown = upstream.toStreaming(ANTHROPIC_MESSAGES).seen().usage();
        assertThat(shown.get("input_tokens").intValue()).isEqualTo(20);
        assertThat(shown.get("cache_read_input_tokens").intValue()).isEqualTo(80);
        assertUsage(chatWith("{'prompt_tokens':100,'prompt_cache_hit_tokens':80}"), new Usage(20, 80, 0, 0, 0, 0));
        assertUsage(
                chatWith("{'prompt_tokens':20,'cache_read_input_tokens':80,'total_tokens':100}"),
                new Usage(20, 80, 0, 0, 0, 0));
    }

    @Test
    void laterCountersReplaceEarlierOnesAndAbsentOnesStay() {
        assertUsage(
                messagesWith(
                        "{'input_tokens':900}", "{'input_tokens':100,'cache_read_input_tokens':800,'output_tokens':5}"),
                new Usage(100, 800, 0, 0, 5, 0));
        assertUsage(
                messagesWith("{'input_tokens':900,'output_tokens':1}", "{'input_tokens':null,'output_tokens':5}"),
                Usage.of(900, 5));
        assertUsage(messagesWith("{'input_tokens':900}", "{'input_tokens':0,'output_tokens':5}"), Usage.of(900, 5));
    }

    @Test
    void cacheWritesKeepTheirLifetimes() {
        String lifetimes = "'cache_creation':{'ephemeral_5m_input_tokens':400,'ephemeral_1h_input_tokens':600}";
        Usage expected = new Usage(0, 0, 400, 600, 5, 0);
        assertUsage(messagesWith("{" + lifetimes + "}", "{'output_tokens':5}"), expected);
        assertUsage(
                messagesWith("{" + lifetimes + "}", "{'cache_creation_input_tokens':1000,'output_tokens':5}"),
                expected);
    }

    @Test
    void reasoningIsPartOfTheOutputUnlessTheTotalSaysOtherwise() {
        String counts =
                "{'prompt_tokens':10,'completion_tokens':100,'completion_tokens_details':{'reasoning_tokens':70}";
        assertUsage(chatWith(counts + "}"), new Usage(10, 0, 0, 0, 100, 70));
        assertUsage(chatWith(counts + ",'total_tokens':110}"), new Usage(10, 0, 0, 0, 100, 70));
        assertUsage(chatWith(counts + ",'total_tokens':180}"), new Usage(10, 0, 0, 0, 170, 70));
    }

    @Test
    void unreportedUsageIsNullYetClientsGetTheFieldsTheyNeed() {
        for (Upstream upstream : List.of(
                chatWith("null"),
                chatWith("{'prompt_tokens':0,'completion_tokens':-4,'total_tokens':1e999999}"),
                messagesWith("null", "null"),
                responses("{'type':'response.completed','response':{'usage':null}}"))) {
            for (Trip trip : upstream.toEveryClient()) {
                assertThat(trip.relay().usage()).isNull();
                assertThat(trip.seen().usage().has("output_tokens"))
                        .isEqualTo(!OPENAI_CHAT.equals(trip.client().format()));
            }
        }
    }

    @Test
    void aCutStreamKeepsTheUsageSoFar() {
        assertThat(messages(messageStart("{'input_tokens':9}"))
                        .toStreaming(OPENAI_CHAT)
                        .relay()
                        .usage())
                .isEqualTo(Usage.of(9, 0));
    }

    @Test
    void aChatClientThatDidNotAskGetsNoChunkWithoutChoices() {
        for (Upstream upstream : List.of(chatWith("{'prompt_tokens':9}"), messagesWith("{'input_tokens':9}", "{}"))) {
            Trip trip = upstream.to(new ReplyShape(OPENAI_CHAT, true, false, Map.of()));
            assertThat(trip.seen().events())
                    .allMatch(chunk -> chunk.get("choices").size() == 1);
            assertThat(trip.relay().usage()).isEqualTo(Usage.of(9, 0));
        }
    }

    @Test
    void runningUsageReachesAChatClientOnceAndLast() {
        String running = "{'choices':[{'delta':{'content':'a'}}],'usage':{'prompt_tokens':9,'completion_tokens':N}}";
        Seen seen = chat(running.replace("N", "1"), running.replace("N", "2"), DONE)
                .toStreaming(OPENAI_CHAT)
                .seen();
        assertThat(seen.events().stream().filter(chunk -> chunk.has("usage"))).containsExactly(seen.last());
        assertThat(seen.usage().get("completion_tokens").intValue()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'cost':0.000669}                                                          | 0.000669
            {'cost':0}                                                                 | 0
            {'cost':{'total_cost':0.006}}                                              | 0.006
            {'cost_in_usd_ticks':1500000}                                              | 0.0001500000
            {'cost':0.1,'is_byok':true,'cost_details':{'upstream_inference_cost':0.2}} | 0.3
            {'cost':0.1,'is_byok':true}                                                |
            {'cost':-1}                                                                |
            {'cost':1e-999999999}                                                      |
            {}                                                                         |
            """)
    void aReportedCostIsExactOrUnknown(String usage, BigDecimal cost) {
        assertThat(chatWith(usage).toStreaming(OPENAI_CHAT).relay().billing().cost())
                .isEqualTo(cost);
    }

    @ParameterizedTest
    @CsvSource({"default, normal", "priority, fast", "ultrafast, ultrafast", "auto,"})
    void theTierIsTheOneThatRan(String stated, String tier) {
        Upstream upstream = responses(
                "{'type':'response.created','response':{'service_tier':'auto'}}",
                "{'type':'response.completed','response':{'service_tier':'" + stated + "'}}");
        assertThat(upstream.toStreaming(OPENAI_CHAT).relay().billing().tier()).isEqualTo(tier);
    }

    @Test
    void anthropicSpeedIsTheTier() {
        assertThat(messagesWith("{'speed':'fast'}", "{}")
                        .toStreaming(OPENAI_CHAT)
                        .relay()
                        .billing()
                        .tier())
                .isEqualTo("fast");
        assertThat(messagesWith("{'service_tier':'priority'}", "{}")
                        .toStreaming(OPENAI_CHAT)
                        .relay()
                        .billing()
                        .tier())
                .isEqualTo("reserved");
    }
}
