package dev.turnout.wire.internal.request;

import static dev.turnout.wire.internal.request.Trip.CHAT;
import static dev.turnout.wire.internal.request.Trip.MESSAGES;
import static dev.turnout.wire.internal.request.Trip.RESPONSES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.wire.Edit;
import dev.turnout.wire.Format;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;

/** Instructions keep their rank and their place, and prompts stay cacheable. */
class InstructionsTest {
    private static final String LATE_SYSTEM = """
            'messages':[{'role':'system','content':'A'},{'role':'user','content':'1'},
            {'role':'assistant','content':'2'},{'role':'user','content':'3'},{'role':'system','content':'B'}]""";

    private static final String BILLED = "'system':[{'type':'text','text':'x-anthropic-billing-header: cch=%s'},"
            + "{'type':'text','text':'Rules','cache_control':{'type':'ephemeral'}}]";

    @Test
    void aDeveloperMessageStaysAnInstruction() {
        Trip trip = Trip.from(RESPONSES, """
                'instructions':'Rules','input':[{'role':'developer','content':'Be brief'},{'role':'user','content':'Hi'}]""");

        assertThat(trip.to(CHAT, "gpt-5").text("/messages/1/role")).isEqualTo("developer");
        assertThat(trip.to(CHAT).text("/messages/1/role")).isEqualTo("system");
        assertThat(trip.to(CHAT, "Qwen/Qwen3-8B").at("/messages"))
                .isEqualTo("[{'role':'system','content':'Rules\\n\\nBe brief'},{'role':'user','content':'Hi'}]");
        assertThat(trip.to(MESSAGES).text("/system/1/text")).isEqualTo("Be brief");
    }

    @ParameterizedTest
    @CsvSource({
        "claude-opus-4-8, system",
        "us.anthropic.claude-sonnet-5-5, system",
        "claude-sonnet-4-20250514, user",
        "claude-haiku-4-5, user",
        "some-model, user"
    })
    void aLaterSystemMessageStaysInPlace(String model, String role) {
        Trip.Sent sent = Trip.from(CHAT, LATE_SYSTEM).to(MESSAGES, model);

        assertThat(sent.at("/system")).isEqualTo("[{'type':'text','text':'A'}]");
        assertThat(sent.text("/messages/3/role")).isEqualTo(role);
        assertThat(sent.text("/messages/3/content/0/text")).isEqualTo("B");
    }

    @Test
    void aSystemMessageWhereClaudeTakesNoneBecomesUserText() {
        Trip.Sent sent =
                Trip.from(CHAT, LATE_SYSTEM).with(new Edit.AppendNote("N")).to(MESSAGES, "claude-opus-4-8");

        assertThat(sent.body().get("messages").findValuesAsString("role")).doesNotContain("system");
    }

    @ParameterizedTest
    @FieldSource("dev.turnout.wire.Formats#ALL")
    void theBillingHeaderReachesOnlyAnthropic(Format to) {
        assertThat(Trip.hello(MESSAGES, BILLED.formatted("1")).to(to).raw())
                .isEqualTo(Trip.hello(MESSAGES, BILLED.formatted("2")).to(to).raw())
                .contains("Rules");
    }

    @Test
    void theBillingHeaderStaysFirstForAnthropic() {
        Trip.Sent sent = Trip.hello(MESSAGES, BILLED.formatted("1"))
                .where(t -> t.systemPrompt = "Ours")
                .to(MESSAGES, "claude-opus-4-8");

        assertThat(sent.body().get("system").findValuesAsString("text"))
                .containsExactly("x-anthropic-billing-header: cch=1", "Ours", "Rules");
    }

    @Test
    void markersAndTheirLifetimesCrossAndStayWithinFour() {
        String hour = "'cache_control':{'type':'ephemeral','ttl':'1h'}";
        Trip.Sent sent = Trip.from(CHAT, """
                'tools':[{'type':'function','function':{'name':'f',%1$s}}],
                'messages':[{'role':'system','content':[{'type':'text','text':'S',%1$s}]},
                {'role':'user','content':[{'type':'text','text':'U',%1$s}]},
                {'role':'assistant','tool_calls':[{'id':'a','function':{'name':'f','arguments':''}}]},
                {'role':'tool','tool_call_id':'a','content':'R',%1$s},{'role':'user','content':'last'}]""".formatted(hour)).to(MESSAGES);

        assertThat(sent.body().findValues("cache_control")).hasSize(4).allMatch(marker -> marker.has("ttl"));
        assertThat(sent.text("/messages/2/content/0/cache_control/ttl")).isEqualTo("1h");
    }

    @Test
    void markersReachClaudeBehindAChatServerAndNoOtherModel() {
        Trip trip = Trip.hello(MESSAGES, BILLED.formatted("1"));

        assertThat(trip.to(CHAT, "anthropic/claude-opus-4.8").at("/messages/0/content/0/cache_control"))
                .isEqualTo("{'type':'ephemeral'}");
        assertThat(trip.to(CHAT).at("/messages/0")).isEqualTo("{'role':'system','content':'Rules'}");
        assertThat(trip.to(CHAT).changes()).contains("dropped cache_control: not in this format");
    }
}
