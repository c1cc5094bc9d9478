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
public record RoutesConfig(
        Map<String, Provider> clients,
        Map<String, ModelTarget> targets,
        RouteTable routes,
        @Nullable Provider fallbackClient,
        Duration responseHistory,
        LedgerConfig accounting,
        Keyring keyring,
        Secrets secrets,
        ConnectionSettings connection,
        Tariffs tariffs,
        List<String> warnings) {

    /** This config with one route in place of its own, and no raw proxy. */
    public RoutesConfig only(RouteConfig routeConfig) {
        return new RoutesConfig(
                clients,
                targets,
                new RouteTable(List.of(routeConfig)),
                null,
                responseHistory,
                accounting,
                keyring,
                secrets,
                connection,
                tariffs,
                warnings);
    }
}
