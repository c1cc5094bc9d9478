package dev.turnout.delegation.internal.task;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.turnout.wire.Part;
import dev.turnout.wire.internal.Texts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * Reads a task's images. A web address is left for the provider to fetch.
 *
 * @param confined whether files must lie inside the directory, as they must when a child or an MCP client names them
 */
public record Images(Path directory, boolean confined) {
    private static final int MOST = 8;
    private static final int MAX_BYTES = 5 * 1024 * 1024;
    private static final Pattern WEB = Pattern.compile("(?i)https?://\\S++");
    private static final Pattern DATA = Pattern.compile("(?i)data:image/[\\w.+-]++;base64,[A-Za-z0-9+/]++={0,2}");

    /** The four formats that every provider takes, by how their files begin. */
    private static final Map<String, Pattern> SIGNATURES = Map.of(
            "image/png", Pattern.compile("\\x89PNG"),
            "image/jpeg", Pattern.compile("\\xff\\xd8\\xff"),
            "image/gif", Pattern.compile("GIF8[79]a"),
            "image/webp", Pattern.compile("(?s)RIFF.{4}WEBP"));

    List<Part.Image> read(JsonNode list, String place) throws InvalidCallException {
        if (!list.isArray() || list.size() > MOST || !list.valueStream().allMatch(JsonNode::isString)) {
            throw new InvalidCallException(
                    place + " must be an array of up to " + MOST + " paths, http(s) URLs or data URLs.");
        }
        List<Part.Image> images = new ArrayList<>();
        for (JsonNode entry : list) {
            images.add(new Part.Image(url(entry.stringValue().strip(), place + "[" + images.size() + "]"), null));
        }
        return images;
    }

    private String url(String given, String place) throws InvalidCallException {
        if (WEB.matcher(given).matches() || DATA.matcher(given).matches()) {
            return given;
        }
        if (given.regionMatches(true, 0, "data:", 0, 5)) {
            throw new InvalidCallException(
                    place + " is not an image's data URL, which reads data:image/png;base64,... Mend it.");
        }
        String named = place + " (" + Texts.line(given, 200) + ")";
        byte[] bytes = bytes(given, named);
        String start = new String(bytes, 0, Math.min(bytes.length, 12), ISO_8859_1);
        String type = SIGNATURES.entrySet().stream()
                .filter(format -> format.getValue().matcher(start).lookingAt())
                .map(Map.Entry::getKey)
                .findFirst()
                .orElseThrow(
                        () -> new InvalidCallException(named + " is not a PNG, JPEG, GIF or WebP image. Convert it."));
        return "data:" + type + ";base64," + Base64.getEncoder().encodeToString(bytes);
    }

    private byte[] bytes(String path, String named) throws InvalidCallException {
        try {
            Path file = directory.resolve(path).toRealPath();
            if (confined && !file.startsWith(directory.toRealPath())) {
                throw new InvalidCallException(named + " is outside the working directory. Name an image inside it.");
            }
            if (!Files.isRegularFile(file) || Files.size(file) > MAX_BYTES) {
                throw new InvalidCallException(named + " must be a file of at most 5 MiB. Name a smaller image.");
            }
            return Files.readAllBytes(file);
        } catch (IOException | InvalidPathException e) {
            throw new InvalidCallException(
                    named + " is missing or cannot be read. Give a path from " + directory + ".");
        }
    }
}
