package dev.turnout.wire.internal.reply;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.wire.Format;
import dev.turnout.wire.Formats;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Forwarding text as bytes gives the client and the receipt what decoding gives. */
class ForwardingTest {
    private static final List<String> TEXTS = List.of(
            "word ", "a/b?", "content", "text", "", " ", "\\n", "\\u0041", "é€😀", "\\ud83d", "\\ude00", "\\\"", "\\\\",
            "x\\/", "\u007f");
    private static final List<String> FORGERIES = List.of("a','refusal':'b", "\\", "\t", "\\x");

    /** Runs of deltas, in the forms that providers use, with other events between them. */
    static Upstream stream(Random random) {
        boolean chat = random.nextBoolean();
        List<String> events = new ArrayList<>(
                chat
                        ? List.of()
                        : List.of(
                                Upstream.messageStart("{'input_tokens':9}"),
                                Upstream.blockStart(0, "{'type':'text','text':''}")));
        List<String> forms = chat
                ? List.of(
                        Upstream.delta("{'content':'TEXT'}"),
                        Upstream.delta("{'content': 'TEXT'}"),
                        Upstream.delta("{'role':'assistant','content':'TEXT'}"),
                        Upstream.delta("{'reasoning':'TEXT'}"),
                        "{'model':'content','choices':[{'delta':{'content':'TEXT'},'finish_reason':null}],'usage':null,'obfuscation':'PAD'}",
                        "{'choices':[{'delta':{'content':'TEXT'},'finish_reason':'length'}]}",
                        "{'choices':[{'delta':{'content':'TEXT'}}],'usage':{'prompt_tokens':3,'completion_tokens':4}}",
                        "{'choices':[{'index':1,'delta':{'content':'TEXT'}}]}",
                        Upstream.call(0, "c", "f", "{}"))
                : List.of(
                        Upstream.blockDelta(0, "{'type':'text_delta','text':'TEXT'}"),
                        Upstream.blockDelta(0, "{'text': 'TEXT'}"),
                        "{'type':'ping'}",
                        Upstream.blockStart(0, "{'type':'text'}"),
                        Upstream.blockStart(0, "{'type':'thinking'}"),
                        Upstream.blockStart(1, "{'type':'text'}"));
        for (int run = 0; run < 4; run++) {
            String form = forms.get(random.nextBoolean() ? 0 : random.nextInt(forms.size()));
            for (int i = form.contains("TEXT") ? random.nextInt(8) : 0; i >= 0; i--) {
                List<String> texts = random.nextInt(100) == 0 ? FORGERIES : TEXTS;
                events.add(form.replace("TEXT", texts.get(random.nextInt(texts.size())))
                        .replace("PAD", "x".repeat(random.nextInt(4))));
            }
        }
        events.addAll(
                chat
                        ? List.of(Upstream.DONE)
                        : List.of(Upstream.messageDelta("end_turn", "{'output_tokens':5}"), "{'type':'message_stop'}"));
        return Upstream.stream(chat ? Format.OPENAI_CHAT : Format.ANTHROPIC_MESSAGES, events.toArray(String[]::new));
    }

    @Test
    void forwardingAndDecodingAgree() {
        Random random = new Random(22);
        for (int i = 0; i < 500; i++) {
            Upstream upstream = stream(random);
            for (Format client : Formats.ALL) {
                ReplyFuzzer.checkRelay(
                        upstream.format(), true, upstream.bytes(), Trip.streaming(client), 1 + random.nextInt(300));
            }
        }
    }

    @Test
    void aTemplateMatchesOnlyItsOwnForm() {
        EventTemplate template = EventTemplate.of(json("{'i':0,'text':'a'}"), List.of("text"));

        assertThat(template.match(json("{'i':0,'text':'b\\n'}"))).containsExactly("b\n");
        assertThat(template.match(json("{'i':1,'text':'b'}"))).isNull();
        assertThat(template.match(json("{'i':0,'text':'b','more':'c'}"))).isNull();
    }

    private static byte[] json(String text) {
        return Upstream.json(text).getBytes(UTF_8);
    }
}
