package dev.turnout.wire.internal.request;

import static dev.turnout.wire.internal.request.Trip.CHAT;
import static dev.turnout.wire.internal.request.Trip.MESSAGES;
import static dev.turnout.wire.internal.request.Trip.RESPONSES;
import static dev.turnout.wire.internal.request.Trip.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.wire.Edit;
import dev.turnout.wire.Format;
import dev.turnout.wire.Formats;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Role;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Signed reasoning returns whole to its issuer, through any client, and goes to nobody else. */
class ReasoningCacheTest {
    private static final Part.ToolCall CALL = new Part.ToolCall("c", "f", "{}");
    private static final String THINKING = "{'type':'thinking','thinking':'','signature':'SEAL'}";
    private static final String ITEM = "{'type':'reasoning','id':'rs_1','summary':[],'encrypted_content':'SEAL'}";
    private static final String SIGNATURE = "'extra_content':{'google':{'thought_signature':'SEAL'}}";

    private static Part.Reasoning sealed(Format format, String signature) {
        return new Part.Reasoning("", new Part.Signature(format, json(signature)));
    }

    private static Part[] answer(Format format) {
        return switch (Formats.kind(format)) {
            case ANTHROPIC_MESSAGES -> new Part[] {sealed(format, THINKING), CALL};
            case OPENAI_RESPONSES -> new Part[] {sealed(format, ITEM), CALL};
            case OPENAI_CHAT ->
                new Part[] {
                    new Part.ToolCall("c", "f", "{}", null, new Part.Signature(format, json("{" + SIGNATURE + "}")))
                };
        };
    }

    /** The turn after that answer, from a client that has the signature or one that has only its stand-in. */
    private static Trip replay(Format client, boolean withSeal) {
        return Trip.from(
                client,
                switch (Formats.kind(client)) {
                    case ANTHROPIC_MESSAGES -> """
                    'max_tokens':9000,'thinking':{'type':'enabled','budget_tokens':2000},
                    'messages':[{'role':'user','content':'Hi'},
                    {'role':'assistant','content':[%s,{'type':'tool_use','id':'c','name':'f','input':{}}]},
                    {'role':'user','content':[{'type':'tool_result','tool_use_id':'c','content':'ok'}]}]""".formatted(withSeal ? THINKING : THINKING.replace("SEAL", ""));
                    case OPENAI_RESPONSES ->
                        """
                    'input':[{'role':'user','content':'Hi'},%s,
                    {'type':'function_call','id':'%s','call_id':'c','name':'f','arguments':'{}'},
                    {'type':'function_call_output','call_id':'c','output':'ok'}]""".formatted(
                                        withSeal ? ITEM : "{'type':'reasoning','id':'rs_turnout_1','summary':[]}",
                                        withSeal ? "fc_1" : "fc_turnout_1");
                    case OPENAI_CHAT -> """
                    'messages':[{'role':'user','content':'Hi'},
                    {'role':'assistant','tool_calls':[{'id':'c','type':'function','function':{'name':'f','arguments':'{}'}%s}]},
                    {'role':'tool','tool_call_id':'c','content':'ok'}]""".formatted(withSeal ? "," + SIGNATURE : "");
                });
    }

    static Stream<Arguments> pairs() {
        return SpliceTest.pairs();
    }

    @ParameterizedTest
    @MethodSource("pairs")
    void aSealIsRestoredForItsIssuerAlone(Format client, Format provider) {
        Trip trip = replay(client, false).after(Trip.ISSUER, answer(provider));
        Trip.Sent sent = trip.to(provider);

        assertThat(ClientRequest.parse(provider, sent.request().body())
                        .conversation()
                        .messages()
                        .get(1)
                        .parts())
                .containsExactly(answer(provider));
        assertThat(sent.raw()).doesNotContain("_turnout_");
        assertThat(sent.changes()).noneMatch(line -> line.contains("earlier reasoning"));
        assertThat(trip.recalls).isOne();
        assertThat(replay(client, false)
                        .after("elsewhere", answer(provider))
                        .to(provider)
                        .raw())
                .doesNotContain("SEAL", "_turnout_", "signature");
    }

