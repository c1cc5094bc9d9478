package dev.turnout.wire.internal.request.codec;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Whether a model may, must or must not call tools.
 *
 * @param name the tool that it must call, as the provider knows it
 * @param serial whether it must call one at a time
 * @param allowed the only tools to offer; null for all
 */
public record ToolChoice(
        Mode mode,
        @Nullable String name,
        boolean serial,
        @Nullable Set<String> allowed) {
    public enum Mode {
        UNSTATED,
        AUTO,
        NONE,
        REQUIRED
    }

    public boolean allows(String tool) {
        return allowed == null || allowed.contains(tool);
    }

    /** Adds this to a translated body whose tools are already written. */
    public void carry(RequestBody body, ToolNames names) {
        boolean hasTools = body.root().has("tools");
        if (name != null ? !names.declares(name) : mode == Mode.REQUIRED && !hasTools) {
            throw body.target.cannotTake(
                    "a tool_choice that forces a tool which the client does not define",
                    "Name one of the request's own functions, or route it to a target of the client's format");
        }
        if (allowed != null) {
            body.target.changes().add("offered only the allowed_tools");
        }
        // Providers refuse a choice among no tools.
        if (hasTools) {
            body.setToolChoice(this);
        }
    }
}
