package dev.turnout.routing.internal.recording;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.wire.Conversation;
import dev.turnout.wire.Format;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Role;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.Texts;
import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.json.JsonIndex;
import dev.turnout.wire.internal.protocol.Protocols;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads one line. Messages and tools go through the decoder that reads a client's Chat request. */
final class TaskDecoder {
    private static final long MAX_NUMBER = 1_000_000_000;

    /** Past the smallest double. Arithmetic on a far longer fraction would never end. */
    private static final int MAX_SCALE = 400;

    private TaskDecoder() {}

    /** Null for a blank line. */
    static @Nullable RecordedTask decode(byte[] line) {
        JsonNode task = parse(line);
        if (task.isMissingNode()) {
            return null;
        }
        expect(task.isObject(), "the line", "a JSON object that holds one task");
        JsonNode version = task.path("version");
        if (given(version) && !(version.isInt() && version.intValue() == Recordings.VERSION)) {
            throw new RecordingException("version is not " + Recordings.VERSION + ". Read it with a newer Turnout.");
        }
        JsonNode id = task.path("id");
        Conversation prompt = chat(task.path("messages"), task.path("tools"), "");
        List<RecordedRun> runs = new ArrayList<>();
        Set<String> models = new HashSet<>();
        for (JsonNode entry : array(task.path("runs"), "runs")) {
            String place = "runs[" + runs.size() + "]";
            RecordedRun run = run(entry, place);
            expect(models.add(run.model()), place + ".model", "a model that has no other run of this task");
            runs.add(run);
        }
        return new RecordedTask(
                id.isIntegralNumber() ? id.asString() : name(id, "id"),
                given(task.path("suite")) ? name(task.path("suite"), "suite") : null,
                prompt.tools(),
                prompt.messages(),
                runs);
    }

    private static JsonNode parse(byte[] line) {
        try {
            String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(line)).toString();
            return Json.MAPPER.readTree(Texts.withoutByteOrderMark(text));
        } catch (CharacterCodingException e) {
            throw new RecordingException(
                    "this is not UTF-8. Save the file as UTF-8 or, if it is gzipped, end its name in .gz.", e);
        } catch (StreamConstraintsException e) {
            throw new RecordingException(
                    "this nests more than " + Json.MAX_NESTING + " deep, or holds too long a value. Trim the task.", e);
        } catch (JacksonException e) {
            String where = e.getLocation() == null
                    ? ""
                    : " at column " + e.getLocation().getColumnNr();
            throw new RecordingException(
                    "this is not valid JSON" + where + ". Each line must be one whole task, ended by a line feed.", e);
        }
    }

    private static RecordedRun run(JsonNode run, String place) {
        expect(run.isObject(), place, "an object");
        BigDecimal score = number(run.path("score"), place + ".score", 1);
        JsonNode check = run.path("check_passed");
        expect(check.isBoolean() || check.isMissingNode() || check.isNull(), place + ".check_passed", "true or false");
        return new RecordedRun(
                name(run.path("model"), place + ".model"),
                score == null ? null : score.doubleValue(),
                number(run.path("cost_usd"), place + ".cost_usd", MAX_NUMBER),
                check.isBoolean() ? Boolean.valueOf(check.booleanValue()) : null,
                messages(run.path("messages"), place + "."));
    }

    private static List<RecordedMessage> messages(JsonNode entries, String owner) {
        List<RecordedMessage> messages = new ArrayList<>();
        int next = 0;
        for (Message message : chat(entries, MissingNode.getInstance(), owner).messages()) {
            String place = owner + "messages[" + next + "]";
            JsonNode entry = entries.path(next);
            // A batch of results is one message here and an entry for each result there.
            List<Part> results = new ArrayList<>();
            for (Part.ToolResult result : message.parts(Part.ToolResult.class)) {
                boolean error =
                        entries.path(next + results.size()).path("is_error").asBoolean(false);
                results.add(new Part.ToolResult(result.callId(), result.content(), error));
            }
            next += Math.max(1, results.size());
            JsonNode usage = entry.path("usage");
            expect(usage.isObject() || !given(usage), place + ".usage", "an object");
            messages.add(new RecordedMessage(
                    results.isEmpty() ? message : new Message(Role.USER, results),
                    given(entry.path("model")) ? name(entry.path("model"), place + ".model") : null,
                    usage(usage, place + ".usage."),
                    number(usage.path("cost_usd"), place + ".usage.cost_usd", MAX_NUMBER),
                    entry.path("restart").asBoolean(false)));
        }
        return messages;
    }

    private static Conversation chat(JsonNode messages, JsonNode tools, String owner) {
        ObjectNode body = Json.object();
        body.putArray("messages").addAll(array(messages, owner + "messages"));
        body.putArray("tools").addAll(array(tools, "tools"));
        try {
            return Protocols.ofClient(Format.OPENAI_CHAT)
                    .requestDecoder(
                            JsonIndex.of(Json.MAPPER.writeValueAsBytes(body)).root())
                    .decode()
                    .conversation();
        } catch (WireException e) {
            throw new RecordingException(owner + e.getMessage(), e);
        }
    }

    private static @Nullable Usage usage(JsonNode usage, String place) {
        if (!given(usage.path("prompt_tokens"))) {
            return null;
        }
        JsonNode details = usage.path("prompt_tokens_details");
        String detail = place + "prompt_tokens_details.";
        long read = count(details, detail, "cached_tokens");
        long written = count(details, detail, "cache_write_tokens");
        long writtenForAnHour = count(details, detail, "cache_write_1h_tokens");
        // Some harnesses leave cached tokens out of the prompt's count, which can then be the smaller.
        long prompt = count(usage, place, "prompt_tokens");
        long cached = read + written + writtenForAnHour;
        return new Usage(
                prompt < cached ? prompt : prompt - cached,
                read,
                written,
                writtenForAnHour,
                count(usage, place, "completion_tokens"),
                count(
                        usage.path("completion_tokens_details"),
                        place + "completion_tokens_details.",
                        "reasoning_tokens"));
    }

    private static long count(JsonNode owner, String place, String key) {
        BigDecimal count = number(owner.path(key), place + key, MAX_NUMBER);
        return count == null ? 0 : count.longValue();
    }

    private static @Nullable BigDecimal number(JsonNode node, String place, long max) {
        if (!given(node)) {
            return null;
        }
        expect(
                node.isNumber()
                        && Math.abs((long) node.decimalValue().scale()) <= MAX_SCALE
                        && node.decimalValue().signum() >= 0
                        && node.decimalValue().compareTo(BigDecimal.valueOf(max)) <= 0,
                place,
                "a number from 0 to " + max);
        return node.decimalValue();
    }

    private static String name(JsonNode node, String place) {
        expect(node.isString() && !node.stringValue().isBlank(), place, "a string that is not blank");
        return node.stringValue();
    }

    private static List<JsonNode> array(JsonNode node, String place) {
        expect(node.isArray() || !given(node), place, "an array");
        return node.valueStream().toList();
    }

    private static boolean given(JsonNode node) {
        return !node.isMissingNode() && !node.isNull();
    }

    private static void expect(boolean holds, String place, String what) {
        if (!holds) {
            throw new RecordingException(place + " must be " + what + ".");
        }
    }
}
