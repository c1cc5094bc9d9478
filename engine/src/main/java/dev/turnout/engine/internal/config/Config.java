package dev.turnout.engine.internal.config;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A routes file, read and checked.
 *
 * @param fallbackClient where requests for unknown paths go
 * @param responseHistory how long a stored Responses conversation can be continued; zero keeps none
 * @param secrets every credential that the file names or holds
 */
public record Config(
        Map<String, Provider> clients,
        Map<String, ModelTarget> targets,
        RouteNames routes,
        @Nullable Provider fallbackClient,
        Duration responseHistory,
        Accounting accounting,
        Keyring keyring,
        Secrets secrets,
        List<String> warnings) {

    /** This config with one route in place of its own, and no raw proxy. */
    public Config only(Offering offering) {
        return new Config(
                clients,
                targets,
                new RouteNames(List.of(offering)),
                null,
                responseHistory,
                accounting,
                keyring,
                secrets,
                warnings);
    }
}
