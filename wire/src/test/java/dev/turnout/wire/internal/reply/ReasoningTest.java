package dev.turnout.wire.internal.reply;

import static dev.turnout.wire.Format.ANTHROPIC_MESSAGES;
import static dev.turnout.wire.Format.OPENAI_CHAT;
import static dev.turnout.wire.Format.OPENAI_RESPONSES;
import static dev.turnout.wire.internal.reply.Upstream.DONE;
import static dev.turnout.wire.internal.reply.Upstream.blockDelta;
import static dev.turnout.wire.internal.reply.Upstream.blockStart;
import static dev.turnout.wire.internal.reply.Upstream.blockStop;
import static dev.turnout.wire.internal.reply.Upstream.body;
import static dev.turnout.wire.internal.reply.Upstream.chat;
import static dev.turnout.wire.internal.reply.Upstream.delta;
import static dev.turnout.wire.internal.reply.Upstream.finish;
import static dev.turnout.wire.internal.reply.Upstream.json;
import static dev.turnout.wire.internal.reply.Upstream.messageStart;
import static dev.turnout.wire.internal.reply.Upstream.messages;
import static dev.turnout.wire.internal.reply.Upstream.responses;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.wire.Part;
import dev.turnout.wire.internal.Json;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Reasoning, its signatures, and what else only one format has. */
class ReasoningTest {
    private static void assertSealed(Upstream upstream, String text, String signature) {
        for (Trip trip : upstream.toEveryClient()) {
            Part.Reasoning reasoning =
                    trip.reply().message().parts(Part.Reasoning.class).getFirst();
            assertThat(reasoning.text()).isEqualTo(text);
            assertThat(reasoning.signature().format()).isEqualTo(upstream.format());
            assertThat(Json.MAPPER.readTree(reasoning.signature().json()))
                    .isEqualTo(Json.MAPPER.readTree(json(signature)));
            boolean ownFormat = upstream.format().equals(trip.client().format());
            assertThat(trip.text().contains("SEAL")).isEqualTo(ownFormat);
            assertThat(trip.relay().changes()).hasSize(ownFormat ? 0 : 1);
            assertThat(trip.seen().reasoning().replace("\n", "")).isEqualTo(text.replace("\n", ""));
        }
    }

    @Test
    void aThinkingBlockIsSealedWhole() {
        assertSealed(
                messages(
                        messageStart("{}"),
                        blockStart(0, "{'type':'thinking','thinking':''}"),
                        blockDelta(0, "{'type':'thinking_delta','thinking':'Hm'}"),
                        blockDelta(0, "{'type':'thinking_delta','thinking':'m'}"),
                        blockDelta(0, "{'type':'signature_delta','signature':'SEAL'}"),
                        blockStop(0),
                        "{'type':'message_stop'}"),
                "Hmm",
                "{'type':'thinking','thinking':'Hmm','signature':'SEAL'}");
    }

    @Test
    void reasoningWithoutWordsIsKept() {
        for (String block : List.of(
                "{'type':'thinking','thinking':'','signature':'SEAL'}", "{'type':'redacted_thinking','data':'SEAL'}")) {
            assertSealed(body(ANTHROPIC_MESSAGES, "{'content':[" + block + "]}"), "", block);
        }
    }

    @Test
    void aReasoningItemIsSealedAsItsDoneEventShowsIt() {
        String item = "{'type':'reasoning','id':'rs_1','encrypted_content':'SEAL','summary':"
                + "[{'type':'summary_text','text':'One'},{'type':'summary_text','text':'Two'}]}";
        assertSealed(
                responses(
                        "{'type':'response.output_item.added','item':{'type':'reasoning','id':'rs_1','encrypted_content':'SE'}}",
                        "{'type':'response.output_item.done','item':" + item + "}",
                        "{'type':'response.completed','response':{}}"),
                "One\n\nTwo",
                item);
    }

