package dev.turnout.ledger.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.routing.Receipt;
import dev.turnout.routing.internal.store.StoreException;
import dev.turnout.wire.internal.Digest;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Receipts that the store would not take before the process ended. They wait in files of JSON Lines for its next start. */
final class UnstoredReceipts {
    static final Path TEMPORARY = Path.of(System.getProperty("java.io.tmpdir"));

    private static final System.Logger LOG = System.getLogger(UnstoredReceipts.class.getName());
    private static final String SUFFIX = ".jsonl";

    private final Path home;
    private final String prefix;

    UnstoredReceipts(Path home, String store) {
        // Several stores may share a home. A password is no part of which store it is.
        String place = store.contains("://")
                ? store.replaceFirst("://.*@", "://").replaceAll("password=[^&]*", "")
                : Path.of(store.strip()).toAbsolutePath().normalize().toString();
        this.home = home;
        this.prefix = "unstored-receipts-" + Digest.of(place).substring(0, 8) + "-";
    }

    /** Writes them to the home, else to the temporary folder, else to standard error, and returns what to tell the user. */
    String save(List<Receipt> receipts) {
        Deque<Receipt> left = new ArrayDeque<>(receipts);
        List<String> places = new ArrayList<>();
        for (Path folder : List.of(home, TEMPORARY)) {
            int before = left.size();
            boolean progress = true;
            // Under a limit on the size of a file, another file has room again.
            while (progress && !left.isEmpty()) {
                progress = writeSome(left, folder);
            }
            if (left.size() < before) {
                places.add((before - left.size()) + " are in " + folder.resolve(prefix + "*" + SUFFIX));
            }
        }
        if (!left.isEmpty()) {
            places.add(left.size() + " are on standard error");
            left.forEach(receipt -> System.err.println(receipt.toJson()));
        }
        return "The store did not take " + receipts.size() + " receipts: " + String.join(", and ", places)
                + ". Those in the home are loaded when the store is next opened; load any others with `turnout receipts --import FILE`.";
    }

    /** Stores what earlier processes left in the home. A file goes only once the store has it. */
    void loadInto(Consumer<List<Receipt>> store) {
        if (home.equals(TEMPORARY) || !Files.isDirectory(home)) {
            // Anyone can put a file in the temporary folder.
            return;
        }
        try (DirectoryStream<Path> files = Files.newDirectoryStream(home, prefix + "*" + SUFFIX)) {
            for (Path file : files) {
                ReceiptLines.read(file, store);
                Files.deleteIfExists(file);
            }
        } catch (IOException | StoreException e) {
            LOG.log(System.Logger.Level.WARNING, "Receipts still wait in " + home + ": " + e.getMessage());
        }
    }

    /** Fills one file with whole lines, and says whether it took any. It gets its name only when it is finished. */
    private boolean writeSome(Deque<Receipt> left, Path folder) {
        try {
            Path draft = Files.createTempFile(Files.createDirectories(folder), prefix, ".draft");
            try {
                int written = writeLines(left, draft);
                if (written > 0) {
                    Files.move(draft, Path.of(draft.toString().replaceFirst("\\.draft$", SUFFIX)));
                    IntStream.range(0, written).forEach(unused -> left.removeFirst());
                }
                return written > 0;
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException unwritable) {
            return false;
        }
    }

    /** Not through a channel, which an interrupt would close. */
    private static int writeLines(Collection<Receipt> receipts, Path path) throws IOException {
        int written = 0;
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            long whole = 0;
            try {
                for (Receipt receipt : receipts) {
                    file.write((receipt.toJson() + "\n").getBytes(UTF_8));
                    whole = file.getFilePointer();
                    written++;
                }
            } catch (IOException full) {
                file.setLength(whole);
            }
            file.getFD().sync();
        }
        return written;
    }
}
