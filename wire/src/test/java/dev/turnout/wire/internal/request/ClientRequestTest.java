package dev.turnout.wire.internal.request;

import static dev.turnout.wire.internal.request.Trip.CHAT;
import static dev.turnout.wire.internal.request.Trip.MESSAGES;
import static dev.turnout.wire.internal.request.Trip.RESPONSES;
import static dev.turnout.wire.internal.request.Trip.json;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.wire.Conversation;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Role;
import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.json.JsonIndex;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClientRequestTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``                                                  | must be a JSON object
            [1]                                                 | must be a JSON object
            'text'                                              | must be a JSON object
            {'model':'a','messages':[{'role':secret}]}          | not valid JSON at messages[0].role (line 1
            {'model':'a','messages':[{}]                        | not valid JSON at the top level (line 1, column 29)
            {'model':'a','messages':[{}]} {}                    | goes on after its JSON object ends
            {'model':'a','messages':[{}],'mod\\u0065l':'b'}     | model appears twice
            {'messages':[{}]}                                   | model is missing
            {'model':' ','messages':[{}]}                       | model must be a string that is not blank
            {'model':'a'}                                       | messages is missing
            {'model':'a','messages':[]}                         | at least one message
            {'model':'a','messages':[{},'secret']}              | messages[1] must be an object
            {'model':'a','messages':[{}],'stream':'true'}       | stream must be true or false
            {'model':'a','messages':[{}],'tools':{}}            | tools must be an array
            """)
    void refusesMalformedBodiesByPlace(String body, String message) {
        assertThatThrownBy(() -> ClientRequest.parse(CHAT, json(body).getBytes(UTF_8)))
                .isInstanceOf(WireException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("secret");
    }

    @Test
    void refusesWhatIsPastALimit() {
        assertThatThrownBy(() -> Trip.hello(CHAT, "'x':" + "[".repeat(200) + "]".repeat(200)))
                .hasMessageContaining("deeper than 200 levels at x[0]");
        assertThatThrownBy(() -> Trip.hello(CHAT, "'x':[" + "0,".repeat(JsonIndex.MAX_TOKENS) + "0]"))
                .hasMessageContaining("more than 4000000");
        assertThatThrownBy(
                        () -> Trip.hello(RESPONSES, "'tools':[{'type':'namespace','name':'" + "n".repeat(257) + "'}]")
                                .to(CHAT))
                .hasMessage("tools[0].name must be at most 256 characters.");
        String deepest = "[".repeat(199) + "]".repeat(199);
        assertThat(Trip.hello(CHAT, "'x':" + deepest).to(CHAT).raw()).contains(deepest);
    }

    @Test
    void takesAByteOrderMarkAndNamesOtherEncodings() {
        String body = json("\uFEFF{'model':'é','input':'Hi'}\r\n");

        assertThat(ClientRequest.parse(RESPONSES, body.getBytes(UTF_8)).model()).isEqualTo("é");
        assertThatThrownBy(() -> ClientRequest.parse(RESPONSES, body.getBytes(UTF_16LE)))
                .hasMessageContaining("UTF-8");
    }

    @Test
    void responsesNeedsInputUnlessItContinues() {
        assertThatThrownBy(() -> Trip.client(RESPONSES, "'input':7")).hasMessageContaining("input must be a string or");
        assertThatThrownBy(() -> Trip.client(RESPONSES, "'store':true")).hasMessageContaining("input is missing");
        ClientRequest continued = Trip.client(RESPONSES, "'previous_response_id':'resp_1'");
        assertThat(continued.previousResponseId()).isEqualTo("resp_1");
        assertThat(continued.stored()).isTrue();
        assertThat(Trip.client(RESPONSES, "'input':'a','store':false").stored()).isFalse();
    }

    @Test
    void decodesOnceAndOnlyWhenAsked() {
        ClientRequest bad = Trip.client(MESSAGES, "'messages':[{'role':'user','content':[{'type':'text','text':1}]}]");
        assertThatThrownBy(bad::conversation).hasMessage("messages[0].content[0].text must be a string.");

        ClientRequest novel = Trip.client(MESSAGES, "'messages':[{'role':'user','content':[{'type':'smell'}]}]");
        assertThat(novel.conversation().messages().getFirst().parts())
                .containsExactly(new Part.Native(MESSAGES, "smell", json("{'type':'smell'}")));
        assertThat(novel.conversation()).isSameAs(novel.conversation());
    }

    @Test
    void findsFeaturesWhereverAFormatKeepsThem() {
        String image = "{'type':'image','source':{'type':'url','url':'u'}}";
        assertThat(Trip.client(MESSAGES, """
                        'thinking':{'type':'adaptive'},'tools':[],
                        'messages':[{'role':'user','content':[{'type':'tool_result','content':[%s]}]}]""".formatted(image)).features())
                .containsExactly(Feature.REASONING, Feature.VISION);
        assertThat(Trip.client(RESPONSES, """
                        'reasoning':{'effort':'none'},
                        'input':[{'type':'additional_tools','role':'developer','tools':[{'name':'f'}]}]""").features()).containsExactly(Feature.TOOLS);
    }

    @Test
    void estimatesTokens() {
        assertThat(TokenEstimate.of(Conversation.of(Message.of(Role.USER, "12345678日本"))))
                .isEqualTo(4 + 2 + 2);
    }
}
