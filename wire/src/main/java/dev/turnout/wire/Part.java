package dev.turnout.wire;

import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One piece of a message. */
public sealed interface Part {
    /** Visible text. */
    record Text(String text) implements Part {}

    /** An image, by web address or as a {@code data:} URL. */
    record Image(String url, @Nullable String detail) implements Part {}

    /** A file such as a PDF, by web address or as a {@code data:} URL. */
    record Document(String url, @Nullable String filename) implements Part {}

    /** A model's reasoning. The text may be empty when the provider shows only its signature. */
    record Reasoning(String text, @Nullable Signature signature) implements Part {}

    /** A model's request to run a tool, with its arguments as JSON text. */
    record ToolCall(
            String id,
            String name,
            String arguments,
            @Nullable String namespace,
            @Nullable Signature signature) implements Part {
        public ToolCall(String id, String name, String arguments) {
            this(id, name, arguments, null, null);
        }
    }

    /** What a tool returned. */
    record ToolResult(String callId, List<Part> content, boolean error) implements Part {
        public ToolResult {
            content = List.copyOf(content);
        }

        public ToolResult(String callId, String text) {
            this(callId, List.of(new Text(text)), false);
        }

        /** The text parts, one per line. */
        public String text() {
            return textOf(content);
        }
    }

    /** A block or item that only one format has, such as a provider-run search, as that format's JSON. */
    record Native(Format format, String type, String json) implements Part {}

    /** The signed or encrypted state that a provider wants back unchanged, as its format's JSON. */
    record Signature(Format format, String json) {}

    /** The text among the parts, one per line. */
    static String textOf(List<Part> parts) {
        if (parts.size() == 1 && parts.getFirst() instanceof Text only) {
            return only.text();
        }
        return parts.stream()
                .filter(Text.class::isInstance)
                .map(part -> ((Text) part).text())
                .collect(Collectors.joining("\n"));
    }
}
