package dev.turnout.wire.internal.reply;

import static dev.turnout.wire.Format.ANTHROPIC_MESSAGES;
import static dev.turnout.wire.Format.OPENAI_CHAT;
import static dev.turnout.wire.Format.OPENAI_RESPONSES;
import static dev.turnout.wire.internal.reply.Upstream.DONE;
import static dev.turnout.wire.internal.reply.Upstream.blockDelta;
import static dev.turnout.wire.internal.reply.Upstream.blockStart;
import static dev.turnout.wire.internal.reply.Upstream.blockStop;
import static dev.turnout.wire.internal.reply.Upstream.body;
import static dev.turnout.wire.internal.reply.Upstream.call;
import static dev.turnout.wire.internal.reply.Upstream.chat;
import static dev.turnout.wire.internal.reply.Upstream.delta;
import static dev.turnout.wire.internal.reply.Upstream.finish;
import static dev.turnout.wire.internal.reply.Upstream.messageDelta;
import static dev.turnout.wire.internal.reply.Upstream.messageStart;
import static dev.turnout.wire.internal.reply.Upstream.messages;
import static dev.turnout.wire.internal.reply.Upstream.responses;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.turnout.wire.Format;
import dev.turnout.wire.Formats;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Role;
import dev.turnout.wire.StopReason;
import dev.turnout.wire.internal.ReplyShape;
import dev.turnout.wire.internal.error.ProviderError;
import dev.turnout.wire.internal.error.ProviderError.Kind;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

class EndingsTest {
    private static final String HI = delta("{'content':'Hi'}");
    private static final String CREATED = "{'type':'response.created','response':{'id':'r1'}}";

    @Test
    void aResponsesClientGetsEveryEventOfAnItemInOrder() {
        assertThat(chat(HI, finish("stop"), DONE)
                        .toStreaming(OPENAI_RESPONSES)
                        .seen()
                        .types())
                .containsExactly(
                        "response.created",
                        "response.in_progress",
                        "response.output_item.added",
                        "response.content_part.added",
                        "response.output_text.delta",
                        "response.output_text.done",
                        "response.content_part.done",
                        "response.output_item.done",
                        "response.completed");
    }

    static Stream<Upstream> sloppyGreetings() {
        String message = "{'type':'message','id':'m','content':[{'type':'output_text','text':'Hi'}]}";
        String completed = "{'type':'response.completed','response':{'output':[]}}";
        String text = "{'type':'response.output_text.delta','item_id':'m','delta':'Hi'}";
        return Stream.of(
                responses(text, completed),
                responses(CREATED, "{'type':'response.output_item.done','item':" + message + "}", completed),
                responses("{'type':'response.completed','response':{'output':[" + message + "]}}"),
                responses(
                        text, "{'type':'response.output_item.done','item':{'type':'message','id':'other'}}", completed),
                responses(
                        text,
                        "{'type':'response.completed','response':{'output':[" + message.replace("'m'", "'n'") + "]}}"),
                responses(text.replace("'delta':", "'content_index':1,'output_index':4,'delta':"), completed),
                messages(blockStart(5, "{'type':'text','text':'Hi'}"), "{'type':'message_stop'}"),
                chat("{'choices':[],'prompt_filter_results':[]}", HI, "{'choices':[{}]}", DONE),
                chat(HI, finish("STOP")),
                new Upstream(OPENAI_CHAT, true, chat(HI).text() + "data: [DONE]"));
    }

    @ParameterizedTest
    @MethodSource("sloppyGreetings")
    void eventsThatAServerLeftOutAreSupplied(Upstream upstream) {
        for (Trip trip : upstream.toEveryClient()) {
            assertThat(trip.seen().text()).isEqualTo("Hi");
            assertThat(trip.seen().stop()).isIn("stop", "end_turn", "completed");
            assertThat(trip.reply().text()).isEqualTo("Hi");
            assertThat(trip.seen().events().stream().flatMap(event -> event.findValuesAsString("id").stream()))
                    .contains(((ReplyEnding.Completed) trip.relay().ending()).responseId());
        }
    }

