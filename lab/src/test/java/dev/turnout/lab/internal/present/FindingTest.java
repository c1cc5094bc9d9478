package dev.turnout.lab.internal.present;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FindingTest {
    private Instant now = Instant.parse("2026-10-22T09:30:00Z");

    private static Finding about(String name) {
        Chart.Axis axis = new Chart.Axis(name, AxisUnit.USD, true);
        Chart.Point point = new Chart.Point(1, 2, null, new Chart.Range(1.5, 2.5), name);
        return new Finding(
                name,
                List.of(
                        new FindingTable(
                                name,
                                List.of(FindingTable.words("model"), FindingTable.figures("cost")),
                                List.of(List.of(name, "$11.45"), List.of("b", "$0.72"))),
                        new BarChart(
                                name,
                                AxisUnit.SHARE,
                                List.of(name),
                                List.of(new BarChart.Series(name, List.of(0.104)))),
                        new Chart(name, axis, axis, List.of(new Chart.Series(name, true, List.of(point)))),
                        new FindingBlock.Note(name)),
                List.of(name + " wins."));
    }

    @Test
    void aTerminalGetsAlignedTablesAndTheConclusionLast() {
        assertThat(PlainText.of(about("strong"))).isEqualTo("""
                        strong

                        strong
                          model     cost
                          strong  $11.45
                          b        $0.72

                        strong

                        strong wins.
                        """);
    }

    @Test
    void namesStayTextInEveryForm() {
        Finding finding = about("\"><b>\033[2J");
        assertThat(PlainText.of(finding)).doesNotContain("\033");
        assertThat(HtmlPage.of(finding))
                .contains("&quot;>&lt;b>", "10.4%", "<svg")
                .doesNotContain("<b>", "\033");
    }

    @ParameterizedTest
    @CsvSource({"0,$0.00", "11.449,$11.45", "0.0335,$0.034", "0.0000037,$0.0000037", "-1234.5,'-$1,234.50'"})
    void dollarsNeverHideACost(BigDecimal usd, String shown) {
        assertThat(Figures.dollars(usd)).isEqualTo(shown);
    }

    @ParameterizedTest
    @CsvSource({"0,0", "0.3,0.3", "0.304,0.766", "-4,1e7", "0.00001,0.00002"})
    void anAxisCoversItsValuesWithAFewTicks(double low, double high) {
        Axis scale = Axis.covering(DoubleStream.of(low, high), new Chart.Axis("", AxisUnit.NUMBER, false));
        assertThat(List.of(scale.fraction(low), scale.fraction(high))).allMatch(at -> at > -1e-6 && at < 1 + 1e-6);
        assertThat(scale.ticks()).hasSizeBetween(2, 8);
    }

    @Test
    void progressIsSilentOnShortWorkAndSparingInALog() {
        StringWriter err = new StringWriter();
        ProgressMeter progress = new ProgressMeter(new PrintWriter(err), false, () -> now);
        for (int second = 0; second < 12; second++) {
            progress.show("Runs", second, 12);
            now = now.plusSeconds(1);
        }
        assertThat(err).hasToString("Runs: 1 of 12\nRuns: 11 of 12\n");
    }

    @Test
    void theNewestResultsOfEachCommandAreKept(@TempDir Path home) throws IOException {
        SavedResults results = new SavedResults(home, () -> now);
        results.save("eval", about("paid for"), Json.object().put("verdict", "route"));
        for (int i = 0; i <= SavedResults.KEPT; i++) {
            now = now.plusSeconds(1);
            results.save("replay", about("replay " + i), Json.object());
        }
        List<SavedResults.Result> all = results.all();
        assertThat(all).hasSize(SavedResults.KEPT + 1);
        assertThat(all.getFirst().finding()).isEqualTo(about("replay " + SavedResults.KEPT));
        assertThat(all.getLast().data().path("verdict").asString()).isEqualTo("route");
        assertThat(results.find(all.getLast().id())).contains(all.getLast());
        assertThat(results.find("../evidence/" + all.getLast().id())).isEmpty();
    }

    @Test
    void aDamagedOrNewerFileHidesNoOtherResult(@TempDir Path home) throws IOException {
        SavedResults results = new SavedResults(home, () -> now);
        Files.writeString(results.save("eval", about("cut"), Json.object()), "{\"version\": 1, ");
        Files.writeString(results.save("eval", about("newer"), Json.object()), "{\"version\": 2}");
        results.save("eval", about("whole"), Json.object());
        assertThat(results.all()).extracting(result -> result.finding().title()).containsExactly("whole");
    }
}
