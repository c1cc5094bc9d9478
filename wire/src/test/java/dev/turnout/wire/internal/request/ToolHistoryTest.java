package dev.turnout.wire.internal.request;

import static dev.turnout.wire.internal.request.Trip.CHAT;
import static dev.turnout.wire.internal.request.Trip.MESSAGES;
import static dev.turnout.wire.internal.request.Trip.RESPONSES;
import static dev.turnout.wire.internal.request.Trip.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.wire.Edit;
import dev.turnout.wire.Format;
import dev.turnout.wire.Part;
import dev.turnout.wire.internal.ClientTool;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Calls, results and definitions mean the same to every provider. */
class ToolHistoryTest {
    private static String calls(String... ids) {
        return Arrays.stream(ids)
                .map(id -> "{'id':'" + id + "','type':'function','function':{'name':'f','arguments':'{}'}}")
                .collect(Collectors.joining(",", "{'role':'assistant','content':'','tool_calls':[", "]}"));
    }

    private static String result(String id, String text) {
        return "{'role':'tool','tool_call_id':'" + id + "','content':'" + text + "'}";
    }

    private static Trip chat(String... messages) {
        return Trip.from(CHAT, "'messages':[{'role':'user','content':'Hi'}," + String.join(",", messages) + "]");
    }

    private static <P extends Part> List<P> sent(Format format, Trip.Sent sent, Class<P> kind) {
        return ClientRequest.parse(format, sent.request().body()).conversation().messages().stream()
                .flatMap(message -> message.parts(kind).stream())
                .toList();
    }

    @ParameterizedTest
    @CsvSource({
        "ANTHROPIC_MESSAGES, claude-opus-4-8, [a-zA-Z0-9_-]+",
        "OPENAI_CHAT, gpt-4o, '.{1,40}'",
        "OPENAI_CHAT, mistral-large, [a-zA-Z0-9]{9}",
        "OPENAI_RESPONSES, gpt-5, '.{1,64}'"
    })
    void idsBecomeValidStayDistinctAndMapAlikeEachTurn(Format to, String model, String valid) {
        String[] ids = {"fn.read:0", "fn:read.0", "x".repeat(70) + "1", "x".repeat(70) + "2", "", "", "same", "same"};
        String step =
                calls(ids) + "," + Arrays.stream(ids).map(id -> result(id, "r")).collect(Collectors.joining(","));

        Trip.Sent first = chat(step).to(to, model);
        List<String> sentIds = sent(to, first, Part.ToolCall.class).stream()
                .map(Part.ToolCall::id)
                .toList();

        assertThat(sentIds).hasSize(8).doesNotHaveDuplicates().allMatch(id -> id.matches(valid));
        assertThat(sent(to, first, Part.ToolResult.class))
                .extracting(Part.ToolResult::callId)
                .isEqualTo(sentIds);
        assertThat(sent(to, chat(step, step).to(to, model), Part.ToolCall.class))
                .extracting(Part.ToolCall::id)
                .startsWith(sentIds.toArray(String[]::new));
    }

    @Test
    void idsThatEachStepCountsFromZeroBecomeUnique() {
        Trip.Sent sent = chat(calls("call_0"), result("call_0", "a"), calls("call_0"), result("call_0", "b"))
                .to(MESSAGES);

        assertThat(sent.text("/messages/3/content/0/id"))
                .isNotEqualTo(sent.text("/messages/1/content/0/id"))
                .isEqualTo(sent.text("/messages/4/content/0/tool_use_id"));
    }

    @Test
    void aBatchStaysTogetherWithoutEmptyText() {
        Trip.Sent sent = chat(calls("a", "b"), result("a", "1"), result("b", "2"), "{'role':'user','content':'next'}")
                .to(MESSAGES);

        assertThat(sent.at("/messages/1/content")).isEqualTo("""
                [{'type':'tool_use','id':'a','name':'f','input':{}},{'type':'tool_use','id':'b','name':'f','input':{}}]""");
        assertThat(sent.at("/messages/2/content")).isEqualTo("""
                [{'type':'tool_result','tool_use_id':'a','content':'1'},\
                {'type':'tool_result','tool_use_id':'b','content':'2'},\
                {'type':'text','text':'next'}]""");
    }

    @ParameterizedTest
    @ValueSource(strings = {"OPENAI_CHAT", "ANTHROPIC_MESSAGES"})
    void resultsFollowTheirCallsWhateverCameBetween(Format to) {
        Trip.Sent sent = Trip.from(RESPONSES, """
                'input':[{'type':'function_call_output','call_id':'cut','output':'orphan'},
                {'type':'function_call','call_id':'a','name':'f','arguments':'{}'},
                {'type':'function_call','call_id':'b','name':'f','arguments':'{}'},
                {'role':'user','content':'wait'},{'type':'function_call_output','call_id':'a','output':'late'}]""").to(to);

        assertThat(Gist.of(ClientRequest.parse(to, sent.request().body()).conversation()))
                .containsExactly(
                        "told orphan",
                        "call a {}",
                        "call b {}",
                        "result a late",
                        "result b No result was recorded for this call.",
                        "told wait");
        assertThat(sent.changes())
                .contains(
                        "sent a tool result as text: its call is not in the history",
                        "added a result for a tool call that had none");
    }

