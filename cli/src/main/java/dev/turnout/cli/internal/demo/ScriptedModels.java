package dev.turnout.cli.internal.demo;

import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.FakeUsage;
import dev.turnout.testkit.ReceivedRequest;
import dev.turnout.wire.internal.Json;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** The scripted models of one story. Each keeps a prompt cache of its own, so a switch has its price. */
final class ScriptedModels {
    /** Stands for the instructions and tools that a real agent sends with every turn. */
    private static final long PREAMBLE_TOKENS = 4000;

    private static final int OUTPUT_TOKENS = 150;

    private final FakeProvider provider;
    private final Map<String, Long> cached = new ConcurrentHashMap<>();

    ScriptedModels(FakeProvider provider) {
        this.provider = provider;
    }

    void prepare(DemoScript.Scene scene) {
        provider.script("small", request -> play(scene.moveOf("weak"), request));
        provider.script("large", request -> play(scene.moveOf("strong"), request));
        String verdict = Json.object()
                .put("escalate", Boolean.TRUE.equals(scene.strike()))
                .put("reason", scene.reason())
                .toString();
        provider.always("referee", FakeReply.text(verdict));
    }

    private FakeReply play(DemoScript.Move move, ReceivedRequest request) {
        long prompt = PREAMBLE_TOKENS + request.bytes().length / 4;
        long read = Objects.requireNonNullElse(cached.put(request.model(), prompt), 0L);
        FakeReply reply = move.say() != null
                ? FakeReply.text(move.say())
                : FakeReply.call(
                        "shell", Json.object().put("command", move.command()).toString());
        return reply.usage(new FakeUsage(prompt - read, read, 0, 0, OUTPUT_TOKENS, 0));
    }
}
