package dev.turnout.ledger.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.routing.internal.store.StoreException;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A connection URL as {@code psql} takes it, split so that the password never travels with the address.
 *
 * @param address the hosts and the database, which may be shown
 * @param properties the user, the password and the query's options, by the JDBC driver's names
 */
record PostgresUrl(String address, Map<String, String> properties) {
    private static final Pattern FORM = Pattern.compile("\\w+://(?:(?<user>[^:/?]*)(?::(?<password>[^/?]*))?@)?"
            + "(?<address>(?:(?:[\\w.-]++|\\[[\\p{XDigit}:.]++])(?::\\d{1,5})?,?)++)(?<database>/[^?@]*+)?"
            + "(?:\\?(?<options>.*))?");

    static PostgresUrl parse(String url) {
        Matcher parts = FORM.matcher(url);
        if (!parts.matches()) {
            throw malformed();
        }
        Map<String, String> properties = new HashMap<>();
        for (String name : new String[] {"user", "password"}) {
            if (parts.group(name) != null) {
                properties.put(name, decode(parts.group(name)));
            }
        }
        if (parts.group("options") != null) {
            for (String option : parts.group("options").split("&", -1)) {
                String[] pair = option.split("=", 2);
                if (pair.length == 2) {
                    properties.put(decode(pair[0]), decode(pair[1]));
                }
            }
        }
        String database = parts.group("database");
        return new PostgresUrl(parts.group("address") + (database == null ? "/" : database), properties);
    }

    private static String decode(String text) {
        try {
            // Only in a form does a plus stand for a space.
            return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw malformed();
        }
    }

    private static StoreException malformed() {
        return new StoreException(
                "The store's URL must read postgres://USER:PASSWORD@HOST:PORT/DATABASE."
                        + " In a password, write / as %2F, ? as %3F and % as %25.",
                null);
    }

    @Override
    public String toString() {
        return "postgres://" + address;
    }
}
