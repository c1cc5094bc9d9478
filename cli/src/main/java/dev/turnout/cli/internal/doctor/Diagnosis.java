package dev.turnout.cli.internal.doctor;

import dev.turnout.cli.internal.doctor.DoctorFinding.Level;
import dev.turnout.engine.internal.call.ProviderCall;
import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.engine.internal.config.PricedTarget;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Decision;
import dev.turnout.routing.Price;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.internal.price.Catalogue;
import dev.turnout.wire.Part;
import dev.turnout.wire.Reply;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads a probe's result as findings, each failure with its remedy. */
final class Diagnosis {
    private static final int PRICES_FRESH_DAYS = 60;

    private static final String LARGER_CONTEXT =
            "Start its server with a larger context, such as OLLAMA_CONTEXT_LENGTH=32768 or llama.cpp's -c 32768, and change its context_window.";

    private Diagnosis() {}

    /** A probe that ran out of time. */
    static DoctorFinding ofSilence(boolean serverIsUp, Duration timeout) {
        String late = "no whole answer in " + timeout.toSeconds() + " s. ";
        return serverIsUp
                ? new DoctorFinding(
                        Level.FAIL,
                        "speed",
                        late + "The server is up, but slow. Allow more with --timeout, or choose a smaller model.")
                : new DoctorFinding(
                        Level.FAIL,
                        "address",
                        late + "The server does not list its models either, so it seems to be hung. Restart it.");
    }

    /** Empty unless the client's instructions and tools alone would fill much of the target's window. */
    static Optional<DoctorFinding> ofWindow(ModelTarget target, ClientSample client) {
        int window = target.contextWindow().orElse(Integer.MAX_VALUE);
        return window / 2 >= client.tokens()
                ? Optional.empty()
                : Optional.of(new DoctorFinding(
                        window > client.tokens() ? Level.WARN : Level.FAIL,
                        "context",
                        "it holds %d tokens, and %s begins with about %d. %s"
                                .formatted(window, client.client(), client.tokens(), LARGER_CONTEXT)));
    }

    /** Whether a judge of progress tells stuck runs from healthy ones. It may be wrong on one of each. */
    static DoctorFinding ofVerdicts(Map<SampleRun, Prober.Trial> trials) {
        Map<Boolean, Long> strikes = trials.entrySet().stream()
                .filter(trial -> trial.getValue().receipt().decisions().stream()
                        .anyMatch(
                                decision -> Set.of("strike", "escalated").contains(String.valueOf(decision.source()))))
                .collect(Collectors.partitioningBy(trial -> trial.getKey().stuck(), Collectors.counting()));
        long stuck = trials.keySet().stream().filter(SampleRun::stuck).count();
        long caught = strikes.getOrDefault(true, 0L);
        long wronged = strikes.getOrDefault(false, 0L);
        String text = "gave a strike to %d of %d stuck runs, and to %d of %d healthy ones"
                .formatted(caught, stuck, wronged, trials.size() - stuck);
        return caught >= stuck - 1 && wronged <= 1
                ? new DoctorFinding(Level.OK, "judge", text)
                : new DoctorFinding(
                        Level.FAIL,
                        "judge",
                        text
                                + ", so it cannot tell them apart. Choose a stronger judge, or a stage_router, which needs none.");
    }

    /** Tools and streaming matter only for a target that answers. */
    static List<DoctorFinding> ofTarget(ModelTarget target, boolean answers, Prober.Trial trial) {
        Reply reply = trial.reply();
        List<DoctorFinding> findings = new ArrayList<>();
        if (reply == null) {
            findings.add(failure(target, Objects.requireNonNull(trial.failure())));
        } else {
            long millis = trial.receipt().calls().getLast().latencyMs();
            findings.add(new DoctorFinding(Level.OK, "address", "answered in " + millis + " ms"));
            findings.add(key(target, trial.receipt()));
            if (answers) {
                findings.add(tools(reply));
                findings.add(streaming(reply, trial.receipt()));
            }
        }
        findings.add(price(target, trial.receipt().calls()));
        retirement(target).ifPresent(findings::add);
        return findings;
    }

    static DoctorFinding ofJudge(Prober.Trial trial) {
        CallException failure = trial.failure();
        if (failure != null) {
            return new DoctorFinding(Level.FAIL, "judge", failure.getMessage() + ". " + judgeRemedy(""));
        }
        Optional<Decision> failed = trial.receipt().decisions().stream()
                .filter(decision -> String.valueOf(decision.source()).startsWith("judge_failed"))
                .findFirst();
        if (failed.isPresent()) {
            String remedy = judgeRemedy(String.valueOf(failed.get().source()));
            return new DoctorFinding(Level.FAIL, "judge", failed.get().reasoning() + ". " + remedy);
        }
        return trial.receipt().calls().isEmpty()
                ? new DoctorFinding(Level.WARN, "judge", "not tried: this route does not consult it on a first turn")
                : new DoctorFinding(Level.OK, "judge", "returned a verdict");
    }

