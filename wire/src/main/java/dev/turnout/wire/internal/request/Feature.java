package dev.turnout.wire.internal.request;

import dev.turnout.wire.Conversation;
import dev.turnout.wire.Part;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Something that a request uses, and that a route may not offer. */
public enum Feature {
    TOOLS,
    REASONING,
    VISION;

    /** Those of a conversation that was made in code. */
    public static Set<Feature> of(Conversation conversation) {
        boolean images = conversation.messages().stream()
                .anyMatch(message -> !message.parts(Part.Image.class).isEmpty());
        return Stream.of(TOOLS, VISION)
                .filter(feature ->
                        feature == VISION ? images : !conversation.tools().isEmpty())
                .collect(Collectors.toSet());
    }
}
