package dev.turnout.springai;

import dev.turnout.delegation.Delegation;
import dev.turnout.wire.Tool;
import org.springframework.ai.tool.ToolCallback;
import org.springframework.ai.tool.definition.ToolDefinition;

/** Offers {@code delegate_task} to a chat client. It needs {@code turnout-delegation} on the class path. */
public final class DelegateTaskTool implements ToolCallback {
    private final Delegation delegation;

    /** The delegation stays yours to close. */
    public DelegateTaskTool(Delegation delegation) {
        this.delegation = delegation;
    }

    @Override
    public ToolDefinition getToolDefinition() {
        Tool tool = delegation.tool();
        return ToolDefinition.builder()
                .name(tool.name())
                .description(Replies.orEmpty(tool.description()))
                .inputSchema(tool.schema())
                .build();
    }

    @Override
    public String call(String arguments) {
        return delegation.call(arguments).json();
    }
}
