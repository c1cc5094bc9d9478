package dev.turnout.lab.internal.savings;

import dev.turnout.routing.internal.recording.LineReader;
import dev.turnout.routing.internal.recording.RecordingException;
import dev.turnout.wire.internal.Json;
import io.airlift.compress.MalformedInputException;
import io.airlift.compress.zstd.ZstdInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.node.ObjectNode;

/**
 * The calls in one file.
 *
 * @param client empty if the file is no transcript
 * @param damagedLines those that are not JSON, apart from a last line that is still being written
 */
record Transcript(
        Path file, String client, List<Repricing.Priced> calls, Map<String, SessionTotal> totals, long damagedLines) {
    /** All else, such as the second copy of each tool's result, is skipped unread. */
    private static final Set<String> READ = Set.of(
            "type",
            "subtype",
            "timestamp",
            "message",
            "payload",
            "cwd",
            "isSidechain",
            "requestId",
            "uuid",
            "sessionId",
            "startTime",
            "modelUsage");

    private static final int LONGEST_LINE = 48 << 20;
    private static final ObjectReader VALUES =
            Json.MAPPER.reader().without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    static boolean isNamedLikeOne(Path file) {
        return file.toString().toLowerCase(Locale.ROOT).matches(".*\\.jsonl(\\.zst)?");
    }

    static Transcript read(Path file, Function<String, Repricing> repricing) {
        TranscriptReader reader = null;
        Repricing conversation = null;
        long damaged = 0;
        boolean lastIsDamaged = false;
        try (InputStream raw = Files.newInputStream(file);
                InputStream in = file.toString().endsWith(".zst") ? new ZstdInputStream(raw) : raw) {
            LineReader lines = new LineReader(in, LONGEST_LINE);
            for (byte[] bytes = lines.next(); bytes != null; bytes = lines.next()) {
                JsonNode line = parse(bytes);
                damaged += lastIsDamaged ? 1 : 0;
                lastIsDamaged = line == null;
                if (reader == null && line != null && (line.has("payload") || line.has("message"))) {
                    conversation = repricing.apply(line.has("payload") ? "codex" : "claude");
                    reader = line.has("payload")
                            ? new CodexReader(conversation)
                            : new ClaudeCodeReader(file, conversation);
                }
                if (reader != null && line != null) {
                    reader.read(line);
                }
            }
        } catch (IOException | RecordingException | MalformedInputException cutShort) {
            damaged++;
        }
        if (reader == null || conversation == null) {
            return new Transcript(file, "", List.of(), Map.of(), damaged);
        }
        reader.end();
        return new Transcript(file, reader.client(), conversation.calls, reader.totals(), damaged);
    }

    private static @Nullable JsonNode parse(byte[] bytes) {
        ObjectNode line = Json.object();
        try (JsonParser parser = VALUES.createParser(bytes)) {
            if (parser.nextToken() == JsonToken.START_OBJECT) {
                for (String name = parser.nextName(); name != null; name = parser.nextName()) {
                    parser.nextToken();
                    if (READ.contains(name)) {
                        line.set(name, VALUES.readTree(parser));
                    } else {
                        parser.skipChildren();
                    }
                }
            }
            return line;
        } catch (JacksonException | NumberFormatException damaged) {
            return null;
        }
    }
}
