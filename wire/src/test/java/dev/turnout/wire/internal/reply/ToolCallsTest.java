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
import static dev.turnout.wire.internal.reply.Upstream.finish;
import static dev.turnout.wire.internal.reply.Upstream.json;
import static dev.turnout.wire.internal.reply.Upstream.messageDelta;
import static dev.turnout.wire.internal.reply.Upstream.messageStart;
import static dev.turnout.wire.internal.reply.Upstream.messages;
import static dev.turnout.wire.internal.reply.Upstream.responses;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Role;
import dev.turnout.wire.StopReason;
import dev.turnout.wire.internal.ClientTool;
import dev.turnout.wire.internal.ReplyShape;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ToolCallsTest {
    private static final Map<String, ClientTool> TOOLS = Map.of(
            "short_1", new ClientTool("spawn_agent", "agents", ClientTool.Kind.FUNCTION),
            "patch", new ClientTool("apply_patch", null, ClientTool.Kind.CUSTOM),
            "tool_search", new ClientTool("tool_search", null, ClientTool.Kind.TOOL_SEARCH));

    private static void assertCalls(Upstream upstream, String... calls) {
        for (Trip trip : upstream.toEveryClient()) {
            assertThat(trip.seen().calls())
                    .containsExactly(Stream.of(calls).map(Upstream::json).toArray(String[]::new));
            assertThat(trip.reply().stopReason()).isEqualTo(StopReason.TOOL_CALLS);
            assertThat(trip.seen().stop()).isIn("tool_calls", "tool_use", "completed");
        }
    }

    private static Reply replyOf(Part... parts) {
        return new Reply(new Message(Role.ASSISTANT, List.of(parts)), StopReason.TOOL_CALLS, null);
    }

    @Test
    void callsAreNumberedFromZeroAndOneWithoutArgumentsGetsAnEmptyObject() {
        assertCalls(
                messages(
                        messageStart("{}"),
                        blockStart(0, "{'type':'text','text':'Hi'}"),
                        blockStop(0),
                        blockStart(1, "{'type':'tool_use','id':'a','name':'f','input':{}}"),
                        blockDelta(1, "{'type':'input_json_delta','partial_json':'{\\'x\\':1}'}"),
                        blockStop(1),
                        blockStart(2, "{'type':'tool_use','id':'b','name':'g','input':{}}"),
                        blockStop(2),
                        messageDelta("tool_use", "{}"),
                        "{'type':'message_stop'}"),
                "a f {'x':1}",
                "b g {}");
        assertCalls(chat(call(3, "a", "f", ""), call(7, "b", "g", ""), finish("tool_calls")), "a f {}", "b g {}");
        assertCalls(
                body(OPENAI_RESPONSES, "{'output':[{'type':'function_call','call_id':'a','name':'f','arguments':''}]}"),
                "a f {}");
    }

    @Test
    void interleavedFragmentsReachTheirOwnCalls() {
        assertCalls(
                chat(
                        call(0, "a", "f", ""),
                        call(1, "b", "g", ""),
                        call(0, null, null, "{'a':'}"),
                        call(1, null, null, "{'b':2}"),
                        call(0, null, null, "'}"),
                        finish("tool_calls")),
                "a f {'a':'}'}",
                "b g {'b':2}");
        assertCalls(
                responses(
                        "{'type':'response.output_item.added','output_index':0,'item':{'type':'function_call','call_id':'a','name':'f'}}",
                        "{'type':'response.output_item.added','output_index':1,'item':{'type':'function_call','call_id':'b','name':'g'}}",
                        "{'type':'response.function_call_arguments.delta','output_index':0,'delta':'{\\'a\\':'}",
                        "{'type':'response.function_call_arguments.delta','output_index':1,'delta':'{\\'b\\':2}'}",
                        "{'type':'response.function_call_arguments.delta','output_index':0,'delta':'1}'}",
                        "{'type':'response.completed','response':{}}"),
                "a f {'a':1}",
                "b g {'b':2}");
    }

    @Test
    void aSecondCallStreamsOnceTheFirstIsWhole() {
        Upstream upstream = chat(call(0, "a", "f", "{}"), call(1, "b", "g", "{'long"));
        Relay relay = upstream.relay(Trip.streaming(ANTHROPIC_MESSAGES));
        relay.feed(upstream.bytes());
        assertThat(new String(relay.drain(), UTF_8)).contains("long");
    }

    @Test
    void callsThatShareAnIndexStayApart() {
        assertCalls(chat(call(0, "a", "f", "{}"), call(0, "b", "f", "{}"), finish("stop")), "a f {}", "b f {}");
    }

    @Test
    void aRepeatedIdAndNameContinueTheCall() {
        assertCalls(
                chat(call(0, "a", "f", "{'x'"), call(0, "a", "f", ":1}"), call(0, "a", "f", ""), DONE), "a f {'x':1}");
    }

    @Test
    void aNameMayFollowItsArguments() {
        assertCalls(chat(call(0, "a", null, "{'x'"), call(0, null, "f", ":1}"), DONE), "a f {'x':1}");
        assertCalls(
                responses(
                        "{'type':'response.output_item.added','output_index':0,'item':{'type':'function_call','call_id':'a','name':''}}",
                        "{'type':'response.function_call_arguments.delta','output_index':0,'delta':'{}'}",
                        "{'type':'response.output_item.done','output_index':0,'item':{'type':'function_call','call_id':'a','name':'f','arguments':'{}'}}",
                        "{'type':'response.completed','response':{}}"),
                "a f {}");
    }

    @Test
    void argumentsMayComeAsAnObject() {
        assertCalls(
                body(
                        OPENAI_CHAT,
                        "{'choices':[{'message':{'tool_calls':[{'id':'a','function':{'name':'f','arguments':{'x':1.50}}}]}}]}"),
                "a f {'x':1.50}");
    }

    @Test
    void missingEmptyAndRepeatedIdsAreReplaced() {
        Reply reply = replyOf(
                new Part.ToolCall("id1", "f", "{}"),
                new Part.ToolCall("id2", "f", "{}"),
                new Part.ToolCall("id3", "f", "{}"));
        for (ReplyShape provider : Trip.clients()) {
            String text = Upstream.of(reply, provider)
                    .text()
                    .replace("\"id2\"", "\"id1\"")
                    .replace("\"id3\"", "\"\"");
            for (Trip trip : new Upstream(provider.format(), provider.stream(), text).toEveryClient()) {
                List<String> ids = trip.reply().message().parts(Part.ToolCall.class).stream()
                        .map(Part.ToolCall::id)
                        .toList();
                assertThat(ids)
                        .hasSize(3)
                        .startsWith("id1")
                        .doesNotHaveDuplicates()
                        .allMatch(id -> id.matches("\\w{1,40}"));
                assertThat(trip.seen().calls())
                        .isEqualTo(ids.stream().map(id -> id + " f {}").toList());
            }
        }
    }

    @Test
    void everyClientGetsItsOwnToolNamesBack() {
        for (ReplyShape provider : Trip.clients()) {
            for (ReplyShape plain : Trip.clients()) {
                Trip trip = Upstream.of(replyOf(new Part.ToolCall("a", "short_1", "{}")), provider)
                        .to(new ReplyShape(plain.format(), plain.stream(), true, TOOLS));
                assertThat(trip.reply().message().parts())
                        .containsExactly(new Part.ToolCall("a", "spawn_agent", "{}", "agents", null));
                assertThat(trip.seen().calls())
                        .containsExactly(
                                OPENAI_RESPONSES.equals(plain.format())
                                        ? "a agents.spawn_agent {}"
                                        : "a spawn_agent {}");
                assertThat(trip.text()).doesNotContain("short_1");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void freeTextToolsAndToolSearchReturnInTheirOwnShape(boolean stream) {
        ReplyShape client = new ReplyShape(OPENAI_RESPONSES, stream, false, TOOLS);
        Trip translated = chat(
                        call(0, "a", "patch", "{'input': '*** Begin"),
                        call(0, null, null, "\\n'}"),
                        call(1, "b", "tool_search", "{'query':'x'}"),
                        DONE)
                .to(client);
        Trip forwarded = new Upstream(OPENAI_RESPONSES, stream, translated.text()).to(client);
        for (Trip trip : List.of(translated, forwarded)) {
            assertThat(trip.seen().calls())
                    .containsExactly("a apply_patch *** Begin\n", json("b tool_search {'query':'x'}"));
            assertThat(trip.seen().last().findValuesAsString("type")).contains("custom_tool_call", "tool_search_call");
            assertThat(trip.seen().last().findValue("output").findValuesAsString("id"))
                    .allMatch(id -> id.contains("_turnout_"));
            assertThat(trip.reply().message().parts())
                    .containsExactly(
                            new Part.ToolCall("a", "apply_patch", json("{'input':'*** Begin\\n'}")),
                            new Part.ToolCall("b", "tool_search", json("{'query':'x'}")));
        }
    }

    @Test
    void aMessagesClientIsNeverLeftToGuessAtBrokenArguments() {
        Upstream upstream = chat(call(0, "a", "rm", "{'path':'/tmp"), finish("tool_calls"));
        assertThat(upstream.toStreaming(ANTHROPIC_MESSAGES).relay().ending())
                .isEqualTo(new ReplyEnding.Malformed("a tool call's arguments are not a JSON object", false));
        assertThat(upstream.toStreaming(OPENAI_RESPONSES).seen().calls()).containsExactly("a rm {\"path\":\"/tmp");
    }

    @Test
    void brokenArgumentsAreNeverAssembledIntoAnEmptyInput() {
        Upstream upstream = messages(
                blockStart(0, "{'type':'tool_use','id':'a','name':'rm'}"),
                blockDelta(0, "{'type':'input_json_delta','partial_json':'{oops'}"),
                messageDelta("tool_use", "{}"),
                "{'type':'message_stop'}");
        assertThat(upstream.to(Trip.buffered(ANTHROPIC_MESSAGES)).relay().ending())
                .isInstanceOf(ReplyEnding.Malformed.class);
        assertThat(upstream.toStreaming(ANTHROPIC_MESSAGES).seen().calls()).containsExactly("a rm {oops");
    }

    @Test
    void aCallWithoutANameIsMalformed() {
        for (Trip trip : chat(call(0, "a", null, "{}"), DONE).toEveryClient()) {
            assertThat(trip.relay().ending()).isEqualTo(new ReplyEnding.Malformed("a tool call has no name", false));
        }
    }
}
