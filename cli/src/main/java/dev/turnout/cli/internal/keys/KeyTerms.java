package dev.turnout.cli.internal.keys;

import dev.turnout.engine.internal.allowance.Dollars;
import dev.turnout.engine.internal.config.Accounting;
import dev.turnout.ledger.internal.Allowance;
import dev.turnout.ledger.internal.Key;
import dev.turnout.ledger.internal.Window;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.config.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments that describe a new key. */
final class KeyTerms {
    private static final Pattern ALLOWANCE = Pattern.compile("(DAY|WEEK|MONTH|SESSION)[=:]([^:]*)(?::(ALL|TOP_TIER))?");

    @Parameters(paramLabel = "NAME", description = "What receipts and reports call the key.")
    private String name = "";

    @Option(
            names = "--allowance",
            paramLabel = "WINDOW=USD[:top_tier]",
            description = "A hard limit for a day, week, month or session, such as day=5. Repeat it for more.")
    private List<String> allowances = new ArrayList<>();

    @Option(
            names = "--route",
            paramLabel = "ID",
            split = ",",
            description = "A route that the key may use. Default: all.")
    private List<String> routes = new ArrayList<>();

    @Option(names = "--admin", description = "Let it see every receipt and report, and change settings.")
    private boolean admin;

    /** Routes are checked where there is a routes file to check them against. */
    Key key(Accounting accounting) {
        List<String> known = accounting.routeIds();
        for (String route : routes) {
            if (!known.isEmpty() && !known.contains(route)) {
                throw new ConfigException("no route has the id `" + route + "`; " + Spelling.remedy(route, known));
            }
        }
        try {
            return new Key(
                    name,
                    admin,
                    routes.isEmpty() ? null : routes,
                    allowances.stream().map(KeyTerms::allowance).toList());
        } catch (IllegalArgumentException e) {
            throw new ConfigException(String.valueOf(e.getMessage()), e);
        }
    }

    private static Allowance allowance(String text) {
        Matcher parts = ALLOWANCE.matcher(text.replace(" ", "").toUpperCase(Locale.ROOT));
        if (!parts.matches()) {
            throw new ConfigException("--allowance " + text + ": write day, week, month or session, then = and the"
                    + " dollars, such as day=5 or month=40:top_tier");
        }
        return new Allowance(
                Window.valueOf(parts.group(1)),
                parts.group(3) == null ? Allowance.Scope.ALL : Allowance.Scope.valueOf(parts.group(3)),
                Dollars.parse(parts.group(2))
                        .orElseThrow(
                                () -> new ConfigException("--allowance " + text + ": USD must be " + Dollars.FORM)));
    }
}