    @Test
    void reasoningDetailsAreMerged() {
        assertSealed(
                chat(
                        delta("{'reasoning':'H','reasoning_details':[{'type':'reasoning.text','text':'H','index':0}]}"),
                        delta("{'reasoning':'m','reasoning_details':[{'type':'reasoning.text','text':'m','index':0}]}"),
                        delta("{'reasoning_details':[{'type':'reasoning.text','signature':'SEAL','index':0}]}"),
                        delta("{'content':'Hi'}"),
                        delta("{'reasoning_details':[{'type':'reasoning.encrypted','data':'E','index':0}]}"),
                        DONE),
                "Hm",
                "{'reasoning_details':[{'type':'reasoning.text','text':'Hm','index':0,'signature':'SEAL'},"
                        + "{'type':'reasoning.encrypted','data':'E','index':0}]}");
    }

    @Test
    void aThoughtSignatureSealsItsCall() {
        String extra = "'extra_content':{'google':{'thought_signature':'SEAL'}}";
        for (Trip trip : chat(delta("{'tool_calls':[{'id':'a','function':{'name':'f'}," + extra + "}]}"), DONE)
                .toEveryClient()) {
            assertThat(trip.reply().message().parts())
                    .containsExactly(new Part.ToolCall(
                            "a", "f", "{}", null, new Part.Signature(OPENAI_CHAT, json("{" + extra + "}"))));
            assertThat(trip.text().contains("SEAL"))
                    .isEqualTo(trip.client().format().equals(OPENAI_CHAT));
        }
    }

    @Test
    void foreignReasoningIsRecognisablyUnsealed() {
        Upstream upstream = chat(delta("{'reasoning_content':'Hm'}"), DONE);
        assertThat(upstream.to(Trip.buffered(ANTHROPIC_MESSAGES))
                        .seen()
                        .last()
                        .at("/content/0")
                        .toString())
                .isEqualTo(json("{'type':'thinking','thinking':'Hm','signature':''}"));
        assertThat(upstream.to(Trip.buffered(OPENAI_RESPONSES))
                        .seen()
                        .last()
                        .at("/output/0/id")
                        .asString())
                .startsWith("rs_turnout_");
    }

    @Test
    void whatCannotCrossIsKeptInTheReplyAndNamed() {
        String search = "{'type':'server_tool_use','id':'s','input':{'query':'private'}}";
        Upstream upstream = body(
                ANTHROPIC_MESSAGES,
                "{'content':[{'type':'text','text':'Looking.'}," + search
                        + ",{'type':'text','text':'It is '},{'type':'text','text':'so','citations':[{'url':'u'}]}]}");
        Trip trip = upstream.toStreaming(OPENAI_CHAT);
        assertThat(trip.seen().text())
                .isEqualTo("Looking.\nIt is so")
                .isEqualTo(trip.reply().text());
        assertThat(trip.reply().message().parts().get(1))
                .isEqualTo(new Part.Native(ANTHROPIC_MESSAGES, "server_tool_use", json(search)));
        assertThat(trip.relay().changes())
                .containsExactly(
                        "dropped server_tool_use from the reply: not in openai_chat",
                        "dropped citations from the reply: not in openai_chat");
        assertThat(upstream.toStreaming(ANTHROPIC_MESSAGES).text()).contains("private", "citations");
    }

    @Test
    void unknownFieldsAndFurtherChoicesSurviveInTheSameFormat() {
        Upstream upstream = chat(
                "{'novel':1,'choices':[{'index':0,'delta':{'content':'A','inner':2}},{'index':1,'delta':{'content':'B'}}]}",
                "{'choices':[{'index':1,'delta':{'content':'b'},'finish_reason':'length'}]}",
                finish("stop"),
                "{'choices':[],'moderation':3}",
                DONE);
        JsonNode body = upstream.to(Trip.buffered(OPENAI_CHAT)).seen().last();
        assertThat(Stream.of(
                                "/novel",
                                "/choices/0/message/inner",
                                "/moderation",
                                "/choices/1/message/content",
                                "/choices/1/finish_reason")
                        .map(pointer -> body.at(pointer).asString()))
                .containsExactly("1", "2", "3", "Bb", "length");
        assertThat(upstream.toStreaming(OPENAI_CHAT).text()).contains("\"novel\":1", "\"inner\":2", "\"moderation\":3");
    }
}
