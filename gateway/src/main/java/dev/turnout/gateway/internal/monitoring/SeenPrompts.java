package dev.turnout.gateway.internal.monitoring;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.turnout.wire.Conversation;
import dev.turnout.wire.internal.Digest;
import java.util.ArrayList;
import java.util.List;

/** Digests of the prompts that each model was sent, which tell what a perfect cache would have saved. */
final class SeenPrompts {
    private static final int MOST = 100_000;

    private final Cache<String, Boolean> seen =
            Caffeine.newBuilder().maximumSize(MOST).build();

    /** The share of the text that lies in leading messages which this model has had before. It now has had all. */
    double share(String model, Conversation conversation) {
        List<Object> pieces = new ArrayList<>(conversation.tools());
        pieces.addAll(conversation.messages());
        String prefix = model;
        long known = 0;
        long length = 0;
        for (Object piece : pieces) {
            String text = piece.toString();
            prefix = Digest.of(prefix, text);
            length += text.length();
            if (seen.asMap().putIfAbsent(prefix, true) != null) {
                known = length;
            }
        }
        return length == 0 ? 0 : (double) known / length;
    }
}