    @ParameterizedTest
    @CsvSource({"LENGTH, length max_output_tokens max_tokens", "REFUSAL, content_filter content_filter refusal"})
    void anAbnormalStopNeverLooksNormal(StopReason reason, String spellings) {
        Message half = new Message(Role.ASSISTANT, List.of(new Part.ToolCall("a", "rm", "{\"path\":\"a")));
        List<String> expected = List.of(spellings.split(" "));
        for (ReplyShape provider : Trip.clients()) {
            for (Trip trip :
                    Upstream.of(new Reply(half, reason, null), provider).toEveryClient()) {
                assertThat(trip.seen().stop())
                        .isEqualTo(
                                expected.get(Formats.ALL.indexOf(trip.client().format())));
                assertThat(trip.reply().stopReason()).isEqualTo(reason);
            }
        }
    }

    @Test
    void aSparseResponseGetsTheFieldsThatTheJavaSdkRequires() {
        JsonNode response = body(OPENAI_RESPONSES, "{'output':[{'type':'message'}]}")
                .to(Trip.buffered(OPENAI_RESPONSES))
                .seen()
                .last();
        assertThat(response.propertyNames()).contains("parallel_tool_calls", "tool_choice", "tools", "error");
        assertThat(response.at("/output/0").propertyNames()).contains("id", "role", "status", "content");
    }

    @Test
    void onlyTheCallThatWasCutShortIsMarkedIncomplete() {
        Seen seen = chat(call(0, "a", "f", "{}"), call(1, "b", "f", "{'pa"), finish("length"))
                .toStreaming(OPENAI_RESPONSES)
                .seen();
        assertThat(seen.last().at("/response/output").findValuesAsString("status"))
                .containsExactly("completed", "incomplete");
    }

    @ParameterizedTest
    @CsvSource({"model_length, LENGTH", "content_filter: RECITATION, REFUSAL", "sensitive, REFUSAL", "eos, END_TURN"})
    void otherServersFinishReasonsAreUnderstood(String finish, StopReason reason) {
        Trip trip = chat(HI, finish(finish), DONE).toStreaming(OPENAI_CHAT);
        assertThat(trip.reply().stopReason()).isEqualTo(reason);
        assertThat(trip.seen().stop()).isIn("length", "content_filter", "stop");
        assertThat(trip.relay().changes()).isEmpty();
    }

    @Test
    void anUnknownStopReasonShowsInTheChanges() {
        assertThat(chat(HI, finish("bored"), DONE)
                        .toStreaming(OPENAI_CHAT)
                        .relay()
                        .changes())
                .containsExactly("read the unknown stop reason bored as an ordinary stop");
    }

    @Test
    void aRefusalIsShownAsText() {
        Seen seen = chat(delta("{'refusal':'No.'}"), finish("stop"))
                .toStreaming(ANTHROPIC_MESSAGES)
                .seen();
        assertThat(List.of(seen.text(), seen.stop())).containsExactly("No.", "refusal");
    }

    static Stream<Upstream> emptyAccounts() {
        String error = "{'code':'insufficient_quota','message':'Empty'}";
        return Stream.of(
                responses(CREATED, "{'type':'error','code':'insufficient_quota','message':'Empty'}"),
                responses(CREATED, "{'type':'error','error':" + error + "}"),
                responses(CREATED, "{'type':'response.failed','response':{'error':" + error + "}}"),
                chat(delta("{'role':'assistant','content':''}"), "{'error':" + error + "}", DONE),
                messages(messageStart("{}"), "{'type':'ping'}", "{'type':'error','error':" + error + "}"),
                body(OPENAI_RESPONSES, "{'status':'failed','error':" + error + "}"),
                body(OPENAI_CHAT, "{'error':" + error + "}"),
                body(OPENAI_CHAT, "{'choices':[{'error':" + error + "}]}"),
                body(ANTHROPIC_MESSAGES, "{'type':'error','error':" + error + "}"));
    }

