package dev.turnout.engine.internal.config;

import dev.turnout.routing.Settings;
import dev.turnout.wire.internal.billing.BillingOptions;
import java.net.URI;
import java.time.Duration;
import java.util.Map;

/** One entry of {@code decision_targets}: a model that answers multiple-choice questions with probabilities. */
public final class DecisionTarget extends PricedTarget {
    /** The API of a decision model. */
    public enum Api {
        SYSTEM_ONE,
        OPENAI_DECISIONS
    }

    /** One entry of {@code decision_clients}. */
    public record Client(
            String name, Api api, URI endpoint, ConnectionSettings connection, Secret key, Duration timeout) {
        static Client read(String name, Settings table, ConnectionSettings shared, Map<String, String> environment) {
            return new Client(
                    name,
                    table.get("format").oneOf(Api.class),
                    ConnectionSettings.webAddress(table.get("endpoint")),
                    shared.overriddenBy(table),
                    Secret.fromEnvironment(table.get("api_key_env"), environment),
                    Duration.ofMillis(table.get("timeout_ms").integer(1)));
        }
    }

    private final Client client;

    private DecisionTarget(String name, Settings table, Client client, Tariffs prices) {
        super(
                name,
                table.get("id").name(),
                prices.tariff(
                        table.get("id").name(),
                        client.endpoint(),
                        client.name(),
                        ModelFacts.readBilling(table),
                        BillingOptions.NONE,
                        false),
                prices.clock());
        this.client = client;
    }

    static DecisionTarget read(String name, Settings table, Map<String, Client> clients, Tariffs prices) {
        return new DecisionTarget(name, table, ModelTarget.named(table.get("decision_client"), clients), prices);
    }

    public Client client() {
        return client;
    }

    @Override
    public String provider() {
        return client.name();
    }

    @Override
    public String vendor() {
        return client.endpoint().getRawAuthority();
    }
}
