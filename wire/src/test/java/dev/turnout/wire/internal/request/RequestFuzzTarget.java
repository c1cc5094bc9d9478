package dev.turnout.wire.internal.request;

import static dev.turnout.wire.internal.request.Trip.json;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.wire.Edit;
import dev.turnout.wire.Format;
import dev.turnout.wire.Formats;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Request;
import dev.turnout.wire.Role;
import dev.turnout.wire.StopReason;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.json.JsonIndex;
import dev.turnout.wire.internal.json.JsonScannerTest;
import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.request.codec.Destination;
import dev.turnout.wire.internal.request.codec.ModelTraits;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * For Jazzer: any bytes, read as each format, are either refused with a {@link WireException} or become valid JSON for
 * each destination. The scanner must also agree with Jackson's tree, and copy what it was not asked to change.
 */
public final class RequestFuzzTarget {
    private static final List<String> MODELS = List.of(
            "some-model",
            "gpt-5.5",
            "gpt-4o",
            "claude-haiku-4-5",
            "claude-opus-5-5",
            "gemini-3-pro",
            "deepseek-chat",
            "mistral-large");

    private static final Part.ToolCall CALL = new Part.ToolCall("a", "f", "{}");

    private static final List<Edit> EDITS = List.of(
            new Edit.PrependInstructions("First."),
            new Edit.AppendNote("Note."),
            new Edit.ReasoningAsText(),
            new Edit.MaxOutputTokens(2000),
            new Edit.JsonObjectOutput(),
            new Edit.JsonSchemaOutput("verdict", "{\"type\":\"object\"}"),
            new Edit.AppendMessages(List.of(
                    new Message(Role.ASSISTANT, List.of(CALL)),
                    new Message(Role.USER, List.of(new Part.ToolResult("a", "ok"))))));

    private RequestFuzzTarget() {}

    public static void fuzzerTestOneInput(byte[] body) {
        Node root;
        try {
            root = JsonIndex.of(body).root();
        } catch (WireException refused) {
            if (JsonScannerTest.jacksonAccepts(body)
                    && !String.valueOf(refused.getMessage()).contains("over-long")) {
                throw new AssertionError("The scanner refused JSON", refused);
            }
            return;
        }
        if (Arrays.equals(new String(body, UTF_8).getBytes(UTF_8), body)
                && !JsonScannerTest.jacksonAccepts(root.toBytes())) {
            throw new AssertionError("The scanner accepted what is not JSON");
        }
        JsonNode tree = tree(root.toBytes());
        if (tree != null) {
            unlessRefused(() -> compare(root, tree));
        }
        for (Format from : Formats.ALL) {
            unlessRefused(() -> exercise(ClientRequest.parse(from, body), body.length, tree != null));
        }
    }

    /** Null where Jackson refuses a string or number that the scanner passes on undecoded. */
    private static JsonNode tree(byte[] json) {
        try {
            return Json.MAPPER.readTree(json);
        } catch (JacksonException | NumberFormatException undecodable) {
            return null;
        }
    }

    private static void compare(Node node, JsonNode tree) {
        if (!Json.MAPPER.readTree(node.toBytes()).equals(tree)) {
            throw new AssertionError("The scanner misplaced " + node.path());
        }
        if (!node.text().equals(whole(tree.stringValue(""))) && !node.text().contains("\uFFFD")) {
            throw new AssertionError("The scanner misread " + node.path());
        }
        if (node.members().stream()
                .noneMatch(member -> member.key().contains("?") || member.key().contains("\uFFFD"))) {
            tree.properties().forEach(field -> compare(node.get(field.getKey()), field.getValue()));
        }
        for (int i = 0; tree.isArray() && i < tree.size(); i++) {
            compare(node.elements().get(i), tree.get(i));
        }
    }

    /** With a question mark for each half of a surrogate pair. */
    private static String whole(String text) {
        return new String(text.getBytes(UTF_8), UTF_8);
    }

    private static void exercise(ClientRequest client, int choice, boolean decodable) {
        client.features();
        unlessRefused(() -> TokenEstimate.of(client.conversation()));
        for (Format to : Formats.ALL) {
            Part.Signature signature = new Part.Signature(to, "{\"signature\":\"S\",\"reasoning_details\":[{}]}");
            Reply reply = new Reply(
                    new Message(Role.ASSISTANT, List.of(new Part.Reasoning("r", signature), CALL)),
                    StopReason.END_TURN,
                    null);
            Map<String, String> cache = ReasoningCache.remember(reply, "here", "");
            Request plain = Request.from(client);
            for (Request request : List.of(plain, plain.with(EDITS.get(choice % EDITS.size())))) {
                unlessRefused(() -> {
                    byte[] sent = build(request, to, choice, cache);
                    if (decodable && tree(sent) == null && !holdsHugeNumber(sent)) {
                        throw new AssertionError("Not JSON: " + new String(sent, UTF_8));
                    }
                });
            }
            if (to.equals(Format.OPENAI_RESPONSES) && client.format().equals(to)) {
                String remembered = Continuation.remember(client, reply, "here");
                build(Request.from(Continuation.resume(client, remembered)), to, choice, cache);
            }
        }
    }

    /** Arguments that were a string become JSON of their own, and may spell a number that no decimal can hold. */
    private static boolean holdsHugeNumber(byte[] json) {
        return Pattern.compile("[eE][-+]?\\d{10}")
                .matcher(new String(json, UTF_8))
                .find();
    }

    private static byte[] build(Request request, Format to, int choice, Map<String, String> cache) {
        Destination destination = new Destination(
                to,
                MODELS.get(choice % MODELS.size()),
                ModelTraits.of("127.0.0.1", MODELS.get(choice % MODELS.size())),
                "here",
                choice % 5 == 0 ? 4000 : null,
                choice % 11 == 0 ? "Be brief." : null,
                choice % 13 == 0 ? "high" : null,
                Json.object(),
                List.of(),
                choice % 17 == 0);
        CallOptions options = new CallOptions(
                choice % 9 < 4 ? CallOptions.Mode.STREAMED : CallOptions.Mode.BUFFERED,
                List.of(CallOptions.Signatures.values()).get(choice % 3),
                null);
        return UpstreamRequest.build(request, destination, options, keys -> cache)
                .body();
    }

    private static void unlessRefused(Runnable work) {
        try {
            work.run();
        } catch (WireException refused) {
            // A refusal is a right answer to bad input.
        }
    }
}
