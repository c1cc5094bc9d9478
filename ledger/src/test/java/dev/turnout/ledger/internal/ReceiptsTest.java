package dev.turnout.ledger.internal;

import static dev.turnout.ledger.internal.ReceiptFilter.ALL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.routing.Receipt;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReceiptsTest extends OnBothStores {
    static Receipt receipt(String id, Instant time, String key, String session, boolean complete) {
        return Receipt.fromJson("""
                {"version":1,"id":"%s","time":"%s","key":"%s","session":"%s","parent_id":"task-%3$s",
                 "route_id":"route-%3$s","backend":"escalation","outcome":"answered","complete":%s,
                 "service_tier":"normal","fallback_activated":false,"decisions":[],"calls":[],"changes":[],
                 "cost_usd":0.000000000375,"known_cost_usd":0.000000000375}""".formatted(id, time.toString().replace("Z", ".000Z"), key, session, complete));
    }

    private Receipt receipt(String id) {
        return receipt(id, now, "team", "s", true);
    }

    @Test
    void aReceiptIsFoundAtOnceAndAfterARestart() {
        Receipt receipt = receipt("a", now, "team", "\\u0000\\ud800" + "s".repeat(9_000), true);
        try (Ledger first = Ledger.open(location, clock)) {
            first.receipts().record(receipt);
            assertThat(first.receipts().find("a")).contains(receipt);
        }

        Receipts receipts = open().receipts();
        assertThat(receipts.find("a")).contains(receipt);
        assertThat(receipts.ofSession("team", receipt.session())).containsExactly(receipt);
        assertThat(receipts.find("b\0")).isEmpty();
    }

    @Test
    void aCompletedReceiptReplacesTheEarlierAndIsFollowedAgain() {
        Receipts receipts = open().receipts();
        receipts.record(receipt("a", now, "team", "s", false));
        long cursor = receipts.end();

        receipts.record(receipt("a"));

        assertThat(receipts.newest(ALL, null, 10)).containsExactly(receipt("a"));
        assertThat(receipts.after(cursor, ALL, 10).receipts()).containsExactly(receipt("a"));
    }

    @Test
    void eachKeysSessionOfSeveralTurnsIsListedOnceByItsLastReceipt() {
        Ledger ledger = open();
        Receipts receipts = ledger.receipts();
        Receipt otherKey = receipt("b", now.plusSeconds(1), "two", "s", true);
        Receipt sameInstant = receipt("d", now.plusSeconds(2), "one", "s", true);
        Receipt sessionless = Receipt.fromJson(
                receipt("e", now.plusSeconds(3), "one", "none", true).toJson().replace("\"none\"", "null"));
        receipts.record(receipt("a", now, "one", "s", true));
        receipts.record(receipt("c", now.plusSeconds(2), "one", "s", true));
        List.of(otherKey, sameInstant, sessionless).forEach(receipts::record);

        assertThat(receipts.lastOfEachSession(ALL, null, 10)).containsExactly(sameInstant);
        assertThat(receipts.lastOfEachSession(ALL, sameInstant, 10)).isEmpty();
        assertThat(receipts.lastOfEachSession(ALL.withRoute("route-one"), sessionless, 10))
                .containsExactly(sameInstant);
        assertThat(ledger.totals().ofSession("one", "s").count(Sums.Count.TURNS))
                .isEqualTo(3);
        assertThat(ledger.totals().ofSession(null, "s")).isEqualTo(Sums.NONE);
    }

    @Test
    void filtersAndPagesSelectExactly() {
        Receipts receipts = open().receipts();
        Receipt a = receipt("a", now, "one", "s", true);
        Receipt b = receipt("b", now, "two", "s", true);
        Receipt c = receipt("c", now.plusSeconds(1), "one", "t", true);
        List.of(c, a, b).forEach(receipts::record);

        assertThat(receipts.newest(ALL, null, 2)).containsExactly(c, b);
        assertThat(receipts.newest(ALL, b, 2)).containsExactly(a);
        assertThat(receipts.newest(ALL.between(now, c.time()), null, 9)).containsExactly(b, a);
        assertThat(receipts.newest(ALL.withRoute("route-one"), null, 9)).containsExactly(c, a);
        assertThat(receipts.newest(ALL.withParent("task-two"), null, 9)).containsExactly(b);
        assertThat(receipts.ofSession("one", "s")).containsExactly(a);
        assertThat(receipts.ofSession(null, "s")).containsExactly(a, b);
    }

    @Test
    void aFollowerMissesNothingFromTwoWriters() throws Exception {
        List<Receipts> writers = List.of(open().receipts(), open().receipts());
        Receipts follower = open().receipts();
        List<Receipt> seen = new ArrayList<>();

        inParallel(3, role -> {
            if (role < 2) {
                for (int i = 0; i < 600; i++) {
                    writers.get(role).record(receipt(role + "-" + i));
                }
                return;
            }
            for (long cursor = 0; seen.size() < 1_200; ) {
                Receipts.Page page = follower.after(cursor, ALL, 100);
                seen.addAll(page.receipts());
                cursor = page.cursor();
            }
        });

        assertThat(seen).extracting(Receipt::id).hasSize(1_200).doesNotHaveDuplicates();
    }

    @Test
    void receiptsAreKeptUntilARetentionIsSet() {
        Ledger ledger = open();
        for (int i = 0; i < 600; i++) {
            ledger.receipts().record(receipt("old" + i));
        }
        pass(Duration.ofSeconds(1));
        Receipt young = receipt("young");
        ledger.receipts().record(young);
        ledger.receipts().flush();
        pass(Duration.ofDays(30));

        ledger.sweep();
        assertThat(ledger.receipts().newest(ALL, null, 1_000)).hasSize(601);

        ledger.keepReceiptsFor(Duration.ofDays(30));
        ledger.sweep();
        assertThat(ledger.receipts().newest(ALL, null, 1_000)).containsExactly(young);
    }
}
