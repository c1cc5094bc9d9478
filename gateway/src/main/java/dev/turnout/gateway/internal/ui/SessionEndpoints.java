package dev.turnout.gateway.internal.ui;

import dev.turnout.engine.internal.Engine;
import dev.turnout.gateway.internal.http.ApiException;
import dev.turnout.ledger.internal.ReceiptFilter;
import dev.turnout.ledger.internal.Receipts;
import dev.turnout.routing.Receipt;
import dev.turnout.wire.internal.Json;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Conversations, read back from their receipts. A conversation is one key's use of one session id. */
record SessionEndpoints(Engine engine) {
    private static final int PAGE = 10;
    private static final int FIRST_TURNS = 40;
    private static final int MOST_TURNS = 2000;
    private static final int MOST_PARTS = 100;

    /** The most recently active first. {@code before} is the {@code next} of the page before. */
    JsonNode latest(RequestParameters query) throws ApiException {
        ReceiptFilter filter =
                ReceiptFilter.ALL.withRoute(query.optional("route")).withKey(query.optional("key"));
        String before = query.optional("before");
        List<Receipt> lasts = receipts().lastOfEachSession(filter, before == null ? null : find(before), PAGE + 1);
        ObjectNode answer = Json.object()
                .put("next", lasts.size() > PAGE ? lasts.get(PAGE - 1).id() : null);
        ArrayNode sessions = answer.putArray("sessions");
        for (Receipt last : lasts.subList(0, Math.min(PAGE, lasts.size()))) {
            sessions.add(
                    last.session() == null
                            ? SessionTimeline.whole(List.of(last)).json(null, last.key())
                            : read(last.session(), last.key(), FIRST_TURNS));
        }
        return answer;
    }

    JsonNode one(RequestParameters query) throws ApiException {
        return read(query.required("session"), query.optional("key"), query.count("turns", FIRST_TURNS, MOST_TURNS));
    }

    /** Forgets strikes and the latch, so that the next turn starts afresh. The receipts stay. */
    JsonNode reset(RequestParameters query) throws ApiException {
        JsonNode body = query.body(List.of("session", "key"));
        return Json.object()
                .put(
                        "reset",
                        engine.sessions()
                                .forget(
                                        RequestParameters.text(body, "session"),
                                        RequestParameters.textOrNull(body, "key")));
    }

    /** A receipt, and the latest of those that name it as their parent. */
    JsonNode receipt(RequestParameters query) throws ApiException {
        Receipt receipt = find(query.required("id"));
        ObjectNode answer =
                Json.object().put("json", Json.MAPPER.readTree(receipt.toJson()).toPrettyString());
        ArrayNode parts = answer.putArray("parts");
        receipts()
                .newest(ReceiptFilter.ALL.withParent(receipt.id()), null, MOST_PARTS)
                .reversed()
                .forEach(part -> parts.addObject()
                        .put("id", part.id())
                        .put("task", Receipts.isTask(part))
                        .put("model", part.model())
                        .put("cost_usd", part.costUsd()));
        return answer;
    }

    private ObjectNode read(String session, @Nullable String key, int most) {
        List<Receipt> newest =
                receipts().newest(ReceiptFilter.ALL.withSession(session).withKey(key), null, most + 1);
        // No filter selects the absence of a key.
        List<Receipt> own = newest.reversed().stream()
                .filter(receipt -> Objects.equals(receipt.key(), key) && !Receipts.isTask(receipt))
                .toList();
        SessionTimeline track = newest.size() > most
                ? SessionTimeline.endOf(engine.ledger().totals().ofSession(key, session), own, most)
                : SessionTimeline.whole(own);
        return track.json(session, key);
    }

    private Receipt find(String id) throws ApiException {
        return receipts()
                .find(id)
                .orElseThrow(() -> ApiException.notFound(
                        "receipt_not_found",
                        "there is no such receipt; a running task has none yet, and retention_days deletes old ones"));
    }

    private Receipts receipts() {
        return engine.ledger().receipts();
    }
}
