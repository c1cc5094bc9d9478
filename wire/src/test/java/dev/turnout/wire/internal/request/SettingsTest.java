package dev.turnout.wire.internal.request;

import static dev.turnout.wire.internal.request.Trip.CHAT;
import static dev.turnout.wire.internal.request.Trip.MESSAGES;
import static dev.turnout.wire.internal.request.Trip.RESPONSES;
import static dev.turnout.wire.internal.request.Trip.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.wire.Format;
import dev.turnout.wire.internal.WireException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each setting is translated, refused, or listed. */
class SettingsTest {
    private static final String TOOL = "'tools':[{'type':'function','function':{'name':'f'}}],";

    @ParameterizedTest
    @CsvSource({
        "OPENAI_CHAT, some-model, max_tokens",
        "OPENAI_CHAT, o3, max_completion_tokens",
        "OPENAI_RESPONSES, o3, max_output_tokens",
        "ANTHROPIC_MESSAGES, claude-haiku-4-5, max_tokens"
    })
    void theOutputLimitIsClampedAndSpelledForTheTarget(Format to, String model, String field) {
        Trip.Sent sent = Trip.hello(CHAT, "'max_tokens':32000")
                .where(t -> t.maxOutputTokens = 8192)
                .to(to, model);

        assertThat(sent.body().propertyNames())
                .filteredOn(name -> name.startsWith("max_"))
                .containsExactly(field);
        assertThat(sent.at("/" + field)).isEqualTo("8192");
        assertThat(sent.request().output().limit()).isEqualTo(8192);
    }

