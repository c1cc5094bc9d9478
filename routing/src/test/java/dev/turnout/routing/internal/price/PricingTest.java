package dev.turnout.routing.internal.price;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.turnout.routing.Price;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class PricingTest {
    static final Instant NOON = Instant.parse("2026-10-22T12:00:00Z");
    static final Usage MILLION = Usage.of(1_000_000, 0);
    static final Catalogue CATALOGUE = Catalogue.read(new ByteArrayInputStream("""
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
            """.getBytes(UTF_8)));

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
                        new Tariff(true, seven, null, null).charge(MILLION, reported, false, NOON),
                        new Tariff(false, seven, listing("m-long"), builtIn).charge(MILLION, reported, false, NOON),
                        new Tariff(false, null, listing("m-long"), builtIn).charge(MILLION, reported, false, NOON),
                        new Tariff(false, null, listing("m-long"), builtIn).charge(MILLION, null, false, NOON),
                        new Tariff(false, null, null, builtIn).charge(MILLION, null, false, NOON)))
                .extracting(charge -> charge.source() + " " + charge.usd().toPlainString())
                .containsExactly("SUBSCRIPTION 0", "CONFIG 7", "PROVIDER 0.3", "CATALOGUE 2", "BUILTIN 1");
    }

    @Test
    void whatIsNotKnownIsNotZero() {
        Tariff listed = new Tariff(false, null, listing("m-1"), null);

        assertThat(new Tariff(false, null, null, null)
                        .charge(MILLION, null, false, NOON)
                        .usd())
                .isNull();
        assertThat(listed.charge(null, null, false, NOON).usd()).isNull();
        assertThat(listed.charge(MILLION, null, true, NOON).usd())
                .as("a paid tier")
                .isNull();
    }

    @ParameterizedTest
    @CsvSource({
        "https://api.maker.example/v1, x, m-1-2026, 1",
        "https://resell.example, maker, m-1, 9",
        "https://resell.example, x, m-long,",
        "http://localhost, x, M-1, 1",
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

    @Test
    void theBuiltInTableAgreesWithThePublicCatalogue() throws IOException {
        Path file = Path.of(System.getProperty("turnout.shared"), "data", "genai-prices.json");
        assumeTrue(Files.exists(file), "the public catalogue is not here");
        Catalogue published = Catalogue.read(new ByteArrayInputStream(Files.readAllBytes(file)));
        for (JsonNode provider : Json.MAPPER.readTree(Catalogue.class.getResourceAsStream("builtin-prices.json"))) {
            Instant checked = Instant.parse(provider.path("checked").asString() + "T12:00:00Z");
            String name = provider.path("id").asString();
            for (String model : provider.path("models").findValuesAsString("id")) {
                for (Usage usage :
                        List.of(new Usage(1, 10, 100, 1000, 10_000, 0), new Usage(900_000, 10, 100, 1000, 7, 0))) {
                    Function<Catalogue, BigDecimal> cost = catalogue -> catalogue
                            .find("", name, model)
                            .orElseThrow()
                            .at(checked)
                            .orElseThrow()
                            .cost(usage);
                    assertThat(cost.apply(Catalogue.builtIn())).as(model).isEqualByComparingTo(cost.apply(published));
                }
            }
        }
    }
}
