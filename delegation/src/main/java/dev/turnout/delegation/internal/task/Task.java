package dev.turnout.delegation.internal.task;

import dev.turnout.delegation.internal.tools.Toolsets;
import dev.turnout.wire.Part;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One child's work.
 *
 * @param maxIterations its own limit on turns, which counts where it is below that of the settings
 * @param leaf whether it may not delegate, whatever its depth
 * @param check null for a task that works in place
 * @param fields the task as it was given, for the backend
 */
public record Task(
        int index,
        String goal,
        @Nullable String context,
        @Nullable OutputSchema schema,
        List<Part.Image> images,
        @Nullable String group,
        Toolsets toolsets,
        int maxIterations,
        boolean leaf,
        @Nullable CheckSpec check,
        JsonNode fields) {}