    @Test
    void theReportedLimitIsAWorstCase() {
        assertThat(Trip.hello(CHAT, "").to(CHAT).request().output().limit()).isNull();
        assertThat(Trip.hello(CHAT, "").to(MESSAGES).request().output().limit()).isEqualTo(8192);
        assertThat(Trip.hello(CHAT, "'n':3")
                        .where(t -> t.defaultLimit = 100)
                        .to(CHAT)
                        .request()
                        .output())
                .isEqualTo(new UpstreamRequest.Output(100, 3, true, false));
        assertThat(Trip.hello(CHAT, "'n':9e9,'max_tokens':1e30")
                        .to(CHAT)
                        .request()
                        .output()
                        .limit())
                .isEqualTo(Integer.MAX_VALUE);
        assertThat(Trip.hello(MESSAGES, "'max_tokens':1")
                        .to(RESPONSES)
                        .request()
                        .output()
                        .limit())
                .isEqualTo(16);
        assertThatThrownBy(() -> Trip.hello(CHAT, "'max_tokens':-1").to(CHAT))
                .hasMessage("max_tokens must be a whole number, zero or more.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'max_tokens':32000,'reasoning_effort':'high' | claude-haiku-4-5 | {'type':'enabled','budget_tokens':16384} | ``
            'max_tokens':2000,'reasoning_effort':'high'  | claude-haiku-4-5 | {'type':'enabled','budget_tokens':1024}  | ``
            'max_tokens':1024,'reasoning_effort':'high'  | claude-haiku-4-5 | ``                                       | ``
            'reasoning_effort':'xhigh'                   | claude-opus-4-6  | {'type':'adaptive'}                      | high
            'reasoning_effort':'xhigh'                   | claude-opus-4-8  | {'type':'adaptive'}                      | xhigh
            'reasoning_effort':'none'                    | claude-opus-4-8  | {'type':'disabled'}                      | ``
            'reasoning_effort':'none'                    | claude-opus-5-5  | {'type':'adaptive'}                      | low
            """)
    void effortBecomesTheThinkingThatTheModelTakes(String fields, String model, String thinking, String effort) {
        Trip.Sent sent = Trip.hello(CHAT, fields).to(MESSAGES, model);

        assertThat(sent.at("/thinking")).isEqualTo(thinking);
        assertThat(sent.text("/output_config/effort")).isEqualTo(effort);
    }

    @Test
    void claudeCodesSettingsSuitAnyModel() {
        Trip trip = Trip.hello(MESSAGES, """
                'max_tokens':32000,'thinking':{'type':'adaptive'},'output_config':{'effort':'max'},'temperature':0.5,
                'context_management':{'edits':[]}""");

        Trip.Sent haiku = trip.to(MESSAGES, "claude-haiku-4-5");
        assertThat(haiku.body().propertyNames())
                .containsExactly("model", "messages", "max_tokens", "thinking", "context_management");
        assertThat(haiku.at("/thinking")).isEqualTo("{'type':'enabled','budget_tokens':28672}");
        assertThat(trip.to(RESPONSES, "gpt-5.5").text("/reasoning/effort")).isEqualTo("xhigh");
        assertThat(trip.to(RESPONSES, "gpt-5.5").at("/temperature")).isEmpty();
        assertThat(trip.to(CHAT, "gpt-oss-120b").text("/reasoning_effort")).isEqualTo("high");
        assertThat(trip.to(CHAT).at("/reasoning_effort")).isEmpty();
        assertThat(trip.to(CHAT, "gpt-4o").at("/reasoning_effort")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'tool_choice':'none','parallel_tool_calls':false     | {'type':'none'}
            'tool_choice':'required','parallel_tool_calls':false | {'type':'any','disable_parallel_tool_use':true}
            'parallel_tool_calls':false                          | {'type':'auto','disable_parallel_tool_use':true}
            'tool_choice':{'type':'function','function':{'name':'f'}} | {'type':'tool','name':'f'}
            """)
    void toolChoiceCrossesToMessages(String fields, String choice) {
        assertThat(Trip.hello(CHAT, TOOL + fields).to(MESSAGES).at("/tool_choice"))
                .isEqualTo(choice);
    }

    @Test
    void aForcedToolIsKeptOrTheRequestIsRefused() {
        Trip trip = Trip.hello(CHAT, TOOL + "'tool_choice':'required','reasoning_effort':'low'");

        assertThat(trip.to(MESSAGES, "claude-haiku-4-5").changes())
                .contains("dropped thinking: it cannot go with a forced tool call");
        assertThat(trip.to(MESSAGES, "claude-haiku-5-5").text("/tool_choice/type"))
                .isEqualTo("any");
        assertThatThrownBy(() -> trip.to(MESSAGES, "claude-opus-5-5")).hasMessageContaining("forces a call");
        assertThat(Trip.hello(RESPONSES, "'tools':[],'tool_choice':'auto'")
                        .to(CHAT)
                        .at("/tool_choice"))
                .isEmpty();
    }

    @Test
    void newerOpenAiModelsTakeToolsInChatOnlyWithoutReasoning() {
        Trip trip = Trip.hello(CHAT, TOOL + "'reasoning_effort':'high'");

        assertThat(trip.to(CHAT, "gpt-5.6-terra").text("/reasoning_effort")).isEqualTo("none");
        assertThat(trip.to(CHAT, "gpt-5.6-terra").changes())
                .singleElement()
                .asString()
                .contains("openai_responses");
        assertThat(trip.to(CHAT, "openai/gpt-5.6-terra").text("/reasoning_effort"))
                .isEqualTo("high");
        assertThat(trip.to(RESPONSES, "gpt-5.6-terra").text("/reasoning/effort"))
                .isEqualTo("high");
    }

    @Test
    void samplingStopsAndSchemasCross() {
        Trip trip = Trip.hello(MESSAGES, """
                'top_k':5,'top_p':0.90,'stop_sequences':['END'],
                'output_config':{'format':{'type':'json_schema','schema':{'type':'object'}}}""");

        assertThat(trip.to(CHAT).raw()).endsWith(json("""
                'top_p':0.90,'stop':['END'],'response_format':{'type':'json_schema',\
                'json_schema':{'name':'output','schema':{'type':'object'},'strict':true}}}"""));
        assertThat(trip.to(RESPONSES).changes())
                .containsExactly("dropped top_k: not in this format", "dropped stop_sequences: not in this format");
        assertThat(trip.to(CHAT, "deepseek-chat").at("/response_format")).isEqualTo("{'type':'json_object'}");
        assertThat(Trip.hello(CHAT, "'temperature':1.7").to(MESSAGES).at("/temperature"))
                .isEqualTo("1");
    }

    @Test
    void changesAreFewAndShort() {
        String fields = IntStream.range(0, 500)
                .mapToObj(i -> "'" + i + " <long> ".repeat(50) + "':1")
                .collect(Collectors.joining(","));

        assertThat(Trip.hello(CHAT, fields).to(RESPONSES).changes())
                .hasSize(25)
                .endsWith("and further changes")
                .allMatch(line -> line.length() < 80 && !line.contains("<"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'input':'a','previous_response_id':'resp_1'                          | Send the whole history
            'input':'a','conversation':'conv_1'                                  | Send the whole history
            'input':'a','background':true                                        | the field background
            'input':'a','tool_choice':{'type':'web_search'}                      | forces a tool
            'input':[{'type':'item_reference','id':'msg_1'}]                     | Set store to false
            'input':[{'type':'compaction','encrypted_content':'E'}]              | Only its provider can read it
            'input':[{'type':'compaction_trigger'}]                              | model_providers
            'input':[{'role':'user','content':[{'type':'input_file','file_id':'f'}]}]  | in place of its id
            'input':[{'role':'user','content':[{'type':'input_file','file_url':'u'}]}] | as base64
            """)
    void whatTheAnswerDependsOnIsRefusedWithARemedy(String fields, String remedy) {
        assertThatThrownBy(() -> Trip.from(RESPONSES, fields).to(CHAT))
                .isInstanceOf(WireException.class)
                .hasMessageContaining(remedy);
        assertThat(Trip.from(RESPONSES, fields).to(RESPONSES).changes()).isEmpty();
    }
}
