package dev.turnout.wire.internal.request;

import static dev.turnout.wire.internal.request.Trip.CHAT;
import static dev.turnout.wire.internal.request.Trip.MESSAGES;
import static dev.turnout.wire.internal.request.Trip.RESPONSES;
import static dev.turnout.wire.internal.request.Trip.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.wire.Conversation;
import dev.turnout.wire.Edit;
import dev.turnout.wire.Format;
import dev.turnout.wire.Formats;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Request;
import dev.turnout.wire.Role;
import dev.turnout.wire.internal.json.JsonIndex;
import dev.turnout.wire.internal.protocol.Protocols;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A request that stays in its format keeps its bytes, but for what the target needs changed. */
class SpliceTest {
    @ParameterizedTest
    @FieldSource("dev.turnout.wire.Formats#ALL")
    void changesOnlyTheModel(Format format) {
        String body = json("""
                {
                  'z\\u0041' : [1e2, 1.50, -0.0, {'deep':{'a':{'b':{'c':{'d':[ ]}}}}}],
                  'model':  'auto',
                  'max_tokens': 100,
                  'input': 'caf\\u00e9 \\ud83d',
                  'messages': [ {'role':'user', 'novel':true,
                      'content':[{'type':'text','text':'€\\/','cache_control':{'type':'ephemeral'}}]} ]
                }""");

        Trip trip = new Trip(Request.from(ClientRequest.parse(format, body.getBytes(UTF_8))));
        Trip.Sent sent = trip.to(format);

        assertThat(sent.raw()).isEqualTo(body.replace("auto", "some-model"));
        assertThat(sent.changes()).isEmpty();
        assertThat(trip.recalls).isZero();
    }

    @Test
    void omitsThenFillsThenForcesEffort() {
        Trip.Sent sent = Trip.hello(RESPONSES, "'temperature':0.2,'top_p':0.5,'service_tier':'priority'")
                .where(t -> t.omit = List.of("temperature"))
                .where(t -> t.extraBody = "{'temperature':1,'top_p':1,'reasoning':{'summary':'auto','effort':'low'}}")
                .where(t -> t.effort = "high")
                .where(t -> t.systemPrompt = "Be brief.")
                .to(RESPONSES);

        assertThat(sent.at("")).isEqualTo("""
                {'model':'some-model','input':'Hi','top_p':0.5,'service_tier':'priority','instructions':'Be brief.',\
                'temperature':1,'reasoning':{'summary':'auto','effort':'high'}}""");
        assertThat(sent.request().reasoningEffort()).isEqualTo("high");
        assertThat(sent.request().billing().tier()).isEqualTo("fast");
        assertThat(sent.changes()).containsExactly("dropped temperature: the target omits it");
    }

    @Test
    void streamsAsThePlanSaysAndAlwaysAsksForUsage() {
        Trip trip = Trip.hello(CHAT, "'stream':true,'stream_options':{'include_usage':false}");

        assertThat(trip.to(CHAT).at("/stream")).isEqualTo("false");
        assertThat(trip.to(CHAT).at("/stream_options")).isEmpty();
        trip.mode = CallOptions.Mode.STREAMED;
        assertThat(trip.to(CHAT).at("/stream_options")).isEqualTo("{'include_usage':true}");
        trip.omit = List.of("stream_options");
        assertThat(trip.to(CHAT).at("/stream_options")).isEmpty();
    }

    @Test
    void countingChangesOnlyTheModelAndTheHistory() {
        Trip trip = Trip.hello(MESSAGES, "")
                .where(t -> t.mode = CallOptions.Mode.COUNT)
                .where(t -> t.systemPrompt = "Be brief.");

        assertThat(trip.to(MESSAGES).at(""))
                .isEqualTo("{'model':'some-model','messages':[{'role':'user','content':'Hi'}]}");
        assertThatThrownBy(() -> trip.to(CHAT)).hasMessageContaining("needs an anthropic_messages target");
    }

    static Stream<Arguments> pairs() {
        return Formats.ALL.stream().flatMap(from -> Formats.ALL.stream().map(to -> Arguments.of(from, to)));
    }

    @ParameterizedTest
    @MethodSource("pairs")
    void everyEditAppliesOnEveryPath(Format from, Format to) {
        Message call = new Message(
                Role.ASSISTANT, List.of(new Part.Reasoning("Hmm.", null), new Part.ToolCall("c", "f", "{}")));
        Message result = new Message(Role.USER, List.of(new Part.ToolResult("c", "ok")));

        Trip.Sent sent = Trip.hello(from, "")
                .with(
                        new Edit.PrependInstructions("Second."),
                        new Edit.AppendNote("Note."),
                        new Edit.AppendMessages(List.of(call, result)),
                        new Edit.ReasoningAsText(),
                        new Edit.AppendNote("Go on."),
                        new Edit.MaxOutputTokens(77),
                        new Edit.Temperature(0.25),
                        new Edit.JsonSchemaOutput("verdict", json("{'type':'object','title':'V'}")))
                .where(t -> t.systemPrompt = "First.")
                .to(to);

        assertThat(String.join(
                        "|",
                        Gist.of(ClientRequest.parse(to, sent.request().body()).conversation())))
                .isEqualTo("told First.|told Second.|told Hi|told Note.|said Hmm.|call c {}|result c ok|told Go on.");
        assertThat(sent.request().output().limit()).isEqualTo(77);
        assertThat(sent.at("/temperature")).isEqualTo("0.25");
        assertThat(Protocols.of(to)
                        .requestView(JsonIndex.of(sent.request().body()).root())
                        .outputFormat()
                        .schema())
                .isEqualTo(json("{'type':'object','title':'V'}"));
    }

    @ParameterizedTest
    @FieldSource("dev.turnout.wire.Formats#ALL")
    void jsonModeMentionsJsonForAConversationMadeInCode(Format to) {
        Trip.Sent sent = new Trip(Request.of(Conversation.of(Message.of(Role.USER, "Judge."))))
                .with(new Edit.JsonObjectOutput())
                .to(to);

        assertThat(Gist.of(ClientRequest.parse(to, sent.request().body()).conversation()))
                .containsExactly("told Reply with one JSON object and nothing else.", "told Judge.");
        assertThat(sent.raw().contains("json_object")).isEqualTo(!to.equals(MESSAGES));
    }
}
