package dev.turnout.cli.internal.doctor;

import dev.turnout.cli.internal.doctor.Finding.Level;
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
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Reads a probe's result as findings, each failure with its remedy. */
final class Diagnosis {
    private static final int PRICES_FRESH_DAYS = 60;

    private Diagnosis() {}

    /** Tools and streaming matter only for a target that answers. */
    static List<Finding> ofTarget(ModelTarget target, boolean answers, Prober.Trial trial) {
        Reply reply = trial.reply();
        List<Finding> findings = new ArrayList<>();
        if (reply == null) {
            findings.add(failure(target, Objects.requireNonNull(trial.failure())));
        } else {
            long millis = trial.receipt().calls().getLast().latencyMs();
            findings.add(new Finding(Level.OK, "address", "answered in " + millis + " ms"));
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

    static Finding ofJudge(Prober.Trial trial) {
        CallException failure = trial.failure();
        if (failure != null) {
            return new Finding(Level.FAIL, "judge", failure.getMessage() + ". " + judgeRemedy(""));
        }
        Optional<Decision> failed = trial.receipt().decisions().stream()
                .filter(decision -> String.valueOf(decision.source()).startsWith("judge_failed"))
                .findFirst();
        if (failed.isPresent()) {
            String remedy = judgeRemedy(String.valueOf(failed.get().source()));
            return new Finding(Level.FAIL, "judge", failed.get().reasoning() + ". " + remedy);
        }
        return trial.receipt().calls().isEmpty()
                ? new Finding(Level.WARN, "judge", "not tried: this route does not consult it on a first turn")
                : new Finding(Level.OK, "judge", "returned a verdict");
    }

    /** The first catalogue that has a date is the newest. */
    static Finding ofPrices(List<Catalogue> catalogues, LocalDate today) {
        Catalogue newest = catalogues.stream()
                .filter(each -> each.date().isPresent())
                .findFirst()
                .orElseThrow();
        String own = catalogues.getFirst().equals(newest)
                ? ""
                : catalogues.getFirst().origin() + ", and then ";
        String text = "from " + own + newest.describe(today);
        return newest.date().orElseThrow().plusDays(PRICES_FRESH_DAYS).isBefore(today)
                ? new Finding(Level.WARN, "age", text + ". Run `turnout models update`.")
                : new Finding(Level.OK, "age", text);
    }

    /** Empty unless the model's vendor has retired it. */
    private static Optional<Finding> retirement(PricedTarget target) {
        return target.tariff()
                .listing()
                .filter(listing -> listing.retired(LocalDate.now(ZoneOffset.UTC)))
                .map(listing -> new Finding(
                        Level.WARN,
                        "model",
                        "is listed as retired. Use " + listing.successor().orElse("a current one") + " instead."));
    }

    static Finding price(PricedTarget target, List<Receipt.Attempt> calls) {
        if (target.price().isPresent()) {
            Price price = target.price().get();
            return new Finding(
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
                ? new Finding(
                        Level.WARN,
                        "price",
                        "the provider reports costs, but allowances and savings need a price. " + remedy)
                : new Finding(Level.FAIL, "price", "unknown, so receipts will have no cost. " + remedy);
    }

    private static Finding failure(ModelTarget target, CallException failure) {
        String client = "llm_clients." + target.provider();
        String said = failure.status() + " " + failure.getMessage() + ". ";
        if (failure.kind() == CallException.Kind.CANCELLED) {
            return new Finding(
                    Level.FAIL,
                    "address",
                    "no answer in " + Prober.PATIENCE_SECONDS + " s. Check that the server is up.");
        }
        if (failure.kind() == CallException.Kind.TRANSPORT || failure.kind() == CallException.Kind.TIMEOUT) {
            return new Finding(
                    Level.FAIL,
                    "address",
                    failure.getMessage() + ". Check base_url, proxy and timeout_ms of " + client + ".");
        }
        if (failure.kind() == CallException.Kind.BAD_REPLY) {
            return new Finding(
                    Level.FAIL, "address", failure.getMessage() + ". Check format and base_url of " + client + ".");
        }
        return switch (failure.status()) {
            case 401, 403 ->
                new Finding(
                        Level.FAIL,
                        "key",
                        said
                                + (target.client().keys().isEmpty()
                                        ? "Add api_key_env to " + client + "."
                                        : "Check the key in " + target.client().keys()
                                                + ", and that it may use this model."));
            case 402, 429 -> new Finding(Level.FAIL, "key", said + "Check the account's credit and limits, or wait.");
            case 404, 405 ->
                new Finding(
                        Level.FAIL,
                        "address",
                        said + "Check the target's id, and base_url of " + client
                                + ": for OpenAI formats it usually ends in /v1.");
            case 400, 422 ->
                new Finding(
                        Level.FAIL,
                        "tools",
                        said
                                + "Check the target's id and extra_body, and that the model takes tools; omit_body_fields drops a field that it refuses.");
            default -> new Finding(Level.FAIL, "address", said + "The provider is failing; try again later.");
        };
    }

    private static Finding key(ModelTarget target, Receipt receipt) {
        if (receipt.calls().stream().anyMatch(call -> Integer.valueOf(401).equals(call.status()))) {
            return new Finding(
                    Level.WARN, "key", "one of " + target.client().keys() + " was refused. Replace or remove it.");
        }
        return new Finding(Level.OK, "key", target.client().keys().isEmpty() ? "none needed" : "accepted");
    }

    private static Finding tools(Reply reply) {
        return reply.message().parts(Part.ToolCall.class).isEmpty()
                ? new Finding(
                        Level.FAIL,
                        "tools",
                        "asked to call a tool, it did not. Turn tool calling on in its server, or choose another model.")
                : new Finding(Level.OK, "tools", "called the tool");
    }

    private static Finding streaming(Reply reply, Receipt receipt) {
        if (receipt.changes().contains(ProviderCall.NOT_STREAMED)) {
            return new Finding(
                    Level.WARN, "streaming", "the reply came all at once. Turn streaming on in its server or proxy.");
        }
        return reply.usage() == null
                ? new Finding(
                        Level.WARN,
                        "streaming",
                        "no token counts came with it, so costs will be unknown. Update its server.")
                : new Finding(Level.OK, "streaming", "works, with token counts");
    }

    private static String judgeRemedy(String source) {
        return source.endsWith("parse_error") || source.endsWith("invalid_response") || source.endsWith("non_5xx")
                ? "If its target is fine, try response_format_type = \"json_object\", a higher max_output_tokens, or a stronger judge."
                : "See its target above.";
    }
}
