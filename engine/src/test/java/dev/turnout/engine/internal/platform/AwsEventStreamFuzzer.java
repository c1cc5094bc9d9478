package dev.turnout.engine.internal.platform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import software.amazon.eventstream.HeaderValue;
import software.amazon.eventstream.Message;

/** A Jazzer target: whatever the bytes and however they are split, the same events come out, up to the first error. */
public final class AwsEventStreamFuzzer {
    private AwsEventStreamFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        // Random bytes never have the right checksums, so they are also sent as the payload of a frame that has.
        ByteArrayOutputStream framed = new ByteArrayOutputStream();
        new Message(Map.of(), ("{\"bytes\":\"" + Base64.getEncoder().encodeToString(input) + "\"}").getBytes(UTF_8))
                .encode(framed);
        new Message(Map.of(":exception-type", HeaderValue.fromString("x")), input).encode(framed);
        for (byte[] bytes : List.of(input, framed.toByteArray())) {
            assertThat(events(bytes, 1 + input.length % 7))
                    .isEqualTo(events(bytes, bytes.length + 1))
                    .allMatch(event -> event.startsWith("data: "));
        }
    }

    private static List<String> events(byte[] bytes, int readSize) {
        AwsEventStream stream = new AwsEventStream();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        for (int at = 0; at < bytes.length && !out.toString(UTF_8).contains("stream is broken"); at += readSize) {
            out.writeBytes(stream.apply(Arrays.copyOfRange(bytes, at, Math.min(bytes.length, at + readSize))));
        }
        return out.toString(UTF_8).lines().filter(line -> !line.isEmpty()).toList();
    }
}
