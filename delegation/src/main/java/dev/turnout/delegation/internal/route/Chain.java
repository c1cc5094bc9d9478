package dev.turnout.delegation.internal.route;

import dev.turnout.delegation.backend.Placement;
import dev.turnout.delegation.backend.Placement.Field;
import dev.turnout.delegation.backend.RefusedException;
import dev.turnout.delegation.internal.settings.Placements;
import dev.turnout.engine.internal.config.Accounting;
import dev.turnout.engine.internal.config.Config;
import dev.turnout.engine.internal.config.Provider;
import dev.turnout.engine.internal.config.RoutesFile;
import dev.turnout.engine.internal.config.Secret;
import dev.turnout.routing.Settings;
import dev.turnout.routing.internal.config.Node;
import dev.turnout.routing.internal.config.Origin;
import dev.turnout.routing.internal.config.Table;
import dev.turnout.wire.Format;
import dev.turnout.wire.internal.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes a model and its fallbacks as a small routes file in memory, so that the engine runs it as any other route. */
final class Chain {
    /** What the routes file knows about a model holds for a child on the same model too. */
    private static final List<String> FACTS =
            List.of("price", "billing", "usage_level", "context_window", "max_output_tokens");

    /** Null leaves either to the provider. */
    record Asked(@Nullable Effort effort, @Nullable Tier tier) {}

    private final Seat seat;
    private final @Nullable Routes routes;
    private final ObjectNode file = Json.object().put("schema_version", 1);
    private final Map<String, String> keys = new HashMap<>();
    private final Map<String, Asked> asked = new LinkedHashMap<>();
    private final List<String> notes;

    /** @param notes what was asked for and has already been left out of the seat */
    Chain(Seat seat, @Nullable Routes routes, List<String> notes) {
        this.notes = new ArrayList<>(notes);
        this.seat = seat;
        this.routes = routes;
    }

    static Asked asked(Placement placement) throws RefusedException {
        Endpoint endpoint = Endpoint.of(placement);
        String effort = placement.get(Field.REASONING_EFFORT).orElse(null);
        String written = placement.get(Field.SERVICE_TIER).orElse(null);
        Tier tier = written == null ? null : Tier.parse(written);
        if (tier != null) {
            tier.requireOf(endpoint);
        }
        return new Asked(effort == null ? null : Effort.parse(effort), tier);
    }

    ChildRoute build(String backend, @Nullable String label) throws RefusedException {
        Placement first = seat.placement();
        Asked wanted = asked(first);
        Endpoint endpoint = Endpoint.of(first);
        String name = Objects.requireNonNullElse(label, endpoint.model());
        add(name, first, endpoint, wanted);
        ArrayNode standIns = file.putObject("routes")
                .putObject("child")
                .put("id", name)
                .put("type", "passthrough")
                .put("target", name)
                .putArray("fallbacks");
        for (Placement fallback : first.fallbacks().orElse(List.of())) {
            String standIn = name + " fallback " + (standIns.size() + 1);
            try {
                if (!fallback.has(Field.MODEL)) {
                    throw new RefusedException("it names no model");
                }
                add(standIn, fallback, Endpoint.of(fallback), wanted);
                standIns.add(standIn);
            } catch (RefusedException e) {
                notes.add("the fallback " + fallback + " is skipped: " + e.getMessage());
            }
        }
        Config config = load();
        List<ChildRoute.Leg> legs = new ArrayList<>();
        asked.forEach((target, sent) -> legs.add(new ChildRoute.Leg(
                Objects.requireNonNull(config.targets().get(target)),
                sent.effort == null ? null : sent.effort.word(),
                Objects.requireNonNull(sent.tier).word())));
        return new ChildRoute(
                backend,
                label,
                config.routes().all().getFirst(),
                config.routes().all().getFirst(),
                List.copyOf(legs),
                seat,
                List.copyOf(notes));
    }

    private void add(String name, Placement placement, Endpoint endpoint, Asked wanted) throws RefusedException {
        List<Secret> pool = new Credentials(seat.profile(), routes).keys(placement, endpoint, seat);
        ObjectNode clients = file.withObjectProperty("llm_clients");
        String clientName = endpoint.provider() + (clients.has(endpoint.provider()) ? "-" + (asked.size() + 1) : "");
        ObjectNode client = clients.putObject(clientName);
        connect(client, clientName, endpoint, pool);

        ObjectNode body = Json.object();
        Effort effort = wanted.effort;
        Tier tier = wanted.tier;
        Effort sent = effort == null ? null : effort.write(endpoint, body);
        override(placement, body, client.putObject("extra_headers"));
        Tier served = tier != null && tier.offeredBy(endpoint) ? tier : Tier.NORMAL;
        if (tier != null) {
            served.write(endpoint, body);
        }
        if (body.has("speed") && endpoint.format() == Format.ANTHROPIC_MESSAGES) {
            ObjectNode headers = client.withObjectProperty("extra_headers");
            String others = headers.path("anthropic-beta").asString("");
            headers.put("anthropic-beta", (others.isEmpty() ? "" : others + ",") + Tier.ANTHROPIC_BETA);
        }
        ObjectNode target = file.withObjectProperty("targets").putObject(name);
        if (routes != null) {
            routes.copyFacts(endpoint, FACTS, target);
        }
        placement.get(Field.PRICE).ifPresent(price -> target.set("price", Json.MAPPER.readTree(price)));
        target.put("id", endpoint.model()).put("llm_client", clientName).set("extra_body", body);
        asked.put(name, new Asked(sent, Tier.in(body)));
    }

    private void connect(ObjectNode client, String name, Endpoint endpoint, List<Secret> pool) {
        Settings own = seat.profile().settings(unused -> {});
        Settings.Value attempts = Placements.section(own, "agent").get("api_max_retries");
        client.put("format", endpoint.format().key())
                .put("base_url", endpoint.baseUrl().toString())
                .put("max_retries", Math.clamp(attempts.integerOr(3, 0) - 1L, 0, 10));
        Placements.section(own, "credential_pool_strategies")
                .get(endpoint.provider())
                .optional()
                .ifPresent(strategy -> client.put(
                        "pool_strategy",
                        strategy.oneOf(Provider.PoolStrategy.class).name()));
        for (Secret key : pool) {
            String variable = key.source() + " for " + name;
            keys.put(variable, key.value());
            client.withArrayProperty("api_key_env").add(variable);
        }
    }

    /** The overrides are an SDK call's arguments: two of them are wrappers, and the rest are fields. */
    private static void override(Placement placement, ObjectNode body, ObjectNode headers) {
        JsonNode overrides =
                Json.MAPPER.readTree(placement.get(Field.REQUEST_OVERRIDES).orElse("{}"));
        for (Map.Entry<String, JsonNode> field : overrides.properties()) {
            if (field.getValue() instanceof ObjectNode wrapped && field.getKey().matches("extra_(body|headers)")) {
                (field.getKey().equals("extra_body") ? body : headers).setAll(wrapped);
            } else {
                body.set(field.getKey(), field.getValue());
            }
        }
    }

    private Config load() {
        Path source = seat.profile().file().path();
        if (routes != null) {
            routes.copyShared(file);
        }
        Origin origin = new Origin(source.toString(), "YAML", seat.profile().folder(), notes::add);
        Node tree = Node.of(Routes.plain(file));
        // The home holds the prices that `turnout models update` has fetched.
        keys.put("TURNOUT_HOME", Accounting.home(seat.profile().variables()).toString());
        return new RoutesFile(source, keys).load(Table.of((Node.Mapping) tree, origin));
    }
}
