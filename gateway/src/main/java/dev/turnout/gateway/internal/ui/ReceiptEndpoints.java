package dev.turnout.gateway.internal.ui;

import dev.turnout.engine.internal.Engine;
import dev.turnout.gateway.internal.http.ApiException;
import dev.turnout.gateway.internal.http.Caller;
import dev.turnout.ledger.internal.Incident;
import dev.turnout.ledger.internal.ReceiptFilter;
import dev.turnout.ledger.internal.Receipts;
import dev.turnout.routing.Receipt;
import dev.turnout.wire.internal.Json;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Receipts, as a list and one by one. */
record ReceiptEndpoints(Engine engine) {
    private static final int PAGE = 50;
    private static final int MOST_PARTS = 100;

    /** The newest first. {@code before} is the {@code next} of the page before. */
    JsonNode latest(RequestParameters query) throws ApiException {
        ReceiptFilter filter = query.filter(engine.now()).withSession(query.optional("session"));
        Incident incident = query.choice("incident", Incident.class);
        Receipt before = before(query);
        List<Receipt> found = incident == null
                ? receipts().newest(filter, before, PAGE + 1)
                : receipts().newestWith(incident, filter, before, PAGE + 1);
        ObjectNode answer = Json.object()
                .put("next", found.size() > PAGE ? found.get(PAGE - 1).id() : null);
        answer.putArray("receipts")
                .addAll(found.stream().limit(PAGE).map(ReceiptEndpoints::row).toList());
        return answer;
    }

    /** A receipt, and the latest of those that name it as their parent. */
    JsonNode one(RequestParameters query) throws ApiException {
        Receipt receipt = find(query.required("id"), query.caller());
        ReceiptFilter parts = ReceiptFilter.ALL
                .withParent(receipt.id())
                .withKey(query.caller().admin() ? null : query.key());
        ObjectNode answer =
                Json.object().put("json", Json.MAPPER.readTree(receipt.toJson()).toPrettyString());
        answer.putArray("parts")
                .addAll(receipts().newest(parts, null, MOST_PARTS).reversed().stream()
                        .map(ReceiptEndpoints::row)
                        .toList());
        return answer;
    }

    @Nullable
    Receipt before(RequestParameters query) throws ApiException {
        String id = query.optional("before");
        return id == null ? null : find(id, query.caller());
    }

    static ObjectNode row(Receipt receipt) {
        ObjectNode row = Json.object()
                .put("id", receipt.id())
                .put("time", receipt.time().toString())
                .put("task", Receipts.isTask(receipt))
                .put("key", receipt.key())
                .put("session", receipt.session())
                .put("agent", receipt.agent())
                .put("route", receipt.routeId())
                .put("model", receipt.model())
                .put("outcome", receipt.outcome().name().toLowerCase(Locale.ROOT))
                .put("cost_usd", receipt.costUsd())
                .put("known_cost_usd", receipt.knownCostUsd());
        ArrayNode notes = row.putArray("notes");
        receipt.decisions().stream()
                .filter(decision -> "strike".equals(decision.source()))
                .forEach(strike -> notes.addObject().put("kind", "strike").put("text", strike.reasoning()));
        Incident.in(receipt)
                .forEach((kind, reason) -> notes.addObject()
                        .put("kind", kind.name().toLowerCase(Locale.ROOT))
                        .put(
                                "text",
                                kind == Incident.REFUSAL || kind == Incident.REFUSED_TASK
                                        ? Objects.requireNonNullElse(receipt.refusal(), reason)
                                        : reason));
        return row;
    }

    private Receipt find(String id, Caller caller) throws ApiException {
        return receipts()
                .find(id)
                .filter(receipt -> caller.admin() || Objects.equals(receipt.key(), caller.name()))
                .orElseThrow(() -> ApiException.notFound(
                        "receipt_not_found",
                        "there is no such receipt; a running task has none yet, and retention_days deletes old ones"));
    }

    private Receipts receipts() {
        return engine.ledger().receipts();
    }
}