    @ParameterizedTest
    @FieldSource("dev.turnout.wire.Formats#ALL")
    void inventedNamesAndCutArgumentsAreMadeReadable(Format to) {
        Trip.Sent sent = chat(
                        "{'role':'assistant','tool_calls':[{'id':'a','function':{'name':'fn.x','arguments':'{cut'}}]}",
                        result("a", "no"))
                .to(to);

        Part.ToolCall call = sent(to, sent, Part.ToolCall.class).getFirst();
        assertThat(call.name()).matches("fn_x_[0-9a-f]{8}");
        assertThat(call.arguments()).isEqualTo(json("{'malformed_arguments':'{cut'}"));
    }

    @Test
    void mistralIsSentNoUserMessageDirectlyAfterAResult() {
        Trip trip = chat(calls("a"), result("a", "1")).with(new Edit.AppendNote("Go on."));

        assertThat(trip.to(CHAT, "devstral-small").body().findValuesAsString("role"))
                .containsExactly("user", "assistant", "tool", "assistant", "user");
    }

    @Test
    void openAiIsSentNothingOfAnotherServersThatItRefuses() {
        Trip items = Trip.from(RESPONSES, """
                'input':[{'type':'function_call','id':'62bf2bb7','call_id':'a','name':'f','arguments':'{}'}]""");

        assertThat(items.to(RESPONSES, "gpt-5").at("/input/0/id")).isEmpty();
        assertThat(items.to(RESPONSES).text("/input/0/id")).isEqualTo("62bf2bb7");
        assertThat(chat("{'role':'assistant','content':null,'tool_calls':[]}")
                        .to(CHAT, "gpt-5")
                        .at("/messages/1"))
                .isEqualTo("{'role':'assistant','content':''}");
    }

