package dev.turnout.delegation.internal.task;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a task's work is checked before it lands.
 *
 * @param command null if only a test that is written first checks it
 * @param protect globs of what may not change; empty for the default
 * @param apply whether passing work is applied, or only kept as a patch
 */
public record CheckSpec(@Nullable String command, boolean testFirst, List<String> protect, boolean apply) {}
