package dev.turnout.wire.internal.request;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Replays the fuzzer's seeds and everything that it has found. */
class FuzzInputsTest {
    static List<Path> inputs() throws IOException {
        Path folder = Path.of(System.getProperty("turnout.root"), "wire/src/test/resources/request-fuzz");
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList();
        }
    }

    /** The length of an input chooses its destination, so padding it tries many. */
    @ParameterizedTest
    @MethodSource("inputs")
    void isRefusedOrBecomesValidJson(Path input) throws IOException {
        byte[] body = Files.readAllBytes(input);
        for (int padding = 0; padding < 8; padding++) {
            byte[] padded = Arrays.copyOf(body, body.length + padding);
            Arrays.fill(padded, body.length, padded.length, (byte) ' ');
            RequestFuzzTarget.fuzzerTestOneInput(padded);
        }
    }
}