    @Test
    void anImageInAResultReachesTheModelAsAnImage() {
        Trip trip = Trip.from(MESSAGES, """
                'messages':[{'role':'assistant','content':[
                  {'type':'tool_use','id':'a','name':'f','input':{}},{'type':'tool_use','id':'b','name':'f','input':{}}]},
                {'role':'user','content':[{'type':'tool_result','tool_use_id':'a','content':[
                  {'type':'image','source':{'type':'base64','media_type':'image/png','data':'AA=='}}]},
                  {'type':'tool_result','tool_use_id':'b','content':'text'}]}]""");

        assertThat(trip.to(CHAT).at("/messages/2")).isEqualTo("{'role':'tool','content':'text','tool_call_id':'b'}");
        assertThat(trip.to(CHAT).at("/messages/3")).isEqualTo("""
                {'role':'user','content':[{'type':'image_url','image_url':{'url':'data:image/png;base64,AA=='}}]}""");
        assertThat(trip.to(RESPONSES).at("/input/2/output"))
                .isEqualTo("[{'type':'input_image','image_url':'data:image/png;base64,AA==','detail':'auto'}]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"OPENAI_CHAT", "OPENAI_RESPONSES"})
    void longNamesAreShortenedAlikeEverywhere(Format to) {
        String one = "n".repeat(70) + "1".repeat(10);
        String two = "n".repeat(70) + "2".repeat(10);
        Trip.Sent sent = Trip.from(MESSAGES, """
                'tools':[{'name':'%1$s','input_schema':{}},{'name':'%2$s','input_schema':{}}],
                'tool_choice':{'type':'tool','name':'%2$s'},
                'messages':[{'role':'assistant','content':[{'type':'tool_use','id':'a','name':'%2$s','input':{}}]},
                {'role':'user','content':[{'type':'tool_result','tool_use_id':'a'}]}]""".formatted(one, two)).to(to);

        List<String> names = sent.body().get("tools").findValuesAsString("name");
        assertThat(names).doesNotHaveDuplicates().allMatch(name -> name.length() <= 64);
        assertThat(names).map(name -> sent.request().tools().get(name).name()).containsExactly(one, two);
        assertThat(sent.body().get("tool_choice").findValuesAsString("name")).containsExactly(names.get(1));
        assertThat(sent(to, sent, Part.ToolCall.class).getFirst().name()).isEqualTo(names.get(1));
    }

    @Test
    void codexToolsBecomeFunctionsThatMapBack() {
        Trip.Sent sent = Trip.from(RESPONSES, """
                'tools':[{'type':'namespace','name':'ns','tools':[{'type':'function','name':'f'}]},
                  {'type':'function','name':'ns__f'},{'type':'tool_search','execution':'client'},{'type':'web_search'}],
                'input':[{'type':'additional_tools','role':'developer','tools':[
                    {'type':'custom','name':'patch','format':{'type':'grammar','syntax':'lark','definition':'start: X'}}]},
                  {'type':'agent_message','content':[{'type':'encrypted_content','encrypted_content':'Fix it'}]},
                  {'type':'custom_tool_call','call_id':'a','name':'patch','input':'*** Begin'},
                  {'type':'tool_search_call','call_id':'b','execution':'client','arguments':{'query':'q'}},
                  {'type':'custom_tool_call_output','call_id':'a','output':'ok'},
                  {'type':'tool_search_output','call_id':'b','execution':'client','tools':[
                    {'type':'namespace','name':'mcp__x','tools':[{'type':'function','name':'found'}]}]}]""").to(MESSAGES);

        List<String> names = sent.body().get("tools").findValuesAsString("name");
        assertThat(names).doesNotHaveDuplicates().endsWith("ns__f", "tool_search", "patch", "mcp__x__found");
        assertThat(sent.request().tools())
                .isEqualTo(Map.of(
                        names.getFirst(),
                        new ClientTool("f", "ns", ClientTool.Kind.FUNCTION),
                        "tool_search",
                        new ClientTool("tool_search", null, ClientTool.Kind.TOOL_SEARCH),
                        "patch",
                        new ClientTool("patch", null, ClientTool.Kind.CUSTOM),
                        "mcp__x__found",
                        new ClientTool("found", "mcp__x", ClientTool.Kind.FUNCTION)));
        assertThat(sent.text("/tools/3/description")).endsWith("lark grammar:\nstart: X");
        assertThat(sent.text("/messages/0/content/0/text")).isEqualTo("Fix it");
        assertThat(sent.at("/messages/1/content/0/input")).isEqualTo("{'input':'*** Begin'}");
        assertThat(sent.text("/messages/2/content/1/content")).isEqualTo("Loaded the tools mcp__x__found");
        assertThat(sent.changes()).contains("dropped the tool web_search: its provider defines it");
    }

    @ParameterizedTest
    @FieldSource("dev.turnout.wire.Formats#ALL")
    void deferredToolsAreOfferedAtOnceToAllButClaude(Format to) {
        Trip trip = Trip.from(MESSAGES, """
                'tools':[{'name':'DeferredToolPlaceholder','input_schema':{},'defer_loading':true},
                  {'name':'late','input_schema':{},'defer_loading':true}],
                'messages':[{'role':'assistant','content':[{'type':'tool_use','id':'a','name':'ToolSearch','input':{}}]},
                {'role':'user','content':[{'type':'tool_result','tool_use_id':'a','content':[
                  {'type':'tool_reference','tool_name':'late'}]}]}]""");

        assertThat(trip.to(to).raw())
                .contains("Loaded the tool late")
                .doesNotContain("defer_loading", "tool_reference", "Placeholder");
        assertThat(trip.to(MESSAGES, "claude-opus-4-8").raw()).contains("defer_loading", "tool_reference");
    }

    @Test
    void schemasKeepTheirOrderStrictnessAndConstraints() {
        String schema = """
                {'type':'object','properties':{'z':{'type':'number','minimum':1e2},'minimum':{'pattern':'^a'}},\
                'additionalProperties':false}""";
        Trip trip = Trip.hello(RESPONSES, """
                'tools':[{'type':'function','name':'z','strict':true,'parameters':%s},{'type':'function','name':'a'}]""".formatted(schema));

        assertThat(trip.to(CHAT).raw()).contains(json("{'name':'z','parameters':" + schema + ",'strict':true}"));
        assertThat(trip.to(CHAT).text("/tools/1/function/name")).isEqualTo("a");
        Trip.Sent claude = trip.to(MESSAGES, "claude-opus-4-8");
        assertThat(claude.raw()).contains(json(schema.replace(",'minimum':1e2", "") + ",'strict':true"));
        assertThat(claude.changes()).contains("dropped minimum: this model cannot enforce that schema keyword");
        assertThat(trip.to(CHAT, "gpt-5").at("/tools/0/function/strict")).isEmpty();
    }

    @Test
    void topLevelAlternativesAreDescribedInstead() {
        Trip.Sent sent = Trip.hello(CHAT, """
                'tools':[{'type':'function','function':{'name':'f','parameters':
                  {'oneOf':[{'properties':{'a':{}}},{'properties':{'b':{}}}]}}}]""").to(MESSAGES);

        assertThat(sent.at("/tools/0/input_schema/properties")).isEqualTo("{'a':{},'b':{}}");
        assertThat(sent.at("/tools/0/input_schema/oneOf")).isEmpty();
        assertThat(sent.text("/tools/0/input_schema/description")).startsWith("The arguments must satisfy oneOf");
    }
}
