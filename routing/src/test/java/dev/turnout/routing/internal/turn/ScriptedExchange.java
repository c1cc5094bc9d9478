package dev.turnout.routing.internal.turn;

import dev.turnout.routing.CallException;
import dev.turnout.routing.Question;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.Target;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Usage;
import java.math.BigDecimal;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;

/** A call whose reply comes from a script, all at once. */
final class ScriptedExchange implements HostCall {
    private final Target target;
    private final CompletableFuture<Reply> reply = new CompletableFuture<>();

    ScriptedExchange(Target target, Callable<Reply> script) {
        this.target = target;
        Thread.startVirtualThread(() -> {
            try {
                reply.complete(script.call());
            } catch (Throwable e) {
                reply.completeExceptionally(e);
            }
        });
    }

    static TurnHost.DecisionCall inquiry(Target target, TestRoute.Decider decider, Question question) {
        AtomicReference<Question.Answer> answer = new AtomicReference<>();
        ScriptedExchange exchange = new ScriptedExchange(target, () -> {
            answer.set(decider.answer(question));
            return Reply.of("");
        });
        return new TurnHost.DecisionCall() {
            @Override
            public Question.Answer await() throws CallException {
                exchange.await();
                return answer.get();
            }

            @Override
            public void cancel() {
                exchange.cancel();
            }

            @Override
            public boolean ended() {
                return exchange.ended();
            }

            @Override
            public List<Receipt.Attempt> attempts() {
                return exchange.attempts();
            }
        };
    }

    @Override
    public Target target() {
        return target;
    }

    @Override
    public void awaitOutput() throws CallException {
        await();
    }

    @Override
    public Reply await() throws CallException {
        try {
            return reply.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof CallException failure) {
                throw failure;
            }
            throw e;
        }
    }

    @Override
    public void cancel() {
        reply.completeExceptionally(new CallException(CallException.Kind.CANCELLED, 499, "cancelled", "cancelled"));
    }

    @Override
    public boolean ended() {
        return reply.isDone();
    }

    @Override
    public List<Receipt.Attempt> attempts() {
        try {
            Usage usage = await().usage();
            BigDecimal cost =
                    usage == null ? null : target.price().orElseThrow().cost(usage);
            return List.of(attempt(Receipt.Purpose.ANSWER, 200, usage, cost, null));
        } catch (CallException e) {
            return List.of(
                    e.kind() == CallException.Kind.CANCELLED
                            ? attempt(Receipt.Purpose.ANSWER, null, null, null, e.code())
                            : attempt(Receipt.Purpose.FAILED, e.status(), null, BigDecimal.ZERO, e.code()));
        }
    }

    private Receipt.Attempt attempt(
            Receipt.Purpose purpose, Integer status, Usage usage, BigDecimal cost, String error) {
        Receipt.CostSource source = cost == null ? null : Receipt.CostSource.CONFIG;
        return new Receipt.Attempt(
                purpose,
                target.name(),
                target.provider(),
                target.model(),
                status,
                0,
                usage,
                cost,
                source,
                error,
                null,
                null,
                List.of());
    }
}
