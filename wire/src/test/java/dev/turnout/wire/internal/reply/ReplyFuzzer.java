package dev.turnout.wire.internal.reply;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.wire.Format;
import dev.turnout.wire.Formats;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Role;
import dev.turnout.wire.StopReason;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.ClientTool;
import dev.turnout.wire.internal.HeapEstimate;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.ReplyShape;
import dev.turnout.wire.internal.error.ProviderError;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import tools.jackson.databind.JsonNode;

/**
 * A Jazzer target for the event-stream parser, the decoders, the forwarding of bytes and error parsing. The first byte picks the
 * provider's format and whether it streams, the second the client and how the bytes are split.
 */
public final class ReplyFuzzer {
    private static final Map<String, ClientTool> TOOLS = Map.of(
            "patch", new ClientTool("apply_patch", "files", ClientTool.Kind.CUSTOM),
            "tool_search", new ClientTool("tool_search", null, ClientTool.Kind.TOOL_SEARCH));

    private static final List<Format> FORMATS =
            List.of(Format.OPENAI_CHAT, Format.OPENAI_RESPONSES, Format.ANTHROPIC_MESSAGES);

    private static final Format GEMINI = new Format("gemini");

    private ReplyFuzzer() {}

    /** Writes a first corpus into the folder given: one reply for each provider and client, and an error. */
    public static void main(String[] args) throws IOException {
        Path corpus = Files.createDirectories(Path.of(args[0]));
        List<Part> parts =
                List.of(new Part.Reasoning("Hm", null), new Part.Text("Hi"), new Part.ToolCall("a", "patch", "{}"));
        Reply reply = new Reply(new Message(Role.ASSISTANT, parts), StopReason.TOOL_CALLS, Usage.of(9, 2));
        for (int seed = 0; seed < 12; seed++) {
            Upstream text = ForwardingTest.stream(new Random(seed));
            Files.write(
                    corpus.resolve("text-" + seed),
                    ((char) FORMATS.indexOf(text.format()) + "" + (char) (seed % 3) + text.text()).getBytes(UTF_8));
        }
        String gemini =
                "data: {'candidates':[{'content':{'parts':[{'text':'a','thought':true},{'functionCall':{'name':'f','args':{}},'thoughtSignature':'s'}]},'finishReason':'STOP'}],'usageMetadata':{'promptTokenCount':1}}\n\n";
        Files.write(
                corpus.resolve("gemini"),
                ((char) 210 + "\0" + Upstream.json(gemini)).getBytes(StandardCharsets.ISO_8859_1));
        for (int provider = 0; provider < 7; provider++) {
            ReplyShape shape = new ReplyShape(FORMATS.get(provider % 3), provider < 3, true, Map.of());
            byte[] bytes = provider == 6
                    ? ReplyWriter.errorBody(shape.format(), Trip.BROKEN, null)
                    : Upstream.of(reply, shape).bytes();
            for (int client = 0; client < 6; client++) {
                ByteArrayOutputStream seed = new ByteArrayOutputStream();
                seed.write(provider);
                seed.write(240 + client);
                seed.writeBytes(bytes);
                Files.write(corpus.resolve(provider + "-" + client), seed.toByteArray());
            }
        }
    }

    public static void fuzzerTestOneInput(byte[] input) {
        if (input.length < 2) {
            return;
        }
        int provider = Byte.toUnsignedInt(input[0]);
        int choice = Byte.toUnsignedInt(input[1]);
        byte[] bytes = Arrays.copyOfRange(input, 2, input.length);
        checkEstimate(bytes, 1 + choice / 12);
        if (provider % 7 == 6) {
            checkError(400 + choice % 200, bytes);
        } else {
            ReplyShape client = new ReplyShape(FORMATS.get(choice % 3), choice % 6 < 3, choice % 12 < 6, TOOLS);
            checkRelay(
                    provider >= 210 ? GEMINI : FORMATS.get(provider % 7 % 3),
                    provider % 7 < 3,
                    bytes,
                    client,
                    1 + choice / 12 * 5);
        }
    }

    /** All that a receipt is made from. */
    private static List<Object> account(Relay relay) {
        return Arrays.asList(
                relay.ending(), relay.usage(), relay.billing(), relay.changes(), relay.outputTokensAtMost());
    }

    private static void checkEstimate(byte[] bytes, int readSize) {
        HeapEstimate split = new HeapEstimate();
        for (int at = 0; at < bytes.length; at += readSize) {
            split.add(bytes, at, Math.min(bytes.length, at + readSize));
        }
        assertThat(split.bytes())
                .isEqualTo(new HeapEstimate().add(bytes, 0, bytes.length).bytes());
    }

    private static void checkError(int status, byte[] body) {
        ProviderError error = ProviderError.parse(status, body);
        assertThat(error.message()).hasSizeLessThanOrEqualTo(ProviderError.MAX_MESSAGE_CHARS);
        for (Format format : Formats.ALL) {
            byte[] event = ReplyWriter.errorEvent(format, ReplyWriter.overflow(format, error.message()), null);
            assertThat(StrictClient.events(format, event)).hasSize(1);
        }
    }

    /** Whatever the bytes, and however they are split: no exception, one ending, and a client that agrees with it. */
    static void checkRelay(Format format, boolean streams, byte[] bytes, ReplyShape client, int readSize) {
        Trip whole = Trip.of(Relay.of(format, streams, client, Trip.STAMP), bytes, client, () -> Integer.MAX_VALUE);
        Trip split = Trip.of(Relay.of(format, streams, client, Trip.STAMP), bytes, client, () -> readSize);
        assertThat(split.text()).isEqualTo(whole.text());
        assertThat(split.relay().ending()).isNotNull().isEqualTo(whole.relay().ending());
        if (streams) {
            Trip decoded = Trip.of(Relay.decoding(format, client, Trip.STAMP), bytes, client, () -> readSize);
            assertThat(whole.text()).isEqualTo(decoded.text());
            assertThat(account(whole.relay())).isEqualTo(account(decoded.relay()));
        }
        if (!format.equals(client.format())) {
            whole.seen();
            return;
        }
        // A provider's own nonsense is forwarded, so here only the ending can be held to account.
        byte[] sent = whole.text().getBytes(UTF_8);
        List<JsonNode> events =
                client.stream() ? StrictClient.events(format, sent) : List.of(Json.MAPPER.readTree(sent));
        boolean completed = whole.relay().ending() instanceof ReplyEnding.Completed;
        assertThat(events.stream().filter(event -> event.has("route"))).containsExactly(events.getLast());
        if (client.stream()) {
            assertThat(events.stream().filter(event -> event.hasNonNull("error")))
                    .hasSize(completed ? 0 : 1);
            assertThat(events.stream().anyMatch(event -> tellsOfSuccess(format, event)))
                    .isEqualTo(completed);
        }
    }

    private static boolean tellsOfSuccess(Format format, JsonNode event) {
        return switch (Formats.kind(format)) {
            case OPENAI_CHAT ->
                event.path("choices").valueStream().anyMatch(choice -> choice.hasNonNull("finish_reason"));
            case OPENAI_RESPONSES -> event.get("type").stringValue().matches("response\\.(completed|incomplete)");
            case ANTHROPIC_MESSAGES -> event.get("type").stringValue().matches("message_delta|message_stop");
        };
    }
}
