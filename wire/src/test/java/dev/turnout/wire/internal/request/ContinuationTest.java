package dev.turnout.wire.internal.request;

import static dev.turnout.wire.internal.request.Trip.CHAT;
import static dev.turnout.wire.internal.request.Trip.RESPONSES;
import static dev.turnout.wire.internal.request.Trip.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.wire.Format;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Request;
import dev.turnout.wire.Role;
import dev.turnout.wire.StopReason;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class ContinuationTest {
    private static final ClientRequest FIRST =
            Trip.client(RESPONSES, "'instructions':'Old','input':'Hi','tools':[{'type':'custom','name':'patch'}]");
    private static final Reply CALLED = new Reply(
            new Message(Role.ASSISTANT, List.of(new Part.ToolCall("c", "patch", json("{'input':'x'}")))),
            StopReason.TOOL_CALLS,
            null);

    private static ClientRequest next(String id) {
        return Trip.client(RESPONSES, """
                'previous_response_id':'%s','input':[{'type':'custom_tool_call_output','call_id':'c','output':'ok'}]""".formatted(id));
    }

    private static ClientRequest resumed(String id, String issuer) {
        return Continuation.resume(next(id), Continuation.remember(FIRST, CALLED, issuer));
    }

    @ParameterizedTest
    @FieldSource("dev.turnout.wire.Formats#ALL")
    void anotherTargetIsSentTheWholeChain(Format to) {
        String remembered = Continuation.remember(resumed("resp_1", "elsewhere"), Reply.of("Done."), "elsewhere");
        ClientRequest third = Continuation.resume(
                Trip.client(RESPONSES, "'previous_response_id':'resp_2','input':'More'"), remembered);

        Trip.Sent sent = new Trip(Request.from(third)).to(to);

        assertThat(Gist.of(ClientRequest.parse(to, sent.request().body()).conversation()))
                .containsExactly("told Hi", json("call c {'input':'x'}"), "result c ok", "said Done.", "told More")
                .isEqualTo(Gist.of(third.conversation()));
        assertThat(sent.raw()).doesNotContain("previous_response_id");
        assertThat(sent.raw().contains(json("'custom_tool_call'"))).isEqualTo(to.equals(RESPONSES));
    }

    @Test
    void theIssuerIsSentOnlyWhatIsNewAndBilledForAll() {
        ClientRequest request = resumed("resp_1", Trip.ISSUER);

        Trip.Sent sent = new Trip(Request.from(request)).to(RESPONSES);

        assertThat(sent.text("/previous_response_id")).isEqualTo("resp_1").isEqualTo(request.previousResponseId());
        assertThat(sent.body().get("input")).hasSize(1);
        assertThat(request.size()).isGreaterThan(next("resp_1").size());
        assertThat(sent.request().prompt().get().atMost(keys -> Map.of()))
                .isBetween(2048L + sent.at("/input").length(), 9000L);
    }

    @Test
    void anIdThatTurnoutMadeReachesNoProvider() {
        assertThat(new Trip(Request.from(resumed("resp_turnout_1", Trip.ISSUER)))
                        .to(RESPONSES)
                        .raw())
                .doesNotContain("_turnout_");
        assertThatThrownBy(() -> new Trip(Request.from(next("resp_turnout_1"))).to(RESPONSES))
                .hasMessageContaining("Send the whole history");
    }

    @Test
    void aHistoryThatBeganElsewhereIsNeverPassedOffAsWhole() {
        String partial = Continuation.remember(next("resp_0"), Reply.of("Done."), Trip.ISSUER);
        Trip trip = new Trip(Request.from(Continuation.resume(next("resp_1"), partial)));

        assertThatThrownBy(() -> trip.to(CHAT)).hasMessageContaining("Send the whole history");
        assertThat(trip.to(RESPONSES).request().prompt().get().holdsUnknown()).isTrue();
    }
}
