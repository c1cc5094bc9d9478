package dev.turnout.testkit;

import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Chooses a request's reply: the model's queue first, then its function, then the function for any model. */
final class Scripts {
    private final Map<String, Queue<FakeReply>> queues = new ConcurrentHashMap<>();
    private final Map<String, Function<ReceivedRequest, FakeReply>> functions = new ConcurrentHashMap<>();
    private volatile @Nullable Function<ReceivedRequest, FakeReply> otherwise;
    private volatile Function<ReceivedRequest, FakeReply> helpers = request -> FakeReply.text("");

    void enqueue(String model, List<FakeReply> replies) {
        queues.computeIfAbsent(model, m -> new ConcurrentLinkedQueue<>()).addAll(replies);
    }

    void set(String model, Function<ReceivedRequest, FakeReply> script) {
        functions.put(model, script);
    }

    void otherwise(Function<ReceivedRequest, FakeReply> script) {
        otherwise = script;
    }

    void helpers(Function<ReceivedRequest, FakeReply> script) {
        helpers = script;
    }

    FakeReply replyTo(ReceivedRequest request) {
        if (!request.endpoint.generates()) {
            return helpers.apply(request);
        }
        Queue<FakeReply> queue = queues.get(request.model());
        FakeReply queued = queue == null ? null : queue.poll();
        if (queued != null) {
            return queued;
        }
        Function<ReceivedRequest, FakeReply> script = functions.getOrDefault(request.model(), otherwise);
        if (script == null) {
            String message = "The fake provider has no reply for '" + request.model() + "': enqueue or script one";
            throw new RuleViolation(404, message, "model_not_found");
        }
        return script.apply(request);
    }
}
