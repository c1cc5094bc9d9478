package dev.turnout.routing.internal.price;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.billing.BilledItem;
import dev.turnout.wire.internal.billing.BillingOptions;
import dev.turnout.wire.internal.billing.BillingReport;
import dev.turnout.wire.internal.billing.ServiceTiers;
import dev.turnout.wire.internal.model.ModelTable;
import dev.turnout.wire.internal.model.Vendor;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class BuiltInPricesTest {
    private static Optional<BigDecimal> cost(Listing listing, Instant time, String tier, Usage usage, long searches) {
        Tariff tariff = new Tariff(listing.id(), false, null, BillingOptions.NONE, name -> Optional.of(listing));
        Map<BilledItem, Long> items = searches == 0 ? Map.of() : Map.of(BilledItem.WEB_SEARCH, searches);
        BillingReport report = new BillingReport(null, tier, null, null, false, null, List.of(), items);
        return Optional.ofNullable(
                tariff.charge(usage, report, BillingOptions.NONE, time).usd());
    }

    private static Listing listing(String provider, String model) {
        return Catalogue.builtIn()
                .everywhere(model)
                .filter(each -> each.provider().equals(provider))
                .findFirst()
                .orElseThrow();
    }

    @ParameterizedTest
    @CsvSource({
        "deepseek, deepseek-v4-pro, 100000, 2026-12-30T12:00:00Z, 0.0858",
        "deepseek, deepseek-v4-pro, 100000, 2026-12-30T07:00:00Z, 0.1716",
        "deepseek, deepseek-v4-pro, 100000, 2027-01-02T07:00:00Z, 0.0858",
        "openai, gpt-5.5, 300000, 2026-12-30T12:00:00Z, 3.45",
        "anthropic, claude-sonnet-5, 100000, 2026-12-30T12:00:00Z, 0.30"
    })
    void pricesFollowTheHourTheDayAndThePromptsLength(
            String provider, String model, long input, Instant time, BigDecimal usd) {
        assertThat(cost(listing(provider, model), time, null, Usage.of(input, 10_000), 0)
                        .orElseThrow())
                .isEqualByComparingTo(usd);
    }

    /** The reference is what the genai-prices package calculated when the table was generated. */
    @Test
    void everyCostEqualsThatOfGenaiPricesOrIsUnknownForAStatedReason() {
        JsonNode reference = Json.MAPPER.readTree(getClass().getResourceAsStream("genai-prices-costs.json"));
        List<String> differences = new ArrayList<>();
        int compared = 0;
        for (JsonNode row : reference.path("rows")) {
            String model = row.path("model").asString();
            Listing listing = listing(row.path("provider").asString(), model);
            String tier = ServiceTiers.of(
                    row.path("service_tier").asString(row.path("speed").asString("")));
            for (int i = 0; i < reference.path("samples").size(); i++) {
                JsonNode sample = reference.path("samples").get(i);
                JsonNode theirs = row.path("costs").get(i);
                Instant time = LocalDate.parse(reference.path("day").asString())
                        .atTime(sample.path("hour").intValue(), 0)
                        .toInstant(ZoneOffset.UTC);
                Usage usage = new Usage(
                        sample.path("input").asLong(0),
                        sample.path("cache_read").asLong(0),
                        sample.path("cache_write").asLong(0),
                        sample.path("cache_write_1h").asLong(0),
                        sample.path("output").asLong(0),
                        0);
                Optional<BigDecimal> ours = cost(
                        listing, time, tier, usage, sample.path("web_searches").asLong(0));
                if (theirs.isNull() || (ours.isEmpty() && billedByWhatNoReplyCounts(listing.provider(), model))) {
                    continue;
                }
                compared++;
                if (ours.isEmpty() || ours.get().compareTo(theirs.decimalValue()) != 0) {
                    differences.add(row + " sample " + i + ": " + ours);
                }
            }
        }
        assertThat(differences).isEmpty();
        assertThat(compared).isGreaterThan(3000);
    }

    /** Models that search on every call charge a fee for it, which genai-prices leaves out or cannot get from a reply. */
    private static boolean billedByWhatNoReplyCounts(String provider, String model) {
        return ModelTable.section("providers")
                .valueStream()
                .anyMatch(entry -> CatalogueFile.id(entry).equals(provider)
                        && Catalogue.patternFinds(entry, "fee_per_call_models", model));
    }

    @Test
    void initNamesOnlyModelsThatAreCurrentAndPriced() {
        LocalDate generated = Catalogue.builtIn().date().orElseThrow();
        for (JsonNode starter : ModelTable.section("init")) {
            String address = Vendor.withId(starter.path("vendor").asString())
                    .orElseThrow()
                    .baseUrl();
            Stream.of("weak", "judge", "strong")
                    .filter(starter::has)
                    .map(role -> starter.path(role).asString())
                    .forEach(model -> {
                        Listing listing =
                                PriceLookup.in(null).find(address, "", model).orElseThrow();
                        assertThat(listing.retired(generated)).as(model).isFalse();
                        // NVIDIA, which gives only the cheap model, publishes no prices.
                        assertThat(listing.at(generated
                                                .atStartOfDay(ZoneOffset.UTC)
                                                .toInstant())
                                        .isPresent())
                                .as(model)
                                .isEqualTo(starter.has("strong"));
                    });
        }
    }
}
