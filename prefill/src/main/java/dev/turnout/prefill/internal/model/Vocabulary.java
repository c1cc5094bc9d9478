package dev.turnout.prefill.internal.model;

import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** TF-IDF over words and pairs of words. Terms are kept as hashes, so that a checkpoint does not spell them out. */
final class Vocabulary {
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_]{2,}");
    private static final int MAX_TERMS = 100_000;

    /** A float holds 24 bits exactly, so the hashes fit in a tensor. */
    private static final int HASH_BITS = 24;

    private final float[] hashes;
    private final float[] rarity;

    private Vocabulary(float[] hashes, float[] rarity) {
        this.hashes = hashes;
        this.rarity = rarity;
    }

    /** The commonest terms of those that occur in two prompts or more. */
    static Vocabulary fit(List<String> prompts) {
        Map<Integer, Integer> counts = new HashMap<>();
        // Never empty, whatever the prompts.
        counts.put(0, 2);
        prompts.forEach(prompt -> terms(prompt).distinct().forEach(term -> counts.merge(term, 1, Integer::sum)));
        List<Map.Entry<Integer, Integer>> kept = counts.entrySet().stream()
                .filter(term -> term.getValue() > 1)
                .sorted(Map.Entry.<Integer, Integer>comparingByValue(Comparator.reverseOrder())
                        .thenComparing(Map.Entry.comparingByKey()))
                .limit(MAX_TERMS)
                .sorted(Map.Entry.comparingByKey())
                .toList();
        Vocabulary vocabulary = new Vocabulary(new float[kept.size()], new float[kept.size()]);
        for (int i = 0; i < kept.size(); i++) {
            vocabulary.hashes[i] = kept.get(i).getKey();
            vocabulary.rarity[i] = (float)
                    (1 + Math.log((1.0 + prompts.size()) / (1 + kept.get(i).getValue())));
        }
        return vocabulary;
    }

    int size() {
        return hashes.length;
    }

    /** Of length 1, with repeats of a term counting logarithmically. */
    Logistic.Row row(String prompt) {
        int[] found = terms(prompt)
                .map(term -> Arrays.binarySearch(hashes, (float) term))
                .filter(column -> column >= 0)
                .sorted()
                .toArray();
        int[] columns = Arrays.stream(found).distinct().toArray();
        float[] values = new float[columns.length];
        double squares = 0;
        for (int i = 0, next = 0; i < columns.length; i++) {
            int start = next;
            while (next < found.length && found[next] == columns[i]) {
                next++;
            }
            values[i] = (float) (1 + Math.log(next - start)) * rarity[columns[i]];
            squares += values[i] * values[i];
        }
        for (int i = 0; i < values.length; i++) {
            values[i] /= (float) Math.sqrt(squares);
        }
        return new Logistic.Row(columns, values);
    }

    private static IntStream terms(String prompt) {
        IntStream.Builder terms = IntStream.builder();
        Matcher words = WORD.matcher(prompt.toLowerCase(Locale.ROOT));
        for (String previous = ""; words.find(); previous = words.group()) {
            terms.add(hash(words.group())).add(hash(previous + " " + words.group()));
        }
        return terms.build();
    }

    private static int hash(String term) {
        return (term.hashCode() * 0x9E3779B1) >>> (Integer.SIZE - HASH_BITS);
    }

    void write(Tensors tensors) {
        tensors.put("lexical.hashes", hashes);
        tensors.put("lexical.idf", rarity);
    }

    static Vocabulary read(Tensors tensors) {
        float[] hashes = tensors.row("lexical.hashes", Tensors.ANY);
        return new Vocabulary(hashes, tensors.row("lexical.idf", hashes.length));
    }
}
