package dev.turnout.springai;

import dev.turnout.routing.internal.integration.ChatModelCall;
import dev.turnout.routing.internal.integration.ChatModelErrors;
import dev.turnout.routing.internal.integration.MessageAuthor;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Role;
import dev.turnout.wire.StopReason;
import dev.turnout.wire.Usage;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.model.Generation;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Reads one call's response, or the chunks of its stream, and reports them into its run. */
final class Replies {
    /** Each provider's SDK has exceptions of its own, and none need be present. These methods give their status. */
    private static final List<String> STATUS_METHODS = List.of("statusCode", "getStatusCode", "code");

    /** Spring AI's own HTTP errors have their status only here. */
    private static final Pattern STATUS_IN_MESSAGE = Pattern.compile("^(?:HTTP )?([45]\\d\\d) - ");

    private final ChatModelCall<ChatResponse, ChatResponse> run;
    private final Model model;
    private final StringBuilder text = new StringBuilder();
    private final List<AssistantMessage.ToolCall> calls = new ArrayList<>();
    private ChatResponse last = new ChatResponse(List.of());
    private String finish = "";
    private @Nullable Usage usage;

    Replies(ChatModelCall<ChatResponse, ChatResponse> run, Model model) {
        this.run = run;
        this.model = model;
    }

    static Message message(@Nullable String text, List<AssistantMessage.ToolCall> calls) {
        List<Part> parts = new ArrayList<>();
        if (text != null && !text.isEmpty()) {
            parts.add(new Part.Text(text));
        }
        calls.forEach(call ->
                parts.add(new Part.ToolCall(orEmpty(call.id()), orEmpty(call.name()), orEmpty(call.arguments()))));
        return new Message(Role.ASSISTANT, parts);
    }

    static String orEmpty(@Nullable String text) {
        return Objects.requireNonNullElse(text, "");
    }

    static boolean isOutput(ChatResponse chunk) {
        Generation generation = chunk.getResult();
        return generation != null
                && (chunk.hasToolCalls()
                        || !orEmpty(generation.getOutput().getText()).isEmpty()
                        || generation.getOutput().getMetadata().containsKey("thinkingText")
                        || !"".equals(generation.getOutput().getMetadata().getOrDefault("reasoningContent", "")));
    }

    void whole(ChatResponse response) {
        take(response);
        end();
    }

    void chunk(ChatResponse chunk) {
        take(chunk);
        run.emit(chunk, isOutput(chunk));
    }

    void end() {
        StopReason stop = switch (finish.toLowerCase(Locale.ROOT)) {
            case "length", "max_tokens" -> StopReason.LENGTH;
            case "content_filter", "refusal", "safety" -> StopReason.REFUSAL;
            default -> calls.isEmpty() ? StopReason.END_TURN : StopReason.TOOL_CALLS;
        };
        run.complete(last, new Reply(message(text.toString(), calls), stop, usage));
    }

    void fail(Throwable thrown) {
        for (Throwable cause : ChatModelErrors.chain(thrown).toList()) {
            Optional<Integer> status = status(cause);
            if (status.isPresent()) {
                run.refuse(status.get(), String.valueOf(cause.getMessage()), thrown);
                return;
            }
        }
        run.fail(thrown);
    }

    private void take(ChatResponse response) {
        last = response;
        Generation first = response.getResult();
        if (first != null) {
            text.append(orEmpty(first.getOutput().getText()));
            String reason = orEmpty(first.getMetadata().getFinishReason());
            finish = reason.isEmpty() ? finish : reason;
        }
        for (Generation generation : response.getResults()) {
            calls.addAll(generation.getOutput().getToolCalls());
            // A copy would lose the provider's own class of message.
            generation.getOutput().getMetadata().put(MessageAuthor.ATTRIBUTE, MessageAuthor.of(run.target()));
        }
        var counted = response.getMetadata().getUsage();
        long read = orZero(counted.getCacheReadInputTokens());
        long written = orZero(counted.getCacheWriteInputTokens());
        long prompt = orZero(counted.getPromptTokens());
        long output = orZero(counted.getCompletionTokens());
        // A provider that reports nothing shows as zeros.
        if (prompt + read + written + output > 0) {
            long input = model.countsCacheApart() ? prompt : Math.max(0, prompt - read - written);
            usage = new Usage(input, read, written, 0, output, 0);
        }
    }

    private static long orZero(@Nullable Number count) {
        return count == null ? 0 : count.longValue();
    }

    private static Optional<Integer> status(Throwable thrown) {
        Stream<Integer> told = STATUS_METHODS.stream().flatMap(name -> number(thrown, name).stream());
        Stream<Integer> written = STATUS_IN_MESSAGE
                .matcher(orEmpty(thrown.getMessage()))
                .results()
                .map(found -> Integer.valueOf(found.group(1)));
        return Stream.concat(told, written)
                .filter(status -> status >= 400 && status < 600)
                .findFirst();
    }

    private static Optional<Integer> number(Object holder, String name) {
        Method method = ClassUtils.getMethodIfAvailable(holder.getClass(), name, new Class<?>[0]);
        if (method == null || !method.trySetAccessible()) {
            return Optional.empty();
        }
        return switch (ReflectionUtils.invokeMethod(method, holder)) {
            case Integer status -> Optional.of(status);
            case null -> Optional.empty();
            // Spring's HttpStatusCode.
            case Object wrapped -> name.equals("value") ? Optional.empty() : number(wrapped, "value");
        };
    }
}
