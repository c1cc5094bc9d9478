package dev.turnout.acceptance.keys;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.gateway.TestGateway;
import dev.turnout.testkit.FakeError;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.FakeUsage;
import dev.turnout.testkit.Gate;
import dev.turnout.testkit.ReceivedRequest;
import dev.turnout.wire.Format;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

/** Random conversations against a provider that keeps its own bill. */
class AllowancePropertyTest {
    private static final BigDecimal ALLOWANCE = new BigDecimal("8");
    private static final int TURNS = 60;

    /** A way to be served, with its dollars per million tokens. A reservation must allow for the dearest rates. */
    private record Tier(
            String route,
            String field,
            String value,
            double input,
            double output,
            double dearestInput,
            double dearestOutput) {
        Format format() {
            return route.equals("opus") ? Format.ANTHROPIC_MESSAGES : Format.OPENAI_CHAT;
        }
    }

    private static final List<Tier> TIERS = List.of(
            new Tier("opus", "speed", "standard", 5, 25, 6.25, 25),
            new Tier("opus", "speed", "fast", 10, 50, 12.5, 50),
            new Tier("gpt", "service_tier", "default", 5, 30, 5, 30),
            new Tier("gpt", "service_tier", "flex", 2.5, 15, 5, 30),
            new Tier("gpt", "service_tier", "priority", 12.5, 75, 12.5, 75));

    private enum Fate {
        ANSWERED,
        HITS_LIMIT,
        NO_USAGE,
        REFUSED,
        OVERLOADED,
        CUT,
        CANCELLED
    }

    private final DoubleAdder billed = new DoubleAdder();
    private final Map<String, Function<ReceivedRequest, FakeReply>> scripts = new ConcurrentHashMap<>();

    @TempDir
    Path home;

    @ParameterizedTest
    @CsvSource({"1, 1", "2, 1", "3, 1", "4, 4", "5, 4"})
    void theProviderNeverBillsMoreAndNothingThatFitsIsRefused(long seed, int callers) throws Exception {
        try (TestGateway gateway = LargeTurns.start(home, ALLOWANCE.toString(), 0);
                ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            gateway.provider.otherwise(request ->
                    scripts.get(request.texts().getFirst().substring(0, 1)).apply(request));
            List<Callable<Integer>> work = IntStream.range(0, callers)
                    .<Callable<Integer>>mapToObj(
                            i -> () -> converse(gateway, String.valueOf(i), new Random(100 * seed + i), callers == 1))
                    .toList();
            int refusals = 0;
            for (Future<Integer> caller : threads.invokeAll(work)) {
                refusals += caller.get();
            }

            assertThat(refusals).isPositive();
            assertThat(billed.sum()).isBetween(1.0, ALLOWANCE.doubleValue());
            assertThat(LargeTurns.balance(gateway).spent().doubleValue())
                    .isBetween(billed.sum() - 1e-9, ALLOWANCE.doubleValue());
        }
    }

    /** Returns how many turns were refused. Only a caller who is alone knows what was left when that happened. */
    private int converse(TestGateway gateway, String name, Random random, boolean alone) throws Exception {
        int refusals = 0;
        String opening = "";
        Tier tier = TIERS.getFirst();
        long reported = 0;
        for (int i = 0; i < TURNS; i++) {
            if (i % 6 == 0) {
                opening = name + i + " " + "code ".repeat(random.nextInt(random.nextBoolean() ? 40_000 : 2000));
                tier = TIERS.get(random.nextInt(TIERS.size()));
                reported = 0;
            }
            Fate fate = random.nextBoolean() ? Fate.ANSWERED : Fate.values()[random.nextInt(Fate.values().length)];
            int limit = List.of(500, 8000, 32_000).get(random.nextInt(3));
            ObjectNode body = LargeTurns.turn(tier.route(), opening, i % 6)
                    .put("max_tokens", limit)
                    .put("stream", fate == Fate.CANCELLED || random.nextBoolean())
                    .put(tier.field(), tier.value());
            if (tier.format().equals(Format.ANTHROPIC_MESSAGES)) {
                body.put("inference_geo", "global");
            }
            long prompt = opening.length() / (1 + opening.length() % 4) + 8L * (i % 6) + 1;
            AtomicBoolean reached = new AtomicBoolean();
            Function<ReceivedRequest, FakeReply> script = script(tier, fate, prompt, new Random(random.nextLong()));
            scripts.put(name, request -> {
                reached.set(true);
                return script.apply(request);
            });

            int status = fate == Fate.CANCELLED
                    ? LargeTurns.cancel(gateway, tier.format(), body)
                    : LargeTurns.send(gateway, tier.format(), body).status();

            if (!reached.get()) {
                refusals++;
                assertThat(status).isEqualTo(402);
                long bound = reported > 0 && opening.length() > 4096
                        ? reported + 500
                        : body.toString().length() + 2048;
                double least = (bound * tier.dearestInput() + Math.min(limit, 4096) * tier.dearestOutput()) / 1e6;
                assertThat(alone ? LargeTurns.balance(gateway).left().doubleValue() : 0)
                        .as("left at turn %d", i)
                        .isLessThan(least);
            } else if (fate == Fate.ANSWERED) {
                reported = prompt;
            }
        }
        return refusals;
    }

    private Function<ReceivedRequest, FakeReply> script(Tier tier, Fate fate, long prompt, Random random) {
        return request -> {
            int limit = request.json()
                    .path("max_tokens")
                    .asInt(request.json().path("max_completion_tokens").asInt(0));
            long cached = random.nextBoolean() ? prompt * 9 / 10 : 0;
            long written = tier.format().equals(Format.ANTHROPIC_MESSAGES) ? prompt - cached : 0;
            int output = fate == Fate.HITS_LIMIT ? limit : 1 + random.nextInt(Math.min(limit, 1500));
            boolean runsOn = fate == Fate.CUT && !request.streamed();
            if (fate == Fate.REFUSED || (fate == Fate.OVERLOADED && !(request.streamed() && written > 0))) {
                return FakeReply.error(500, "down");
            }
            billed.add((tier.input() * (prompt - cached + 0.25 * written + 0.1 * cached)
                            + tier.output() * (runsOn ? limit : output))
                    / 1e6);
            FakeReply reply = FakeReply.text("one two three")
                    .usage(new FakeUsage(prompt - cached - written, cached, written, 0, output, 0));
            return switch (fate) {
                case ANSWERED, REFUSED -> reply;
                case HITS_LIMIT -> reply.stop(FakeReply.Stop.LENGTH);
                case NO_USAGE -> reply.noUsage();
                case OVERLOADED -> reply.errorAfter(0, FakeError.of(529, "Overloaded"));
                case CUT -> reply.cutAfter(1);
                case CANCELLED -> reply.stallAfter(1, new Gate());
            };
        };
    }
}