    @ParameterizedTest
    @FieldSource("dev.turnout.wire.Formats#ALL")
    void aClientsSealPassesByItsOriginAndThePlan(Format format) {
        for (CallOptions.Signatures signatures : CallOptions.Signatures.values()) {
            for (String origin : List.of(Trip.ISSUER, "elsewhere", "unknown")) {
                Trip trip = replay(format, true).where(t -> t.signatures = signatures);
                Trip.Sent sent = (origin.equals("unknown") ? trip : trip.after(origin, answer(format))).to(format);

                boolean passes = origin.equals(Trip.ISSUER)
                        ? signatures != CallOptions.Signatures.NONE
                        : origin.equals("unknown") && signatures == CallOptions.Signatures.TRUST_UNKNOWN;
                assertThat(sent.raw().contains("SEAL"))
                        .as("%s %s", signatures, origin)
                        .isEqualTo(passes);
                assertThat(sent.changes().toString().contains("dropped earlier reasoning"))
                        .isEqualTo(!passes);
                assertThat(sent.raw().contains("fc_1")).isEqualTo(passes && format.equals(RESPONSES));
            }
        }
    }

    @Test
    void budgetedThinkingPausesInsideAnotherModelsToolLoop() {
        assertThat(replay(MESSAGES, false).to(MESSAGES).changes())
                .contains("dropped thinking: this turn began without it");
        assertThat(replay(MESSAGES, false)
                        .after(Trip.ISSUER, answer(MESSAGES))
                        .to(MESSAGES)
                        .text("/thinking/type"))
                .isEqualTo("enabled");
        Edit nextTurn =
                new Edit.AppendMessages(List.of(Message.of(Role.ASSISTANT, "Done."), Message.of(Role.USER, "More")));
        assertThat(replay(MESSAGES, false).with(nextTurn).to(MESSAGES).text("/thinking/type"))
                .isEqualTo("enabled");
    }

    @Test
    void interleavedBlocksReturnInOrder() {
        Trip.Sent sent = Trip.from(CHAT, """
                'messages':[{'role':'assistant','content':'So','tool_calls':[
                  {'id':'c','function':{'name':'f','arguments':'{}'}},{'id':'d','function':{'name':'f','arguments':'{}'}}]},
                {'role':'tool','tool_call_id':'c','content':'1'},{'role':'tool','tool_call_id':'d','content':'2'}]""")
                .after(
                        Trip.ISSUER,
                        sealed(MESSAGES, THINKING),
                        sealed(MESSAGES, "{'type':'redacted_thinking','data':'D'}"),
                        new Part.Text("So"),
                        CALL,
                        sealed(MESSAGES, THINKING),
                        new Part.ToolCall("d", "f", "{}"))
                .to(MESSAGES);

        assertThat(sent.body().at("/messages/0/content").findValuesAsString("type"))
                .containsExactly("thinking", "redacted_thinking", "text", "tool_use", "thinking", "tool_use");
    }

    @Test
    void anAnswerWithoutCallsIsKnownByItsTextIfThatSaysEnough() {
        Part reasoning = new Part.Reasoning("Add them.", new Part.Signature(MESSAGES, json(THINKING)));
        String history = "'messages':[{'role':'assistant','content':'Done.'%s},{'role':'user','content':'More'}]";

        assertThat(Trip.from(CHAT, history.formatted(",'reasoning_content':'Add them.'"))
                        .after(Trip.ISSUER, reasoning, new Part.Text("Done."))
                        .to(MESSAGES)
                        .at("/messages/0/content/0"))
                .isEqualTo(THINKING);
        assertThat(Trip.from(CHAT, history.formatted(""))
                        .after(Trip.ISSUER, reasoning, new Part.Text("Done."))
                        .to(MESSAGES)
                        .raw())
                .doesNotContain("SEAL");
        assertThat(ReasoningCache.remember(Reply.of("Done."), Trip.ISSUER, "")).isEmpty();
    }

