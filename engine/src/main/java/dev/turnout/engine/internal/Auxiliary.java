package dev.turnout.engine.internal;

import dev.turnout.engine.internal.call.CallScope;
import dev.turnout.engine.internal.call.HelperCall;
import dev.turnout.engine.internal.call.Spending;
import dev.turnout.engine.internal.config.Config;
import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.engine.internal.config.Offering;
import dev.turnout.routing.Call;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Question;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.session.Identity;
import dev.turnout.routing.internal.store.ForgivingStore;
import dev.turnout.routing.internal.turn.Answer;
import dev.turnout.routing.internal.turn.ModelCaller;
import dev.turnout.routing.internal.turn.RunningTurn;
import dev.turnout.routing.internal.turn.TurnRunner;
import dev.turnout.wire.Format;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Request;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.request.Seals;
import dev.turnout.wire.internal.request.TokenEstimate;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import tools.jackson.databind.node.ObjectNode;

/**
 * The requests that are not routed, but go to whichever of a route's targets speaks the client's format.
 *
 * @param onDeparture registers what to do when the client leaves
 */
public record Auxiliary(
        Engine engine, Config config, Offering offering, Inbound inbound, Consumer<Runnable> onDeparture) {

    /** How a compaction ended. Either way it has a receipt. */
    public sealed interface Compaction {
        record Done(ObjectNode body, Receipt receipt) implements Compaction {}

        record Failed(CallException failure, Receipt receipt) implements Compaction {}
    }

    /** The larger model's tokenizer decides when a client compacts. */
    private static final List<String> PREFERRED = List.of("opus", "sonnet", "haiku");

    /** What a compatible server without the endpoint answers. */
    private static final Set<Integer> NO_SUCH_ENDPOINT = Set.of(404, 405, 501);

    /** Counts the request's tokens, which is free. Where no target can, the answer has {@code "estimated": true}. */
    public ObjectNode countTokens() throws CallException {
        Admission.checkCredentialFamily(offering, format());
        boolean messages = format() == Format.ANTHROPIC_MESSAGES;
        Optional<ModelTarget> target = target();
        if (target.isPresent()) {
            String suffix = messages ? "/count_tokens" : "/input_tokens";
            HelperCall call = HelperCall.start(target.get(), suffix, request(), scope(Spending.UNLIMITED, () -> ""));
            onDeparture.accept(call::cancel);
            try {
                return call.body();
            } catch (CallException e) {
                if (!NO_SUCH_ENDPOINT.contains(e.status())) {
                    throw e;
                }
            }
        }
        ObjectNode estimate = messages ? Json.object() : Json.object().put("object", "response.input_tokens");
        return estimate.put("input_tokens", TokenEstimate.of(request().conversation()))
                .put("estimated", true);
    }

    /** Has the provider compact the history. That costs money, so it is a turn. */
    public Compaction compact() throws CallException {
        Admission.checkCredentialFamily(offering, format());
        ModelTarget target = target().orElseThrow(() -> Admission.refusal(
                "responses_auxiliary_unsupported",
                "route " + offering.id() + " has no openai_responses target, and only one of those can compact;"
                        + " have the client summarise with an ordinary request"));
        engine.ledger().receipts().awaitRoom();
        long start = System.nanoTime();
        TurnRunner.Order order = new TurnRunner.Order(
                offering.route(), request(), Identity.of(inbound.headers()::get), inbound.caller(), target);
        RunningTurn<HelperCall> turn = engine.runner()
                .begin(
                        order,
                        session -> compactor(target, scope(inbound.spending(), session::id)),
                        receipt -> publish(receipt, order, target, start));
        onDeparture.accept(turn::abandon);
        try {
            if (inbound.spending().perSession()) {
                turn.session().id();
            }
            HelperCall call = ((Answer.Called<HelperCall>) turn.answer(turn.decide())).exchange();
            Reply reply = call.await();
            keepsakes().keepSeals(reply, target.answering().issuer());
            Receipt receipt = turn.answered(reply);
            return new Compaction.Done(call.body().set("route", Json.MAPPER.readTree(receipt.toJson())), receipt);
        } catch (CallException e) {
            return new Compaction.Failed(e, turn.failed(e));
        }
    }

    private void publish(Receipt receipt, TurnRunner.Order order, ModelTarget target, long start) {
        engine.ledger().receipts().record(receipt);
        engine.report(new TurnReport(
                receipt,
                order.route(),
                order.identity(),
                TurnReport.Client.of(inbound.headers()),
                order.request(),
                ModelCall.of(receipt, List.of(List.of(start)), start),
                target.model(),
                false,
                Duration.ZERO,
                Duration.ofNanos(System.nanoTime() - start)));
    }

    private static ModelCaller<HelperCall> compactor(ModelTarget target, CallScope scope) {
        return new ModelCaller<>() {
            @Override
            public HelperCall start(Target forced, Request request, Call.Purpose purpose) {
                return HelperCall.start(target, "/compact", request, scope);
            }

            @Override
            public Inquiry ask(Target decisionTarget, Question question) {
                throw new IllegalStateException("a turn with a forced target runs no router");
            }
        };
    }

    private Optional<ModelTarget> target() {
        return offering.answerers().stream()
                .filter(target -> target.client().format() == format())
                .min(Comparator.comparingInt(Auxiliary::rank));
    }

    private static int rank(ModelTarget target) {
        String names = (target.name() + " " + target.model()).toLowerCase(Locale.ROOT);
        return IntStream.range(0, PREFERRED.size())
                .filter(i -> names.contains(PREFERRED.get(i)))
                .findFirst()
                .orElse(PREFERRED.size());
    }

    private CallScope scope(Spending spending, Supplier<String> session) {
        return new CallScope(
                engine.services(),
                inbound.context(),
                new CallScope.Client(format(), false, false, inbound.headers()),
                config.secrets().andHeaders(inbound.headers().entrySet()),
                spending,
                session,
                keepsakes(),
                offering.route().targets().size() == 1 ? Seals.TRUST_UNKNOWN : Seals.KNOWN_ONLY,
                false);
    }

    private Keepsakes keepsakes() {
        ForgivingStore store = new ForgivingStore(engine.store(), unavailable -> {});
        return new Keepsakes(store, inbound.caller(), config.responseHistory());
    }

    private Request request() {
        return Request.from(keepsakes().resume(inbound.request(), inbound.context()));
    }

    private Format format() {
        return inbound.request().format();
    }
}
