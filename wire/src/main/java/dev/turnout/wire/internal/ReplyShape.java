package dev.turnout.wire.internal;

import dev.turnout.wire.Format;
import java.util.Map;

/**
 * How a client wants its reply.
 *
 * @param includeUsage whether a Chat stream asked for its usage chunk
 * @param tools the client's tools by the name that the provider was given; any other name passes unchanged
 */
public record ReplyShape(Format format, boolean stream, boolean includeUsage, Map<String, ClientTool> tools) {}
