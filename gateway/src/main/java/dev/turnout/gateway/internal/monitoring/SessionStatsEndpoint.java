package dev.turnout.gateway.internal.monitoring;

import dev.turnout.gateway.internal.http.ApiException;
import dev.turnout.gateway.internal.http.Caller;
import dev.turnout.gateway.internal.http.Endpoint;
import dev.turnout.gateway.internal.http.HttpExchange;
import dev.turnout.ledger.internal.ReceiptFilter;
import dev.turnout.ledger.internal.Receipts;
import dev.turnout.routing.Receipt;
import dev.turnout.wire.internal.Json;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.node.ObjectNode;

/** Sums the completed calls on a session's receipts. Someone else's session looks as if it did not exist. */
public record SessionStatsEndpoint(Receipts receipts) implements Endpoint {
    private static final int PAGE = 1000;

    private record Sum(long calls, TokenCounts tokens) {
        Sum plus(Sum other) {
            return new Sum(calls + other.calls, tokens.plus(other.tokens));
        }
    }

    @Override
    public void handle(HttpExchange exchange, Caller caller) throws ApiException {
        String session = exchange.parameter("session_id");
        if (session == null || session.isBlank()) {
            throw ApiException.invalid(400, "invalid_query", "name the session, as in ?session_id=abc");
        }
        Map<String, Sum> models =
                sum(ReceiptFilter.ALL.withSession(session).withKey(caller.admin() ? null : caller.name()));
        Sum total = models.values().stream().reduce(new Sum(0, TokenCounts.NONE), Sum::plus);
        ObjectNode json = Json.object().put("session_id", session).put("total_calls", total.calls());
        total.tokens().putInto(Json.object()).forEachEntry((name, count) -> json.set("total_" + name, count));
        ObjectNode byModel = json.putObject("models");
        models.forEach((id, sum) -> sum.tokens().putInto(byModel.putObject(id).put("calls", sum.calls())));
        exchange.json(json);
    }

    private Map<String, Sum> sum(ReceiptFilter filter) throws ApiException {
        List<Receipt> page = receipts.newest(filter, null, PAGE);
        if (page.isEmpty()) {
            throw ApiException.notFound(
                    "routing_session_not_found", "no receipt names that session; take its id from one");
        }
        Map<String, Sum> models = new TreeMap<>();
        for (; !page.isEmpty(); page = receipts.newest(filter, page.getLast(), PAGE)) {
            page.stream()
                    .flatMap(receipt -> receipt.calls().stream())
                    .filter(call -> call.error() == null)
                    .forEach(call -> models.merge(call.model(), new Sum(1, TokenCounts.of(call)), Sum::plus));
        }
        return models;
    }
}
