package dev.turnout.routing.internal.price;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.routing.Price;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.billing.BillingOptions;
import dev.turnout.wire.internal.billing.BillingReport;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PricingTest {
    static final Instant NOON = Instant.parse("2026-10-22T12:00:00Z");
    static final Usage MILLION = Usage.of(1_000_000, 0);
    static final Catalogue CATALOGUE = catalogue("""
            [{"id": "maker", "api_pattern": "https://api\\\\.maker\\\\.example", "model_match": {"starts_with": "m-"}, "models": [
               {"id": "m-1", "match": {"or": [{"equals": "M-1"}, {"regex": "^m-1-\\\\d+$"}]}, "prices": {"input_mtok": 1, "output_mtok": 2}},
               {"id": "m-long", "match": {"equals": "m-long"}, "prices": {"output_mtok": 0,
                "input_mtok": {"base": 1, "tiers": [{"start": 100, "price": 2}]},
                "cache_read_mtok": {"base": 0.1, "tiers": [{"start": 100, "price": 0.2}]}}},
               {"id": "m-timed", "match": {"equals": "m-timed"}, "prices": [
                {"prices": {"input_mtok": 1, "output_mtok": 1}},
                {"constraint": {"start_time": "22:00:00Z", "end_time": "02:00:00Z"}, "prices": {"input_mtok": 2, "output_mtok": 1}},
                {"constraint": {"start_date": "2027-01-01"}, "prices": {"input_mtok": 3, "output_mtok": 1}}]}]},
             {"id": "reseller", "api_pattern": "https://resell\\\\.example", "models": [
               {"id": "m-1", "match": {"equals": "m-1"}, "prices": {"input_mtok": 9, "output_mtok": 9}}]}]
            """);

    private static Catalogue catalogue(String json) {
        return CatalogueFile.catalogue(Json.MAPPER.readTree(json), "a test", null);
    }

    private static Tariff tariff(boolean subscription, Price configured, Listing listing) {
        return new Tariff("m", subscription, configured, BillingOptions.NONE, name -> Optional.ofNullable(listing));
    }

    private static Tariff.Charge charge(Tariff tariff, BigDecimal reported, String tier) {
        return tariff.charge(
                MILLION,
                new BillingReport(reported, tier, null, null, false, null, List.of(), Map.of()),
                BillingOptions.NONE,
                NOON);
    }

    private static Listing listing(String model) {
        return CATALOGUE.find("https://api.maker.example/v1", "any", model).orElseThrow();
    }

    @Test
    void theFirstSourceThatKnowsCounts() {
        Price seven = Price.of(BigDecimal.valueOf(7), BigDecimal.ZERO);
        Listing builtIn = Catalogue.builtIn()
                .find("http://localhost", "x", "claude-haiku-4-5-20251001")
                .orElseThrow();
        BigDecimal reported = new BigDecimal("0.3");

        assertThat(Stream.of(
                        charge(tariff(true, seven, null), reported, null),
                        charge(tariff(false, seven, listing("m-1")), reported, null),
                        charge(tariff(false, seven, listing("m-1")), null, null),
                        charge(tariff(false, null, listing("m-long")), null, null),
                        charge(tariff(false, null, builtIn), null, null)))
                .extracting(charge -> charge.source() + " " + charge.usd().toPlainString())
                .containsExactly("SUBSCRIPTION 0", "PROVIDER 0.3", "CONFIG 7", "CATALOGUE 2", "BUILTIN 1");
    }

    @Test
    void whatIsNotKnownIsNotZero() {
        Tariff listed = tariff(false, null, listing("m-1"));

        assertThat(charge(tariff(false, null, null), null, null).usd()).isNull();
        assertThat(listed.charge(null, NOON).usd()).isNull();
        assertThat(charge(listed, null, "fast").usd())
                .as("a tier without a price")
                .isNull();
    }

    @ParameterizedTest
    @CsvSource({
        "https://api.maker.example/v1, x, m-1-2026, 1",
        "https://resell.example, maker, m-1, 9",
        "https://resell.example, x, m-long,",
        "http://localhost, x, M-1,",
        "http://localhost, reseller, m-1, 9",
        "http://localhost, x, m-2,"
    })
    void theAddressSaysWhosePriceApplies(String url, String client, String model, BigDecimal price) {
        assertThat(CATALOGUE
                        .find(url, client, model)
                        .flatMap(found -> found.at(NOON))
                        .map(found -> found.cost(MILLION)))
                .isEqualTo(Optional.ofNullable(price));
    }

    @ParameterizedTest
    @CsvSource({
        "2026-10-22T12:00:00Z, 1",
        "2026-10-22T23:00:00Z, 2",
        "2026-10-23T01:59:00Z, 2",
        "2027-01-01T00:00:00Z, 3"
    })
    void aPriceMayDependOnTheTime(Instant time, String price) {
        assertThat(listing("m-timed").at(time).orElseThrow().cost(MILLION)).isEqualByComparingTo(price);
    }

    @Test
    void aLongPromptRaisesTheCachePriceToo() {
        Price price = listing("m-long").at(NOON).orElseThrow();

        assertThat(price.cost(new Usage(10, 90, 0, 0, 0, 0))).isEqualByComparingTo("0.000019");
        assertThat(price.cost(new Usage(11, 90, 0, 0, 0, 0))).isEqualByComparingTo("0.00004");
    }
}
