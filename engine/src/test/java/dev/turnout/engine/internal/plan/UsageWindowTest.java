package dev.turnout.engine.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsageWindowTest {
    private static final Instant NOW = Instant.parse("2026-10-22T09:30:00Z");
    private static final UsageWindow WINDOW = new UsageWindow(
            List.of(
                    new Gauge("day", false, "Aujourd’hui", Gauge.FULL, NOW.plusSeconds(60)),
                    new Gauge("top_tier", true, "Large", Gauge.FULL, NOW.plusSeconds(120)),
                    new Gauge("month", false, "Month", 9_999, NOW.plusSeconds(180))),
            true,
            new BigDecimal("1.239000"),
            null);

    private static Map<String, String> headersWith(String suffix, String value) {
        Map<String, String> headers = new HashMap<>(WINDOW.headers(null));
        headers.put(UsageWindow.HEADERS + suffix, value);
        return headers;
    }

    @Test
    void whatIsWrittenIsReadBackFromBothForms() {
        assertThat(UsageWindow.ofHeaders(WINDOW.headers("payg"), NOW)).contains(WINDOW);
        assertThat(UsageWindow.ofAccount(WINDOW.account().toString(), NOW)).contains(WINDOW);
        assertThat(WINDOW.headers(null).values()).allMatch(value -> value.matches("[ -~]+"));
    }

    @Test
    void ofSeveralFullGaugesTheLastToResetBlocksAndEndedPeriodsAreForgotten() {
        assertThat(WINDOW.blocking().orElseThrow().id()).isEqualTo("top_tier");
        assertThat(WINDOW.stillTrueAt(NOW.plusSeconds(120)).orElseThrow().blocking())
                .isEmpty();
    }

    @Test
    void badEntriesAreDroppedAndTheRestKeepTheirOrder() {
        String gauges = """
                [{"id":"week","scope":"all","used_bp":0,"resets_at_ms":99999999999999999999},
                 {"id":"week","scope":"all","used_bp":1}, {"id":"a","scope":"images","used_bp":1},
                 {"id":"b","scope":"all","used_bp":10001}, {"id":"c","scope":"all","used_bp":0.5},
                 {"id":"d","scope":"all","used_bp":"1"}, {"id":"e","scope":"all","used_bp":-1}, null, 7,
                 {"id":"burst","scope":"all","used_bp":5,"resets_at_ms":4102444800000}]""";

        assertThat(UsageWindow.ofHeaders(headersWith("window-gauges", gauges), NOW)
                        .orElseThrow()
                        .gauges())
                .containsExactly(
                        new Gauge("week", false, "This week", 0, null), new Gauge("burst", false, "burst", 5, null));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            version          | 2
            denominator-kind | subscription_cap
            purchased-micros | 1.5
            remaining-usd    | lots
            paid-access      | maybe
            window-gauges    | [{
            window-gauges    | [{"id":"top_tier","scope":"top_tier","used_bp":1}]
            """)
    void oneMalformedHeaderVoidsTheSet(String suffix, String value) {
        assertThat(UsageWindow.ofHeaders(headersWith(suffix, value), NOW)).isEmpty();
    }
}
