package dev.turnout.langchain4j;

import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.agent.tool.ToolSpecification;
import dev.langchain4j.invocation.InvocationContext;
import dev.langchain4j.service.tool.ToolExecutionResult;
import dev.langchain4j.service.tool.ToolExecutor;
import dev.langchain4j.service.tool.ToolProvider;
import dev.langchain4j.service.tool.ToolProviderRequest;
import dev.langchain4j.service.tool.ToolProviderResult;
import dev.turnout.delegation.Delegation;
import dev.turnout.wire.Tool;
import dev.turnout.wire.internal.Json;
import java.util.concurrent.CompletableFuture;

/** Offers {@code delegate_task} to an AI service. It needs {@code turnout-delegation} on the class path. */
public final class DelegateTaskTool implements ToolProvider {
    private final Delegation delegation;

    /** The delegation stays yours to close. */
    public DelegateTaskTool(Delegation delegation) {
        this.delegation = delegation;
    }

    @Override
    public ToolProviderResult provideTools(ToolProviderRequest request) {
        Tool tool = delegation.tool();
        String specification = Json.object()
                .put("name", tool.name())
                .put("description", tool.description())
                .set("parameters", Json.MAPPER.readTree(tool.schema()))
                .toString();
        return ToolProviderResult.builder()
                .add(ToolSpecification.fromJson(specification), new Executor(delegation))
                .build();
    }

    private record Executor(Delegation delegation) implements ToolExecutor {
        @Override
        public String execute(ToolExecutionRequest request, Object memoryId) {
            return delegation.call(Replies.orEmpty(request.arguments())).json();
        }

        @Override
        public ToolExecutionResult executeWithContext(ToolExecutionRequest request, InvocationContext context) {
            Delegation.Result result = delegation.call(Replies.orEmpty(request.arguments()));
            return ToolExecutionResult.builder()
                    .resultText(result.json())
                    .isError(result.error())
                    .build();
        }

        @Override
        public CompletableFuture<ToolExecutionResult> executeAsync(
                ToolExecutionRequest request, InvocationContext context) {
            CompletableFuture<ToolExecutionResult> result = new CompletableFuture<>();
            Thread worker = Thread.ofVirtual()
                    .uncaughtExceptionHandler((thread, e) -> result.completeExceptionally(e))
                    .start(() -> result.complete(executeWithContext(request, context)));
            var unused = result.whenComplete((done, failure) -> {
                if (result.isCancelled()) {
                    worker.interrupt();
                }
            });
            return result;
        }
    }
}
