package dev.turnout.cli.internal.keys;

import dev.turnout.engine.internal.config.Dollars;
import dev.turnout.engine.internal.config.LedgerConfig;
import dev.turnout.ledger.internal.Allowance;
import dev.turnout.ledger.internal.Key;
import dev.turnout.ledger.internal.Window;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.config.Suggestions;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments that set a key's terms. Whatever they do not mention stays as it is. */
final class KeyTerms {
    private static final Pattern ALLOWANCE = Pattern.compile("(DAY|WEEK|MONTH|SESSION)[=:]([^:]*)(?::(ALL|TOP_TIER))?");

    private static final String NONE = "none";

    @Parameters(paramLabel = "NAME", description = "What receipts and reports call the key.")
    private String name = "";

    @Option(
            names = "--allowance",
            paramLabel = "WINDOW=USD[:top_tier]",
            description = "A hard limit for a day, week, month or session, such as day=5. Repeat it for more."
                    + " day=none removes one.")
    private List<String> allowances = new ArrayList<>();

    @Option(
            names = "--route",
            paramLabel = "ID",
            split = ",",
            description = "A route that the key may use. Default: all.")
    private List<String> routes = new ArrayList<>();

    @Option(names = "--all-routes", description = "Let it use every route.")
    private boolean allRoutes;

    @Option(
            names = "--requests-per-minute",
            paramLabel = "N|none",
            description = "The most requests that it may send in any minute.")
    private @Nullable String requestsPerMinute;

    @Option(
            names = "--max-concurrent",
            paramLabel = "N|none",
            description = "The most requests that it may have running at once.")
    private @Nullable String maxConcurrent;

    @Option(
            names = "--admin",
            negatable = true,
            description = "Let it see every receipt and report, and change settings.")
    private @Nullable Boolean admin;

    String name() {
        return name;
    }

    boolean isEmpty() {
        return allowances.isEmpty()
                && routes.isEmpty()
                && !allRoutes
                && requestsPerMinute == null
                && maxConcurrent == null
                && admin == null;
    }

    Key newKey(LedgerConfig accounting) {
        try {
            return applyTo(new Key(name, false, null, List.of()), accounting);
        } catch (IllegalArgumentException e) {
            throw new ConfigException(String.valueOf(e.getMessage()), e);
        }
    }

    Key applyTo(Key old, LedgerConfig accounting) {
        return new Key(
                old.name(),
                admin == null ? old.admin() : admin,
                routes(old, accounting.routeIds()),
                allowances(old),
                rateLimit("--requests-per-minute", requestsPerMinute, old.requestsPerMinute()),
                rateLimit("--max-concurrent", maxConcurrent, old.maxConcurrent()));
    }

    /** Routes are checked where there is a routes file to check them against. */
    private @Nullable List<String> routes(Key old, List<String> known) {
        if (routes.isEmpty()) {
            return allRoutes ? null : old.routes();
        }
        if (allRoutes) {
            throw new ConfigException("give either --route or --all-routes");
        }
        for (String route : routes) {
            if (!known.isEmpty() && !known.contains(route)) {
                throw new ConfigException("no route has the id `" + route + "`; " + Suggestions.remedy(route, known));
            }
        }
        return routes;
    }

    private List<Allowance> allowances(Key old) {
        Map<String, Allowance> byName = new LinkedHashMap<>();
        old.allowances().forEach(allowance -> byName.put(allowance.name(), allowance));
        Set<String> named = new HashSet<>();
        for (String text : allowances) {
            Matcher parts = parse(text);
            boolean remove = parts.group(2).equalsIgnoreCase(NONE);
            Allowance allowance = new Allowance(
                    Window.valueOf(parts.group(1)),
                    parts.group(3) == null ? Allowance.Scope.ALL : Allowance.Scope.valueOf(parts.group(3)),
                    remove ? BigDecimal.ZERO : dollars(parts.group(2), text));
            if (!named.add(allowance.name())) {
                throw new ConfigException("two allowances have the same window and scope; keep one");
            }
            if (!remove) {
                byName.put(allowance.name(), allowance);
            } else if (byName.remove(allowance.name()) == null) {
                throw new ConfigException(
                        "--allowance " + text + ": the key has no " + allowance.name() + " allowance to remove");
            }
        }
        return List.copyOf(byName.values());
    }

    private static @Nullable Integer rateLimit(String option, @Nullable String text, @Nullable Integer old) {
        if (text == null) {
            return old;
        }
        if (text.strip().equalsIgnoreCase(NONE)) {
            return null;
        }
        int limit = text.strip().matches("\\d{1,9}") ? Integer.parseInt(text.strip()) : 0;
        if (limit < 1 || limit > Key.MAX_RATE_LIMIT) {
            throw new ConfigException(
                    option + " " + text + ": write a whole number from 1 to " + Key.MAX_RATE_LIMIT + ", or none");
        }
        return limit;
    }

    private static BigDecimal dollars(String amount, String text) {
        return Dollars.parse(amount)
                .orElseThrow(() -> new ConfigException("--allowance " + text + ": USD must be " + Dollars.FORM));
    }

    private static Matcher parse(String text) {
        Matcher parts = ALLOWANCE.matcher(text.replace(" ", "").toUpperCase(Locale.ROOT));
        if (!parts.matches()) {
            throw new ConfigException("--allowance " + text + ": write day, week, month or session, then = and the"
                    + " dollars, such as day=5 or month=40:top_tier");
        }
        return parts;
    }
}
