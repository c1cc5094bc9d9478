package dev.turnout.routing.internal.session;

import java.util.List;
import java.util.stream.IntStream;

/**
 * A history up to its last reply, as short digests of its inputs and replies in turn. Instructions are left out, since
 * clients put the time into them. This recognises a conversation whose client has dropped or rewritten its start.
 *
 * @param steps the digests of the latest inputs and replies, the last reply first
 * @param length how many there are in all
 * @param opening the digest of the first
 * @param instructions the digest of the instructions without their digits
 * @param summarised whether it opens with a client's summary
 * @param lastReply how well the last reply alone tells conversations apart
 */
record HistoryOutline(
        List<String> steps,
        int length,
        String opening,
        String instructions,
        boolean summarised,
        Distinctness lastReply) {
    static final int MOST_STEPS = 16;

    /** An input, a reply and another input that agree are no accident. */
    private static final int ENOUGH_STEPS = 3;

    enum Distinctness {
        /** A few words, such as "Done." */
        COMMON,
        /** A long text, or a call whose id may be a counter. */
        RARE,
        /** A call with an id that no other call has. */
        UNIQUE
    }

    /** What the histories that may be the same have in common. */
    String key() {
        return String.join("", steps.subList(0, Math.min(steps.size(), lastReply == Distinctness.COMMON ? 2 : 1)));
    }

    /** How sure it is that a request with this outline continues an earlier one with the same key. At 0 it does not. */
    int likeness(HistoryOutline earlier) {
        int shared = Math.min(steps.size(), earlier.steps.size());
        int same = (int) IntStream.range(0, shared)
                .takeWhile(i -> steps.get(i).equals(earlier.steps.get(i)))
                .count();
        boolean sameStart = length == earlier.length && opening.equals(earlier.opening);
        // A client may blank old results, but it leaves the replies as they were.
        boolean rewritten = sameStart
                && lastReply != Distinctness.COMMON
                && IntStream.range(0, shared)
                        .allMatch(i -> i % 2 == 1 || steps.get(i).equals(earlier.steps.get(i)));
        // The first step may be a summary, the task that a sliding window keeps, or half of a batch of results.
        boolean shortened = (length < earlier.length || summarised)
                && same >= Math.min(shared, length - 1)
                && (same >= Math.min(ENOUGH_STEPS, length) || lastReply != Distinctness.COMMON);
        boolean continues = (sameStart && same == shared) || rewritten || shortened || lastReply == Distinctness.UNIQUE;
        return continues ? 4 * same + (sameStart ? 2 : 0) + (instructions.equals(earlier.instructions) ? 1 : 0) : 0;
    }
}