    /** The first catalogue that has a date is the newest. */
    static DoctorFinding ofPrices(List<Catalogue> catalogues, LocalDate today) {
        Catalogue newest = catalogues.stream()
                .filter(each -> each.date().isPresent())
                .findFirst()
                .orElseThrow();
        String own = catalogues.getFirst().equals(newest)
                ? ""
                : catalogues.getFirst().origin() + ", and then ";
        String text = "from " + own + newest.describe(today);
        return newest.date().orElseThrow().plusDays(PRICES_FRESH_DAYS).isBefore(today)
                ? new DoctorFinding(Level.WARN, "age", text + ". Run `turnout models update`.")
                : new DoctorFinding(Level.OK, "age", text);
    }

    /** Empty unless the model's vendor has retired it. */
    private static Optional<DoctorFinding> retirement(PricedTarget target) {
        return target.tariff()
                .listing()
                .filter(listing -> listing.retired(LocalDate.now(ZoneOffset.UTC)))
                .map(listing -> new DoctorFinding(
                        Level.WARN,
                        "model",
                        "is listed as retired. Use " + listing.successor().orElse("a current one") + " instead."));
    }

    static DoctorFinding price(PricedTarget target, List<Receipt.Attempt> calls) {
        if (target.price().isPresent()) {
            Price price = target.price().get();
            return new DoctorFinding(
                    Level.OK,
                    "price",
                    target.flatRate()
                            ? "paid for by subscription"
                            : "$%s in, $%s out, per million tokens"
                                    .formatted(
                                            price.input().base().toPlainString(),
                                            price.output().base().toPlainString()));
        }
        String remedy = "Add price = { input = ..., output = ... } to the target.";
        return calls.stream().anyMatch(call -> call.costSource() == Receipt.CostSource.PROVIDER)
                ? new DoctorFinding(
                        Level.WARN,
                        "price",
                        "the provider reports costs, but allowances and savings need a price. " + remedy)
                : new DoctorFinding(Level.FAIL, "price", "unknown, so receipts will have no cost. " + remedy);
    }

    private static DoctorFinding failure(ModelTarget target, CallException failure) {
        String client = "llm_clients." + target.provider();
        String said = failure.status() + " " + failure.getMessage() + ". ";
        if (failure.kind() == CallException.Kind.OVERFLOW) {
            return new DoctorFinding(Level.FAIL, "context", failure.getMessage() + ". " + LARGER_CONTEXT);
        }
        if (failure.kind() == CallException.Kind.TRANSPORT || failure.kind() == CallException.Kind.TIMEOUT) {
            return new DoctorFinding(
                    Level.FAIL,
                    "address",
                    failure.getMessage() + ". Check base_url, proxy and timeout_ms of " + client + ".");
        }
        if (failure.kind() == CallException.Kind.BAD_REPLY) {
            return new DoctorFinding(
                    Level.FAIL, "address", failure.getMessage() + ". Check format and base_url of " + client + ".");
        }
        return switch (failure.status()) {
            case 401, 403 ->
                new DoctorFinding(
                        Level.FAIL,
                        "key",
                        said
                                + (target.client().keys().isEmpty()
                                        ? "Add api_key_env to " + client + "."
                                        : "Check the key in " + target.client().keys()
                                                + ", and that it may use this model."));
            case 402, 429 ->
                new DoctorFinding(Level.FAIL, "key", said + "Check the account's credit and limits, or wait.");
            case 404, 405 ->
                new DoctorFinding(
                        Level.FAIL,
                        "address",
                        said + "Check the target's id, and base_url of " + client
                                + ": for OpenAI formats it usually ends in /v1.");
            case 400, 422 ->
                new DoctorFinding(
                        Level.FAIL,
                        "tools",
                        said
                                + "Check the target's id and extra_body, and that the model takes tools; omit_body_fields drops a field that it refuses.");
            default -> new DoctorFinding(Level.FAIL, "address", said + "The provider is failing; try again later.");
        };
    }

    private static DoctorFinding key(ModelTarget target, Receipt receipt) {
        if (receipt.calls().stream().anyMatch(call -> Integer.valueOf(401).equals(call.status()))) {
            return new DoctorFinding(
                    Level.WARN, "key", "one of " + target.client().keys() + " was refused. Replace or remove it.");
        }
        return new DoctorFinding(Level.OK, "key", target.client().keys().isEmpty() ? "none needed" : "accepted");
    }

    private static DoctorFinding tools(Reply reply) {
        return reply.message().parts(Part.ToolCall.class).isEmpty()
                ? new DoctorFinding(
                        Level.FAIL,
                        "tools",
                        "asked to call a tool, it did not. Turn tool calling on in its server, or choose another model.")
                : new DoctorFinding(Level.OK, "tools", "called the tool");
    }

    private static DoctorFinding streaming(Reply reply, Receipt receipt) {
        if (receipt.changes().contains(ProviderCall.NOT_STREAMED)) {
            return new DoctorFinding(
                    Level.WARN, "streaming", "the reply came all at once. Turn streaming on in its server or proxy.");
        }
        return reply.usage() == null
                ? new DoctorFinding(
                        Level.WARN,
                        "streaming",
                        "no token counts came with it, so costs will be unknown. Update its server.")
                : new DoctorFinding(Level.OK, "streaming", "works, with token counts");
    }

    private static String judgeRemedy(String source) {
        return source.endsWith("parse_error") || source.endsWith("invalid_response") || source.endsWith("non_5xx")
                ? "If its target is fine, try response_format_type = \"json_object\", a higher max_output_tokens, or a stronger judge."
                : "See its target above.";
    }
}
