package dev.turnout.delegation.internal.task;

import dev.turnout.wire.Part;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One child's work.
 *
 * @param fields the task as it was given, for the backend
 */
public record Task(
        int index,
        String goal,
        @Nullable String context,
        @Nullable OutputSchema schema,
        List<Part.Image> images,
        @Nullable String group,
        JsonNode fields) {}