    @ParameterizedTest
    @MethodSource("emptyAccounts")
    void anErrorInsideASuccessIsClassifiedAndLeavesFallbackPossible(Upstream upstream) {
        for (Trip trip : upstream.toEveryClient()) {
            assertThat(trip.error())
                    .isEqualTo(new ProviderError(Kind.OUT_OF_CREDIT, 429, "insufficient_quota", "Empty"));
            assertThat(trip.relay().hasOutput()).isFalse();
            assertThat(trip.seen().succeeded()).isFalse();
        }
    }

    @Test
    void anErrorAfterTheStopReasonStillFails() {
        String overloaded = "{'type':'error','error':{'type':'overloaded_error','message':'Overloaded'}}";
        for (Upstream upstream : List.of(
                chat(HI, finish("stop"), overloaded, DONE),
                messages(
                        blockStart(0, "{'type':'text','text':'Hi'}"),
                        blockStop(0),
                        messageDelta("end_turn", "{}"),
                        overloaded))) {
            for (Trip trip : upstream.toEveryClient()) {
                assertThat(trip.error()).isEqualTo(new ProviderError(Kind.SERVER, 529, "upstream_error", "Overloaded"));
                assertThat(trip.relay().hasOutput()).isTrue();
                assertThat(trip.seen().text()).isEqualTo(trip.client().stream() ? "Hi" : "");
            }
        }
    }

    @Test
    void aFinishReasonThatNamesAFaultFails() {
        assertThat(chat(HI, finish("insufficient_system_resource"), DONE)
                        .toStreaming(OPENAI_CHAT)
                        .error()
                        .status())
                .isEqualTo(503);
    }

    static Stream<Upstream> cuts() {
        return Stream.of(
                chat(HI),
                chat(HI, finish("stop"), HI),
                messages(messageStart("{}"), messageDelta("end_turn", "{}")),
                responses(CREATED, DONE),
                body(OPENAI_CHAT, ""),
                body(OPENAI_CHAT, "{'choices':[{'logprobs':nu"));
    }

    @ParameterizedTest
    @MethodSource("cuts")
    void aResponseWithoutItsEndingIsCut(Upstream upstream) {
        for (Trip trip : upstream.toEveryClient()) {
            assertThat(trip.relay().ending()).isEqualTo(new ReplyEnding.Cut());
            assertThat(trip.seen().succeeded()).isFalse();
        }
    }

    static Stream<Upstream> nonsense() {
        return Stream.of(
                chat(DONE),
                chat(HI, "secret"),
                messages("{'type':'message_stop'}"),
                messages(messageStart("{}"), blockDelta(0, "{'type':'text_delta','text':'secret'}")),
                body(OPENAI_CHAT, "<html>secret</html>"),
                body(OPENAI_CHAT, "{'choices':[]}"),
                body(OPENAI_RESPONSES, "{'status':'queued','output':[]}"),
                body(ANTHROPIC_MESSAGES, "{'choices':[]}"),
                body(ANTHROPIC_MESSAGES, "[".repeat(5000)));
    }

    @ParameterizedTest
    @MethodSource("nonsense")
    void nonsenseIsMalformedAndIsNotQuoted(Upstream upstream) {
        for (Trip trip : upstream.toEveryClient()) {
            assertThat(trip.relay().ending())
                    .isInstanceOf(ReplyEnding.Malformed.class)
                    .asString()
                    .doesNotContain("secret");
            assertThat(trip.seen().succeeded()).isFalse();
        }
    }

    @ParameterizedTest
    @FieldSource("dev.turnout.wire.Formats#ALL")
    void theEndingIsKnownBeforeTheCloseAndCanStillBeTurnedIntoAnError(Format format) {
        Upstream upstream = Upstream.of(Reply.of("Hi"), Trip.streaming(format));
        Relay relay = upstream.relay(Trip.streaming(format));
        relay.feed(upstream.bytes());
        ReplyEnding ending = relay.ending();
        relay.feed(chat("{'error':'late'}").bytes());
        relay.end();
        assertThat(relay.ending()).isSameAs(ending).isInstanceOf(ReplyEnding.Completed.class);
        assertThat(StrictClient.read(format, true, relay.fail(Trip.BROKEN, Trip.RECEIPT))
                        .succeeded())
                .isFalse();
        assertThatIllegalStateException().isThrownBy(() -> relay.finish(Trip.RECEIPT));
    }
}
