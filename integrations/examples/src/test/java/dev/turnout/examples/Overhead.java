package dev.turnout.examples;

import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.ToolExecutionResultMessage;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.turnout.engine.Turnout;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.Strategy;
import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import dev.turnout.wire.Conversation;
import dev.turnout.wire.Format;
import dev.turnout.wire.Part;
import dev.turnout.wire.Request;
import dev.turnout.wire.Role;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.ToolResponseMessage;
import org.springframework.ai.chat.messages.UserMessage;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.model.Generation;
import org.springframework.ai.chat.prompt.Prompt;

/** Times a whole routed call on a 50 KB conversation, over models that answer at once. */
public final class Overhead {
    private static final int RESULTS = 25;
    private static final String LINE = "[INFO] Compiling a module, 0 errors; exception handlers passed\n";
    private static final String OUTPUT = LINE.repeat(50 * 1024 / RESULTS / LINE.length() + 1);
    private static final String TASK = "Make the build pass.";
    private static final AtomicLong REPLIES = new AtomicLong();
    private static final Strategy STAGE =
            Strategy.of("auto").with("capable_target", "strong").with("efficient_target", "weak");
    private static final BlockingQueue<Receipt> RECEIPTS = new LinkedBlockingQueue<>();

    private Overhead() {}

    public static void main(String[] args) throws Exception {
        System.out.println("| Integration | Route | ms, p50 | p99 | CPU ms |\n|---|---|--:|--:|--:|");
        Strategy escalation = Strategy.escalation("weak", "strong", "judge");
        time("LangChain4j | stage", 3_000, langChain4j(STAGE));
        time("Spring AI | stage", 3_000, springAi(STAGE));
        time("LangChain4j | escalation", 3_000, langChain4j(escalation));
        time("Spring AI | escalation", 3_000, springAi(escalation));
        plainJava("stage", STAGE);
    }

    /** As many calls again warm up. A background judge ends before the next call begins, and counts as CPU time. */
    private static void time(String row, int samples, Callable<?> call) throws Exception {
        long[] nanos = new long[samples];
        long cpu = 0;
        for (int i = -samples; i < samples; i++) {
            cpu = i == 0 ? cpuNanos() : cpu;
            long start = System.nanoTime();
            call.call();
            nanos[Math.max(i, 0)] = System.nanoTime() - start;
            Receipt receipt = RECEIPTS.take();
            if (receipt.calls().stream().anyMatch(attempt -> attempt.error() != null)) {
                throw new IllegalStateException(receipt.toJson());
            }
        }
        double used = (cpuNanos() - cpu) / 1e6 / samples;
        Arrays.sort(nanos);
        double median = nanos[samples / 2] / 1e6;
        double tail = nanos[samples * 99 / 100] / 1e6;
        System.out.printf(Locale.ROOT, "| %s | %.2f | %.2f | %.2f |%n", row, median, tail, used);
    }

    /** Of every thread but the compiler's and the collector's. */
    private static long cpuNanos() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        return Arrays.stream(threads.getAllThreadIds())
                .map(threads::getThreadCpuTime)
                .filter(used -> used > 0)
                .sum();
    }

    /** Each reply differs, or the run would be thousands of conversations that are the same to the last word. */
    private static String verdict() {
        return "{\"escalate\": false, \"reason\": \"step " + REPLIES.incrementAndGet() + "\"}";
    }

    private static String arguments(int step) {
        return "{\"command\": \"make " + step + "\"}";
    }

    private static Callable<?> langChain4j(Strategy strategy) {
        List<ChatMessage> messages = new ArrayList<>(List.of(dev.langchain4j.data.message.UserMessage.from(TASK)));
        for (int i = 0; i < RESULTS; i++) {
            ToolExecutionRequest call = ToolExecutionRequest.builder()
                    .id("call_" + i)
                    .name("bash")
                    .arguments(arguments(i))
                    .build();
            messages.addAll(List.of(AiMessage.from(call), ToolExecutionResultMessage.from(call, OUTPUT)));
        }
        var instant = new dev.langchain4j.model.chat.ChatModel() {
            @Override
            public dev.langchain4j.model.chat.response.ChatResponse doChat(ChatRequest request) {
                return dev.langchain4j.model.chat.response.ChatResponse.builder()
                        .aiMessage(AiMessage.from(verdict()))
                        .build();
            }
        };
        var builder = dev.turnout.langchain4j.TurnoutChatModel.builder();
        Stream.of("weak", "strong", "judge").forEach(name -> builder.target(name, instant));
        var model = builder.strategy(strategy).onReceipt(RECEIPTS::add).build();
        return () -> model.chat(messages);
    }

    private static Callable<?> springAi(Strategy strategy) {
        List<Message> messages = new ArrayList<>(List.of(new UserMessage(TASK)));
        for (int i = 0; i < RESULTS; i++) {
            var call = new AssistantMessage.ToolCall("call_" + i, "function", "bash", arguments(i));
            var result = new ToolResponseMessage.ToolResponse(call.id(), call.name(), OUTPUT);
            messages.add(AssistantMessage.builder().toolCalls(List.of(call)).build());
            messages.add(
                    ToolResponseMessage.builder().responses(List.of(result)).build());
        }
        ChatModel instant = prompt -> new ChatResponse(List.of(new Generation(new AssistantMessage(verdict()))));
        var builder = dev.turnout.springai.TurnoutChatModel.builder();
        Stream.of("weak", "strong", "judge").forEach(name -> builder.target(name, instant));
        ChatModel model = builder.strategy(strategy).onReceipt(RECEIPTS::add).build();
        return () -> model.call(new Prompt(messages));
    }

    /** This one is its own HTTP client, so its time includes the round trip, the fake provider and the ledger. */
    private static void plainJava(String route, Strategy strategy) throws Exception {
        List<dev.turnout.wire.Message> messages =
                new ArrayList<>(List.of(dev.turnout.wire.Message.of(Role.USER, TASK)));
        for (int i = 0; i < RESULTS; i++) {
            messages.add(new dev.turnout.wire.Message(
                    Role.ASSISTANT, List.of(new Part.ToolCall("call_" + i, "bash", arguments(i)))));
            messages.add(new dev.turnout.wire.Message(Role.USER, List.of(new Part.ToolResult("call_" + i, OUTPUT))));
        }
        Path home = Files.createTempDirectory("turnout-bench");
        try (FakeProvider provider = FakeProvider.builder().recording(0).start()) {
            provider.otherwise(request -> FakeReply.text(verdict()));
            Turnout.Builder builder = Turnout.builder()
                    .environment(Map.of("TURNOUT_HOME", home.toString()))
                    .client("fake", Format.OPENAI_CHAT, provider.baseUrl(), null);
            Stream.of("weak", "strong", "judge").forEach(name -> builder.target(name, "fake", name));
            try (Turnout turnout =
                    builder.route("auto", strategy).onReceipt(RECEIPTS::add).open()) {
                Request request = Request.of(new Conversation(messages, List.of()));
                time(
                        "`Turnout`, with the HTTP call | " + route,
                        300,
                        () -> turnout.route("auto").call(request));
            }
        } finally {
            org.springframework.util.FileSystemUtils.deleteRecursively(home);
        }
    }
}
