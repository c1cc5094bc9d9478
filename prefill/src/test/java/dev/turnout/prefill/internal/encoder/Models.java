package dev.turnout.prefill.internal.encoder;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The small models that src/test/python/tiny.py made. */
final class Models {
    static final Path RESOURCES = Path.of(System.getProperty("turnout.root"), "prefill/src/test/resources");
    static final Encoders LOCAL =
            new Encoders(Path.of("unused"), Map.of("HF_HUB_OFFLINE", "1"), ProgressListener.SILENT);

    private Models() {}

    static Path folder(String name) {
        return RESOURCES.resolve("encoders").resolve(name);
    }

    static Encoders.Source source(Object name) {
        return new Encoders.Source(name.toString(), null, null);
    }

    static Encoders.Reading reading(List<Integer> layers, int maxLength) {
        return new Encoders.Reading(null, layers, null, null, maxLength);
    }

    static Path copy(String name, Path to) throws IOException {
        try (Stream<Path> files = Files.list(folder(name))) {
            for (Path file : files.toList()) {
                Files.copy(file, to.resolve(file.getFileName()));
            }
        }
        return to;
    }

    static float[] firstLayer(Encoder encoder, String prompt) throws IOException {
        return encoder.encode(List.of(prompt)).getFirst().layers().getFirst();
    }
}
