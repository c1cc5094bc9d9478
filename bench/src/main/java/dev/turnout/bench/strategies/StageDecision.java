package dev.turnout.bench.strategies;

import dev.turnout.lab.internal.replay.OfflineHost;
import dev.turnout.routing.CallException;
import dev.turnout.wire.Format;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Request;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.request.ClientRequest;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Times a stage router's decision on conversations of 200 KB. It never waits, so CPU time measures it. */
public final class StageDecision {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    private static final int BYTES = 200 * 1024;
    private static final int WARM_UP = 3_000;
    private static final int SAMPLES = 3_000;

    private StageDecision() {}

    public static void main(String[] arguments) throws CallException {
        OfflineHost route = OfflineHost.of(Map.of(
                "id", "auto",
                "type", "auto",
                "capable_target", "strong",
                "efficient_target", "weak",
                "capable_hold_turns", 0));
        System.out.println("| Tool results | Decision, p50 / p99 | With parsing the request |\n|---|--:|--:|");
        for (int results : new int[] {100, 3}) {
            byte[] body = body(results);
            Request decoded = parse(body);
            System.out.printf(
                    Locale.ROOT,
                    "| %d of %d KB | %s | %s |%n",
                    results,
                    body.length / results / 1024,
                    time(route, () -> decoded),
                    time(route, () -> parse(body)));
        }
    }

    private static Request parse(byte[] body) {
        return Request.from(ClientRequest.parse(Format.OPENAI_CHAT, body));
    }

    private static String time(OfflineHost route, Supplier<Request> request) throws CallException {
        long[] nanos = new long[SAMPLES];
        for (int i = -WARM_UP; i < SAMPLES; i++) {
            long start = THREADS.getCurrentThreadCpuTime();
            String target = route.decide("s", request.get(), (model, sent, purpose) -> Reply.of(""))
                    .selectedModel();
            nanos[Math.max(i, 0)] = THREADS.getCurrentThreadCpuTime() - start;
            if (!target.equals("strong")) {
                throw new IllegalStateException("the repeated failure went unseen");
            }
        }
        Arrays.sort(nanos);
        return String.format(Locale.ROOT, "%.2f / %.2f ms", nanos[SAMPLES / 2] / 1e6, nanos[SAMPLES * 99 / 100] / 1e6);
    }

    /** Builds that each end in the same failure, so that every result in the window is read to its end. */
    private static byte[] body(int results) {
        ObjectNode body = Json.object().put("model", "auto");
        ArrayNode messages = body.putArray("messages");
        messages.addObject().put("role", "user").put("content", "Make the build pass.");
        for (int i = 0; i < results; i++) {
            StringBuilder output = new StringBuilder();
            while (output.length() < BYTES / results) {
                output.append("[INFO] Compiling module service-" + output.length())
                        .append(", 0 errors; exception handlers passed\n");
            }
            messages.addObject()
                    .put("role", "assistant")
                    .putArray("tool_calls")
                    .addObject()
                    .put("id", "call_" + i)
                    .put("type", "function")
                    .putObject("function")
                    .put("name", "bash")
                    .put("arguments", "{\"command\": \"cd service && mvn -q verify 2>&1 | tail -n 999\"}");
            messages.addObject()
                    .put("role", "tool")
                    .put("tool_call_id", "call_" + i)
                    .put("content", output + "[INFO] BUILD FAILURE");
        }
        return Json.MAPPER.writeValueAsBytes(body);
    }
}
