package dev.turnout.wire.internal.request.codec;

import dev.turnout.wire.internal.ClientTool;
import dev.turnout.wire.internal.json.Node;
import org.jspecify.annotations.Nullable;

/**
 * A tool that a client's body declares, found without decoding its schema.
 *
 * @param node the object that holds its name, description and schema
 * @param tool null for a tool that the provider defines
 * @param preface its namespace's description, on the namespace's first tool
 */
public record ToolDeclaration(Node node, @Nullable ClientTool tool, String preface) {}
