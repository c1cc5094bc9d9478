package dev.turnout.bench.prefill;

import dev.turnout.lab.internal.replay.OfflineHost;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Decision;
import dev.turnout.wire.Format;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Request;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.request.ClientRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ObjectNode;

/** Times the route's decision with the given checkpoint, on prompts of 200 tokens that it has not seen. */
public final class Decisions {
    private static final int WARM_UP = 200;
    private static final int SAMPLES = 500;

    /** Each is one token in the usual vocabularies, and BERT adds two. */
    private static final int WORDS = 198;

    private static final List<String> VOCABULARY = List.of(
            "which of the following is true about a court that found light and water in every cell".split(" ", -1));

    private Decisions() {}

    public static void main(String[] arguments) throws CallException {
        Path checkpoint = Path.of(arguments[0]).toAbsolutePath();
        List<String> models = Json.MAPPER
                .readTree(checkpoint.resolve("checkpoint.json"))
                .get("models")
                .findValuesAsString("name");
        OfflineHost route = OfflineHost.of(Map.of(
                "id", "auto",
                "type", "prefill_router",
                "targets", List.of("weak", "strong"),
                "checkpoint", checkpoint.toString(),
                "checkpoint_models", models.subList(0, 2)));
        Random random = new Random(0);
        time(route, random, WARM_UP);
        Duration before = Training.cpuTime();
        long[] nanos = time(route, random, SAMPLES);
        System.out.printf(
                Locale.ROOT,
                "p50 %.1f ms, p99 %.1f ms, %.1f ms of CPU each, at a load average of %.1f%n",
                nanos[SAMPLES / 2] / 1e6,
                nanos[SAMPLES * 99 / 100] / 1e6,
                Training.cpuTime().minus(before).toNanos() / 1e6 / SAMPLES,
                Training.load());
    }

    private static long[] time(OfflineHost route, Random random, int count) throws CallException {
        long[] nanos = new long[count];
        for (int i = 0; i < count; i++) {
            ObjectNode body = Json.object().put("model", "auto");
            String prompt = random.ints(WORDS, 0, VOCABULARY.size())
                    .mapToObj(VOCABULARY::get)
                    .collect(Collectors.joining(" "));
            body.putArray("messages").addObject().put("role", "user").put("content", prompt);
            Request request =
                    Request.from(ClientRequest.parse(Format.OPENAI_CHAT, Json.MAPPER.writeValueAsBytes(body)));
            long start = System.nanoTime();
            Decision decision = route.decide("s", request, (model, sent, purpose) -> Reply.of(""));
            nanos[i] = System.nanoTime() - start;
            if (!"prefill".equals(decision.source())) {
                throw new IllegalStateException(decision.reasoning());
            }
        }
        Arrays.sort(nanos);
        return nanos;
    }
}
