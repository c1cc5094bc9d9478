package dev.turnout.prefill.internal.encoder;

import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.io.AtomicFiles;
import dev.turnout.wire.internal.Digest;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Activations on disk, by encoder, layer and the prompt's digest, so that training again, on more tasks or on fewer
 * layers, encodes only what is new. Each file appears whole or not at all, so an interrupted run loses one batch.
 */
public record FeatureCache(Path folder, long maxBytes) {
    private static final long DEFAULT_MAX_BYTES = 4L << 30;
    private static final int DIGEST_BYTES = 32;

    /** A file is the vectors' width, then pairs of a digest and a vector, all big-endian. */
    private static final String SUFFIX = ".v1";

    public static FeatureCache in(Path cache) {
        return new FeatureCache(cache.resolve("features"), DEFAULT_MAX_BYTES);
    }

    public List<Activations> encode(Encoder encoder, List<String> prompts, int batchSize, ProgressListener progress) {
        try {
            Set<String> wanted = prompts.stream().map(Digest::hex).collect(Collectors.toSet());
            List<Shelf> shelves = new ArrayList<>();
            for (int layer : encoder.recipe().layers()) {
                shelves.add(Shelf.read(folder.resolve(Digest.hex(encoder.key(layer))), wanted));
            }
            List<String> missing = prompts.stream()
                    .distinct()
                    .filter(prompt ->
                            !shelves.stream().allMatch(shelf -> shelf.vectors().containsKey(Digest.hex(prompt))))
                    .toList();
            String step =
                    "Encoding " + missing.size() + " prompts (" + (wanted.size() - missing.size()) + " are cached)";
            progress.at(step, 0, missing.size());
            for (int from = 0; from < missing.size(); from += batchSize) {
                List<String> batch = missing.subList(from, (int) Math.min(missing.size(), (long) from + batchSize));
                List<Activations> encoded = run(encoder, batch);
                for (int i = 0; i < shelves.size(); i++) {
                    shelves.get(i).add(batch, encoded, i);
                }
                progress.at(step, (long) from + batch.size(), missing.size());
            }
            trim();
            return alike(prompts.stream()
                    .map(Digest::hex)
                    .map(digest -> gather(shelves, digest))
                    .toList());
        } catch (IOException e) {
            throw new ConfigException(
                    "cannot use the feature cache " + folder + ": " + e + "; choose another --cache-dir", e);
        }
    }

    private static List<Activations> run(Encoder encoder, List<String> batch) {
        try {
            return encoder.encode(batch);
        } catch (IOException e) {
            throw new ConfigException(
                    "the encoder " + encoder.recipe().name() + " failed: " + e.getMessage()
                            + "; what is encoded so far is kept for the next run",
                    e);
        }
    }

    private static Activations gather(List<Shelf> shelves, String digest) {
        return new Activations(shelves.stream()
                .map(shelf -> Objects.requireNonNull(shelf.vectors().get(digest)))
                .toList());
    }

    private List<Activations> alike(List<Activations> all) {
        if (all.stream().mapToInt(Activations::width).distinct().count() > 1) {
            throw new ConfigException(
                    "the encoder's vectors differ in width: if the model behind its name has changed, delete "
                            + folder);
        }
        return all;
    }

    /** Drops the oldest files beyond the limit. */
    private void trim() throws IOException {
        try (Stream<Path> files =
                Files.find(folder, 2, (file, attributes) -> file.toString().endsWith(SUFFIX))) {
            long total = 0;
            for (File file : files.map(Path::toFile)
                    .sorted(Comparator.comparingLong(File::lastModified).reversed())
                    .toList()) {
                total += file.length();
                if (total > maxBytes) {
                    Files.deleteIfExists(file.toPath());
                }
            }
        }
    }

    /** One layer's vectors. */
    private record Shelf(Path folder, Map<String, float[]> vectors) {
        static Shelf read(Path folder, Set<String> wanted) throws IOException {
            Shelf shelf = new Shelf(Files.createDirectories(folder), new HashMap<>());
            try (Stream<Path> files = Files.list(folder)) {
                for (Path file :
                        files.filter(file -> file.toString().endsWith(SUFFIX)).toList()) {
                    byte[] bytes = Files.readAllBytes(file);
                    // A file is named after its content, which shows up one that a crash has damaged.
                    if (file.endsWith(Digest.hex(bytes) + SUFFIX)) {
                        shelf.take(ByteBuffer.wrap(bytes), wanted);
                    }
                }
            }
            return shelf;
        }

        private void take(ByteBuffer bytes, Set<String> wanted) {
            int width = bytes.getInt();
            byte[] digest = new byte[DIGEST_BYTES];
            while (bytes.hasRemaining()) {
                bytes.get(digest);
                String key = HexFormat.of().formatHex(digest);
                if (wanted.contains(key)) {
                    float[] vector = new float[width];
                    bytes.asFloatBuffer().get(vector);
                    vectors.put(key, vector);
                }
                bytes.position(bytes.position() + width * Float.BYTES);
            }
        }

        void add(List<String> prompts, List<Activations> encoded, int layer) throws IOException {
            int width = encoded.getFirst().width();
            ByteBuffer bytes =
                    ByteBuffer.allocate(Integer.BYTES + prompts.size() * (DIGEST_BYTES + width * Float.BYTES));
            bytes.putInt(width);
            for (int i = 0; i < prompts.size(); i++) {
                String digest = Digest.hex(prompts.get(i));
                float[] vector = encoded.get(i).layers().get(layer);
                if (vector.length != width) {
                    throw new ConfigException("the encoder's vectors differ in width");
                }
                vectors.put(digest, vector);
                bytes.put(HexFormat.of().parseHex(digest));
                for (float value : vector) {
                    bytes.putFloat(value);
                }
            }
            AtomicFiles.write(folder.resolve(Digest.hex(bytes.array()) + SUFFIX), bytes.array());
        }
    }
}