    @Test
    void aSealIsRestoredOnceHoweverOftenItsCallRepeats() {
        Edit again = new Edit.AppendMessages(List.of(
                new Message(Role.ASSISTANT, List.of(CALL)),
                new Message(Role.USER, List.of(new Part.ToolResult("c", "ok")))));

        Trip.Sent sent = replay(CHAT, false)
                .with(again)
                .after(Trip.ISSUER, answer(RESPONSES))
                .to(RESPONSES);

        assertThat(sent.raw()).containsOnlyOnce("SEAL");
        assertThat(sent.at("/input/3")).isEqualTo(ITEM);
    }

    @Test
    void callsThatShareACountedIdAreToldApartByTheirArguments() {
        Trip.Sent sent = replay(CHAT, false)
                .after(Trip.ISSUER, answer(MESSAGES))
                .after(
                        Trip.ISSUER,
                        sealed(MESSAGES, THINKING.replace("SEAL", "OTHER")),
                        new Part.ToolCall("c", "f", "[1]"))
                .to(MESSAGES);

        assertThat(sent.at("/messages/1/content/0")).isEqualTo(THINKING);
    }

    @ParameterizedTest
    @FieldSource("dev.turnout.wire.Formats#ALL")
    void geminiGetsItsSignatureOrTheStandIn(Format client) {
        String signature = "/messages/1/tool_calls/0/extra_content/google/thought_signature";

        assertThat(replay(client, false)
                        .after(Trip.ISSUER, answer(CHAT))
                        .to(CHAT, "gemini-3-pro")
                        .text(signature))
                .isEqualTo("SEAL");
        assertThat(replay(client, false).to(CHAT, "gemini-3-pro").text(signature))
                .isEqualTo("skip_thought_signature_validator");
    }

    @ParameterizedTest
    @FieldSource("dev.turnout.wire.Formats#ALL")
    void deepSeekGetsItsReasoningBackAndEachAttemptStartsAfresh(Format client) {
        Trip trip = replay(client, false);
        String reasoning = "/messages/1/reasoning_content";

        assertThat(trip.to(CHAT, "deepseek-reasoner").at(reasoning)).isEqualTo("''");
        assertThat(trip.to(CHAT).at(reasoning)).isEmpty();
        trip.after(Trip.ISSUER, new Part.Reasoning("Mine.", null), CALL);
        assertThat(trip.to(CHAT, "deepseek-reasoner").text(reasoning)).isEqualTo("Mine.");
    }

    @Test
    void readableReasoningIsRemovedWhereItIsRefused() {
        Trip trip = Trip.from(CHAT, "'messages':[{'role':'assistant','content':'a','reasoning_content':'hmm'}]");

        assertThat(trip.to(CHAT).raw()).contains("hmm");
        assertThat(trip.where(t -> t.host = "api.groq.com").to(CHAT).raw()).doesNotContain("hmm");
        assertThat(trip.where(t -> t.host = "notgroq.com").to(CHAT).raw()).contains("hmm");
        assertThat(trip.where(t -> t.dropReasoning = true).to(CHAT).raw()).doesNotContain("hmm");
    }

    @Test
    void anotherTargetsCompactionIsRefusedRatherThanLost() {
        String item = "{'type':'compaction','encrypted_content':'E'}";
        Trip trip = Trip.from(RESPONSES, "'input':[" + item + "]")
                .after("elsewhere", new Part.Native(RESPONSES, "compaction", json(item)));

        assertThatThrownBy(() -> trip.to(RESPONSES)).hasMessageStartingWith("input[0] is a compaction");
    }
}
