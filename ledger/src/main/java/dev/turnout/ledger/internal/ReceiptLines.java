package dev.turnout.ledger.internal;

import dev.turnout.routing.Receipt;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Reads receipts from JSON Lines, or from a log in which they stand among other lines. */
final class ReceiptLines {
    private static final int BATCH = 200;

    private ReceiptLines() {}

    /** Hands them over in batches with distinct ids, and returns how many there were. */
    static long read(Path file, Consumer<List<Receipt>> store) throws IOException {
        Map<String, Receipt> batch = new LinkedHashMap<>();
        long count = 0;
        long number = 0;
        try (BufferedReader lines = Files.newBufferedReader(file)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                number++;
                if (line.contains("{") && line.contains("\"known_cost_usd\"")) {
                    Receipt receipt = parse(line.substring(line.indexOf('{')), file + ", line " + number);
                    batch.put(receipt.id(), receipt);
                    count++;
                }
                if (batch.size() == BATCH) {
                    store.accept(List.copyOf(batch.values()));
                    batch.clear();
                }
            }
        } catch (CharacterCodingException e) {
            throw new IOException(file + " is not UTF-8; save it as that", e);
        }
        if (!batch.isEmpty()) {
            store.accept(List.copyOf(batch.values()));
        }
        return count;
    }

    private static Receipt parse(String json, String place) throws IOException {
        try {
            return Receipt.fromJson(json);
        } catch (RuntimeException e) {
            throw new IOException(place + " is not a whole receipt; remove that line", e);
        }
    }
}
