package dev.turnout.engine.internal.plan;

import dev.turnout.wire.internal.Json;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The state of a plan, ours or a provider's, in the two forms that Hermes Agent reads: response headers and an account.
 *
 * @param creditUsd null when not stated
 */
public record UsageWindow(
        List<Gauge> gauges,
        boolean keepGoing,
        @Nullable BigDecimal creditUsd,
        @Nullable String pausedReason) {
    /** What the names of its headers begin with. */
    public static final String HEADERS = "x-nous-credits-";

    private static final Pattern MICROS = Pattern.compile("-?\\d{1,18}");
    private static final Pattern DOLLARS = Pattern.compile("-?\\d{1,12}(\\.\\d{1,12})?");
    private static final Pattern BOOLEAN = Pattern.compile("(?i)true|false");

    /** The form of each header whose name ends so. One malformed value voids them all. */
    private static final Map<String, Pattern> FORMS =
            Map.of("-micros", MICROS, "-as-of-ms", MICROS, "-usd", DOLLARS, "-paid-access", BOOLEAN);

    /** Reads headers with lower-case names. */
    public static Optional<UsageWindow> ofHeaders(Map<String, String> headers, Instant now) {
        if (!"1".equals(headers.get(HEADERS + "version"))
                || !"usage_window".equals(headers.get(HEADERS + "denominator-kind"))
                || !headers.entrySet().stream().allMatch(UsageWindow::wellFormed)) {
            return Optional.empty();
        }
        String purchased = headers.get(HEADERS + "purchased-micros");
        return Optional.of(new UsageWindow(
                        Gauge.read(parse(headers.getOrDefault(HEADERS + "window-gauges", "")), now),
                        "on".equalsIgnoreCase(headers.get(HEADERS + "keep-going-on-credits")),
                        purchased == null ? null : new BigDecimal(purchased).movePointLeft(6),
                        headers.get(HEADERS + "window-paused-reason")))
                .filter(window -> !window.gauges.isEmpty());
    }

    /** Reads the rate limits of a Claude or a ChatGPT subscription from a response's headers. */
    static Optional<UsageWindow> ofSubscription(Map<String, String> headers) {
        List<Gauge> gauges = new ArrayList<>();
        for (String window : List.of("5h", "7d")) {
            String prefix = "anthropic-ratelimit-unified-" + window;
            gauge(
                            window,
                            window.equals("5h") ? "5 hours" : "7 days",
                            headers.get(prefix + "-utilization"),
                            Gauge.FULL,
                            headers.get(prefix + "-reset"))
                    .ifPresent(gauges::add);
        }
        for (String window : List.of("primary", "secondary")) {
            String prefix = "x-codex-" + window;
            String minutes = headers.getOrDefault(prefix + "-window-minutes", "");
            long hours = minutes.matches("\\d{1,9}") ? Math.round(Long.parseLong(minutes) / 60.0) : 0;
            gauge(
                            window,
                            hours == 0 ? window : hours > 24 ? hours / 24 + " days" : hours + " hours",
                            headers.get(prefix + "-used-percent"),
                            Gauge.FULL / 100,
                            headers.get(prefix + "-reset-at"))
                    .ifPresent(gauges::add);
        }
        return gauges.isEmpty() ? Optional.empty() : Optional.of(new UsageWindow(gauges, false, null, null));
    }

    private static Optional<Gauge> gauge(
            String id, String label, @Nullable String used, int basisPoints, @Nullable String resetSeconds) {
        return Optional.ofNullable(used)
                .filter(DOLLARS.asMatchPredicate())
                .map(share -> new Gauge(
                        id,
                        false,
                        label,
                        Math.clamp(Math.round(Double.parseDouble(share) * basisPoints), 0, Gauge.FULL),
                        resetSeconds != null && resetSeconds.matches("\\d{1,11}")
                                ? Instant.ofEpochSecond(Long.parseLong(resetSeconds))
                                : null));
    }

    /** Reads the body of {@code GET /api/oauth/account}. */
    static Optional<UsageWindow> ofAccount(String body, Instant now) {
        JsonNode account = parse(body);
        JsonNode window = account.path("usage_window");
        String credit =
                account.at("/paid_service_access/purchased_credits_remaining").asString("");
        String paused = Gauge.name(window.path("paused_reason"), "");
        return Optional.of(new UsageWindow(
                        Gauge.read(window.path("gauges"), now),
                        window.path("keep_going_on_credits").booleanValue(false),
                        DOLLARS.matcher(credit).matches() ? new BigDecimal(credit) : null,
                        paused.isEmpty() ? null : paused))
                .filter(found -> !found.gauges.isEmpty());
    }

    static List<String> featured(String account) {
        return parse(account)
                .at("/usage_window/featured_model_ids")
                .valueStream()
                .map(id -> id.asString(""))
                .toList();
    }

    /** The headers of a response. Its source is {@code included} or {@code payg}, or null if nothing was paid for. */
    public Map<String, String> headers(@Nullable String spendSource) {
        Map<String, String> headers = new LinkedHashMap<>();
        headers.put(HEADERS + "version", "1");
        headers.put(HEADERS + "denominator-kind", "usage_window");
        headers.put(
                HEADERS + "window-gauges",
                Json.MAPPER.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII).writeValueAsString(gaugesJson()));
        headers.put(HEADERS + "keep-going-on-credits", keepGoing ? "on" : "off");
        if (spendSource != null) {
            headers.put(HEADERS + "spend-source", spendSource);
        }
        if (creditUsd != null) {
            BigDecimal micros = creditUsd.movePointRight(6).setScale(0, RoundingMode.DOWN);
            headers.put(HEADERS + "purchased-micros", micros.toPlainString());
            headers.put(
                    HEADERS + "purchased-usd",
                    creditUsd.setScale(2, RoundingMode.DOWN).toPlainString());
        }
        return headers;
    }

    /** The parts of an account's body that describe the plan. */
    public ObjectNode account() {
        ObjectNode account = Json.object();
        account.putObject("paid_service_access").put("allowed", true).put("purchased_credits_remaining", creditUsd);
        ObjectNode window = account.putObject("usage_window");
        window.set("gauges", gaugesJson());
        window.putArray("featured_model_ids");
        window.put("keep_going_on_credits", keepGoing)
                .put("auto_top_up_enabled", false)
                .put("paused_reason", pausedReason);
        return account;
    }

    /** The full gauge that resets last. */
    public Optional<Gauge> blocking() {
        return gauges.stream()
                .filter(Gauge::full)
                .max(Comparator.comparing(gauge -> gauge.resetsAt() == null ? Instant.MAX : gauge.resetsAt()));
    }

    /** An account may lag, so a response's headers can raise its gauges within the same period, but never lower them. */
    UsageWindow raisedBy(UsageWindow seen) {
        List<Gauge> raised = gauges.stream()
                .map(gauge -> seen.gauges.stream()
                        .filter(other -> other.id().equals(gauge.id())
                                && other.resetsAt() != null
                                && other.resetsAt().equals(gauge.resetsAt())
                                && other.usedBp() > gauge.usedBp())
                        .findAny()
                        .orElse(gauge))
                .toList();
        return new UsageWindow(raised, keepGoing, creditUsd, pausedReason);
    }

    /** This without the gauges whose periods have ended, of whose new periods nothing is known. */
    Optional<UsageWindow> stillTrueAt(Instant now) {
        List<Gauge> current = gauges.stream()
                .filter(gauge -> gauge.resetsAt() == null || gauge.resetsAt().isAfter(now))
                .toList();
        return Optional.of(new UsageWindow(current, keepGoing, creditUsd, pausedReason))
                .filter(window -> !current.isEmpty());
    }

    private ArrayNode gaugesJson() {
        return Json.MAPPER
                .createArrayNode()
                .addAll(gauges.stream().map(Gauge::json).toList());
    }

    private static boolean wellFormed(Map.Entry<String, String> header) {
        return !header.getKey().startsWith(HEADERS)
                || FORMS.entrySet().stream()
                        .filter(form -> header.getKey().endsWith(form.getKey()))
                        .allMatch(form ->
                                form.getValue().matcher(header.getValue()).matches());
    }

    private static JsonNode parse(String json) {
        try {
            return Json.MAPPER.readTree(json);
        } catch (JacksonException | NumberFormatException notJson) {
            return MissingNode.getInstance();
        }
    }
}
