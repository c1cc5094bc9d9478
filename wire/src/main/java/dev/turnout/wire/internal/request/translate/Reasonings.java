package dev.turnout.wire.internal.request.translate;

import dev.turnout.wire.internal.request.json.Node;
import java.util.List;
import java.util.stream.Collectors;

/** The readable reasoning in each format's history. */
public final class Reasonings {
    private Reasonings() {}

    /** Of a Chat message, under whichever name its server uses. */
    public static String ofChat(Node message) {
        for (String field : List.of("reasoning_content", "reasoning")) {
            if (message.get(field).hasText()) {
                return message.text(field);
            }
        }
        StringBuilder text = new StringBuilder();
        for (Node detail : message.get("reasoning_details").elements()) {
            text.append(detail.text("text")).append(detail.text("summary"));
        }
        for (Node part : message.get("content").elements()) {
            text.append(part.text("thinking")).append(texts(part.get("thinking"), ""));
        }
        return text.toString();
    }

    /** Of a Responses reasoning item: the reasoning itself if it is shown, else its summary. */
    public static String ofResponses(Node item) {
        String content = texts(item.get("content"), "\n\n");
        return content.isEmpty() ? texts(item.get("summary"), "\n\n") : content;
    }

    /** The {@code text} of each block in an array. */
    public static String texts(Node blocks, String separator) {
        return blocks.elements().stream()
                .map(block -> block.text("text"))
                .filter(text -> !text.isEmpty())
                .collect(Collectors.joining(separator));
    }

    /** Whether Turnout made a Responses id, so that no provider knows it. */
    public static boolean isMinted(String id) {
        return id.contains("_turnout_");
    }
}
