package dev.turnout.gateway.internal.ui;

import dev.turnout.engine.internal.Engine;
import dev.turnout.gateway.internal.http.ApiException;
import dev.turnout.ledger.internal.Incident;
import dev.turnout.ledger.internal.ReceiptFilter;
import dev.turnout.ledger.internal.Receipts;
import dev.turnout.ledger.internal.SessionSearch;
import dev.turnout.routing.Receipt;
import dev.turnout.wire.internal.Json;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Conversations, read back from their receipts. A conversation is one key's use of one session id. */
record SessionEndpoints(Engine engine) {
    private static final int PAGE = 10;
    private static final int MOST_PAGES = 1000;
    private static final int FIRST_TURNS = 40;
    private static final int MOST_TURNS = 2000;
    private static final int SINGLE_TURNS = 5;

    /** A reset leaves a mark under the id of the session's last receipt. */
    private static final String RESET = "reset:";

    private static final Duration RESETS_KEPT = Duration.ofDays(90);

    /** The most recently active first, or those that a search finds. {@code next} holds the next page's parameters. */
    JsonNode latest(RequestParameters query) throws ApiException {
        SessionSearch search = new SessionSearch(
                query.optional("search"),
                query.choice("incident", Incident.class),
                query.optional("model"),
                query.optional("option"),
                "dearest".equals(query.optional("order")));
        ObjectNode answer = Json.object();
        List<SessionSearch.Hit> found =
                search.equals(SessionSearch.ALL) ? newest(query, answer) : search(query, search, answer);
        answer.putArray("sessions")
                .addAll(found.stream()
                        .limit(PAGE)
                        .map(hit -> read(hit.session(), hit.key(), FIRST_TURNS))
                        .toList());
        return answer;
    }

    JsonNode one(RequestParameters query) throws ApiException {
        return read(
                query.required("session"),
                "".equals(query.key()) ? null : query.key(),
                query.count("turns", FIRST_TURNS, MOST_TURNS));
    }

    /** Forgets strikes and the latch, so that the next turn starts afresh. The receipts stay. */
    JsonNode reset(RequestParameters query) throws ApiException {
        JsonNode body = query.body(List.of("session", "key"));
        String session = RequestParameters.text(body, "session");
        String key = query.caller().admin() ? RequestParameters.textOrNull(body, "key") : query.key();
        boolean reset = engine.sessions().forget(session, key);
        if (reset) {
            receipts()
                    .newest(of(session, key), null, 1)
                    .forEach(last -> engine.ledger().sessions().putAll(Map.of(RESET + last.id(), ""), RESETS_KEPT));
        }
        return Json.object().put("reset", reset);
    }

    /** Turns that stand alone are listed apart, so that they bury no conversation. */
    private List<SessionSearch.Hit> newest(RequestParameters query, ObjectNode answer) throws ApiException {
        ReceiptFilter filter = query.filter(engine.now());
        Receipt before = new ReceiptEndpoints(engine).before(query);
        List<Receipt> lasts = receipts().lastOfEachSession(filter, before, PAGE + 1);
        if (lasts.size() > PAGE) {
            answer.putObject("next").put("before", lasts.get(PAGE - 1).id());
        }
        if (before == null) {
            Set<String> seen = lasts.stream().map(Receipt::session).collect(Collectors.toCollection(HashSet::new));
            answer.putArray("single_turns")
                    .addAll(receipts().newest(filter, null, FIRST_TURNS).stream()
                            .filter(turn -> turn.session() == null
                                    || (seen.add(turn.session())
                                            && receipts()
                                                            .newest(of(turn.session(), turn.key()), null, 2)
                                                            .size()
                                                    == 1))
                            .limit(SINGLE_TURNS)
                            .map(ReceiptEndpoints::row)
                            .toList());
        }
        return lasts.stream()
                .map(last -> new SessionSearch.Hit(Objects.requireNonNull(last.session()), last.key()))
                .toList();
    }

    private List<SessionSearch.Hit> search(RequestParameters query, SessionSearch search, ObjectNode answer)
            throws ApiException {
        int page = query.count("page", 1, MOST_PAGES);
        List<SessionSearch.Hit> found =
                engine.ledger().totals().search(query.scope(engine.now()), search, (page - 1) * PAGE, PAGE + 1);
        if (found.size() > PAGE && page < MOST_PAGES) {
            answer.putObject("next").put("page", page + 1);
        }
        return found;
    }

    private ObjectNode read(String session, @Nullable String key, int most) {
        List<Receipt> newest = receipts().newest(of(session, key), null, most + 1);
        List<Receipt> own = newest.reversed().stream()
                .filter(receipt -> !Receipts.isTask(receipt))
                .toList();
        SessionTimeline track = newest.size() > most
                ? SessionTimeline.endOf(engine.ledger().totals().ofSession(key, session), own, most)
                : SessionTimeline.whole(own);
        Set<String> marks = engine.ledger()
                .sessions()
                .getAll(own.stream().map(turn -> RESET + turn.id()).toList())
                .keySet();
        ObjectNode json = track.json(session, key, turn -> marks.contains(RESET + turn.id()));
        if (newest.size() > most) {
            receipts()
                    .newestWith(Incident.ESCALATION, of(session, key), newest.get(most - 1), 1)
                    .forEach(earlier -> json.set("earlier_escalation", ReceiptEndpoints.row(earlier)));
        }
        return json;
    }

    private static ReceiptFilter of(String session, @Nullable String key) {
        return ReceiptFilter.ALL.withSession(session).withKey(Objects.requireNonNullElse(key, ""));
    }

    private Receipts receipts() {
        return engine.ledger().receipts();
    }
}
