package dev.turnout.wire.internal;

import dev.turnout.wire.Format;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * How a client wants its reply.
 *
 * @param format null for a caller in this process, which reads only the finished reply and its text
 * @param includeUsage whether a Chat stream asked for its usage chunk
 * @param promptTokens an estimate, for a format that names the count before the provider has
 * @param tools the client's tools by the name that the provider was given; any other name passes unchanged
 */
public record ReplyShape(
        @Nullable Format format,
        boolean stream,
        boolean includeUsage,
        Map<String, ClientTool> tools,
        LongSupplier promptTokens) {
    public ReplyShape(@Nullable Format format, boolean stream, boolean includeUsage, Map<String, ClientTool> tools) {
        this(format, stream, includeUsage, tools, () -> 0);
    }
}
