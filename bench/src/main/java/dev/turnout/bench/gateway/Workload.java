package dev.turnout.bench.gateway;

import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import dev.turnout.wire.internal.Json;
import io.vertx.core.buffer.Buffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A coding agent's traffic in Chat format: requests full of source code, and the provider that answers them. */
final class Workload {
    /** The end of every answer. */
    static final String LAST_WORD = "finished";

    /** The bytes of a tool's result. With short ones, 200 KB are about 190 calls, as in a real agent's history. */
    static final int SHORT_RESULT = 750;

    static final int LONG_RESULT = 3000;

    private static final int EVENTS = 100;
    private static final List<String> WORDS =
            List.of("order", "total", "items", "price", "customer", "index", "result", "config", "path", "value");

    private Workload() {}

    /** Answers with a hundred words, an event each, all at once. */
    static FakeProvider provider() {
        String[] words = new String[EVENTS];
        Arrays.setAll(words, i -> i == EVENTS - 1 ? LAST_WORD : WORDS.get(i % WORDS.size()) + " ");
        FakeReply reply = FakeReply.deltas(words).usage(1200, EVENTS);
        return FakeProvider.builder().recording(0).start().otherwise(request -> reply);
    }

    /** A request of about this many bytes: instructions, tools, and a history of files read and commands run. */
    static Buffer request(String model, int bytes, boolean stream) {
        return request(model, bytes, LONG_RESULT, stream);
    }

    static Buffer request(String model, int bytes, int resultBytes, boolean stream) {
        Random random = new Random(1);
        ObjectNode body =
                Json.object().put("model", model).put("stream", stream).put("max_tokens", 4096);
        ArrayNode messages = body.putArray("messages");
        messages.addObject()
                .put("role", "system")
                .put("content", "You are a careful coding agent.\n" + source(random, Math.min(8000, bytes / 20)));
        messages.addObject().put("role", "user").put("content", "Find out why the total is wrong.");
        ArrayNode tools = body.putArray("tools");
        for (int i = 0; i < (bytes < 10_000 ? 1 : 16); i++) {
            ObjectNode function = tools.addObject().put("type", "function").putObject("function");
            function.put("name", i == 0 ? "read" : i == 1 ? "bash" : "tool_" + i)
                    .put("description", source(random, Math.min(600, bytes / 20)));
            ObjectNode schema = function.putObject("parameters").put("type", "object");
            schema.putObject("properties")
                    .putObject(i == 1 ? "command" : "path")
                    .put("type", "string");
        }
        int size = body.toString().length();
        for (int step = 0; size < bytes; step++) {
            size += addStep(messages, step, source(random, Math.min(resultBytes, Math.max(40, bytes - size - 250))));
        }
        return Buffer.buffer(Json.MAPPER.writeValueAsBytes(body));
    }

    private static int addStep(ArrayNode messages, int step, String output) {
        String id = "call_%024d".formatted(step);
        boolean command = step % 3 == 2;
        ObjectNode call = messages.addObject().put("role", "assistant").put("content", "Let me look further.");
        call.putArray("tool_calls")
                .addObject()
                .put("id", id)
                .put("type", "function")
                .putObject("function")
                .put("name", command ? "bash" : "read")
                .put(
                        "arguments",
                        (command ? "{\"command\":\"git show HEAD~%d\"}" : "{\"path\":\"shop/part%d.py\"}")
                                .formatted(step));
        ObjectNode result =
                messages.addObject().put("role", "tool").put("tool_call_id", id).put("content", output);
        return call.toString().length() + result.toString().length() + 2;
    }

    /** Numbered lines with the quotes, tabs and line ends that make real tool output costly to parse. */
    private static String source(Random random, int length) {
        StringBuilder text = new StringBuilder();
        for (int line = 1; text.length() < length; line++) {
            String name = WORDS.get(random.nextInt(WORDS.size()));
            String other = WORDS.get(random.nextInt(WORDS.size()));
            text.append(line)
                    .append(
                            switch (random.nextInt(4)) {
                                case 0 -> "\tdef update_%s(self, %s: dict) -> None:\n".formatted(name, other);
                                case 1 -> "\t    %s = self.%s.get(\"%1$s\", 0)\n".formatted(name, other);
                                case 2 -> "\t    # The %s comes from the %s, as before.\n".formatted(name, other);
                                default -> "\t    return [each.%s for each in %s]\n".formatted(name, other);
                            });
        }
        return text.toString();
    }
}
