package dev.turnout.delegation.internal.route;

import dev.turnout.delegation.backend.Placement;
import dev.turnout.delegation.backend.Placement.Field;
import dev.turnout.delegation.backend.RefusedException;
import dev.turnout.delegation.internal.settings.Placements;
import dev.turnout.engine.internal.config.ConnectionSettings;
import dev.turnout.engine.internal.config.LedgerConfig;
import dev.turnout.engine.internal.config.ModelFacts;
import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.engine.internal.config.Provider;
import dev.turnout.engine.internal.config.RouteConfig;
import dev.turnout.engine.internal.config.Secret;
import dev.turnout.engine.internal.config.Tariffs;
import dev.turnout.engine.internal.platform.Platform;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.Settings;
import dev.turnout.routing.internal.config.ConfigSource;
import dev.turnout.routing.internal.price.PriceLookup;
import dev.turnout.routing.internal.price.PriceTable;
import dev.turnout.routing.internal.turn.Route;
import dev.turnout.wire.Conversation;
import dev.turnout.wire.Message;
import dev.turnout.wire.Request;
import dev.turnout.wire.Role;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.request.CallOptions;
import dev.turnout.wire.internal.request.UpstreamRequest;
import dev.turnout.wire.internal.request.codec.Quirk;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Builds the route of one model and its fallbacks, which the engine runs as it does any other. */
final class FallbackRoute {
    /** Null leaves either to the provider. */
    record Asked(@Nullable Effort effort, @Nullable ServiceTier tier) {}

    private final AgentContext agent;
    private final @Nullable Routes routes;
    private final List<ChildRoute.Leg> legs = new ArrayList<>();
    private final List<String> notes;

    /** @param notes what was asked for and has already been left out */
    FallbackRoute(AgentContext agent, @Nullable Routes routes, List<String> notes) {
        this.notes = new ArrayList<>(notes);
        this.agent = agent;
        this.routes = routes;
    }

    static Asked asked(Placement placement) throws RefusedException {
        ModelEndpoint endpoint = ModelEndpoint.of(placement);
        String effort = placement.get(Field.REASONING_EFFORT).orElse(null);
        String written = placement.get(Field.SERVICE_TIER).orElse(null);
        ServiceTier tier = written == null ? null : ServiceTier.parse(written);
        if (tier != null) {
            tier.requireOf(endpoint);
        }
        return new Asked(effort == null ? null : Effort.parse(effort), tier);
    }

    ChildRoute build(String backend, @Nullable String label) throws RefusedException {
        Placement first = agent.placement();
        Asked wanted = asked(first);
        String name = Objects.requireNonNullElse(label, ModelEndpoint.of(first).model());
        add(name, first, wanted);
        for (Placement fallback : first.fallbacks().orElse(List.of())) {
            try {
                if (!fallback.has(Field.MODEL)) {
                    throw new RefusedException("it names no model");
                }
                add(name + " fallback " + legs.size(), fallback, wanted);
            } catch (RefusedException e) {
                notes.add("the fallback " + fallback + " is skipped: " + e.getMessage());
            }
        }
        List<ModelTarget> targets = legs.stream().map(ChildRoute.Leg::target).toList();
        RouteConfig route = new RouteConfig(
                Route.passthrough(
                        name, targets.getFirst(), targets.subList(1, targets.size()), "the route's only target"),
                List.of(),
                null,
                Map.of());
        return new ChildRoute(backend, label, route, route, List.copyOf(legs), agent, List.copyOf(notes));
    }

    private void add(String name, Placement placement, Asked wanted) throws RefusedException {
        ModelEndpoint endpoint = ModelEndpoint.of(placement);
        ObjectNode body = Json.object();
        Map<String, String> headers = new LinkedHashMap<>();
        override(placement, endpoint, body, headers);
        if (wanted.tier != null) {
            (wanted.tier.offeredBy(endpoint) ? wanted.tier : ServiceTier.NORMAL).write(endpoint, body, headers);
        } else if (body.has("speed")) {
            ServiceTier.in(body).write(endpoint, body, headers);
        }
        boolean overridden =
                Stream.of("reasoning", "reasoning_effort", "thinking").anyMatch(body::has);
        String effort = wanted.effort == null || overridden || endpoint.has(Quirk.NO_DELEGATED_EFFORT)
                ? null
                : wanted.effort == Effort.XHIGH && endpoint.has(Quirk.NO_XHIGH)
                        ? Effort.MAX.sent()
                        : wanted.effort.sent();
        ModelTarget target = new ModelTarget(
                name,
                endpoint.model(),
                provider(placement, endpoint, headers),
                facts(placement, endpoint),
                new ModelTarget.Shaping(null, effort, body, List.of()),
                tariffs());
        // The result reports the effort that the model is really sent.
        UpstreamRequest sample = UpstreamRequest.build(
                Request.of(Conversation.of(Message.of(Role.USER, "Hi"))),
                target.answering(),
                new CallOptions(CallOptions.Mode.STREAMED, CallOptions.Signatures.NONE, null),
                keys -> Map.of());
        legs.add(new ChildRoute.Leg(
                target, sample.reasoningEffort(), ServiceTier.in(body).word()));
    }

    private Provider provider(Placement placement, ModelEndpoint endpoint, Map<String, String> headers)
            throws RefusedException {
        List<Secret> keys = new Credentials(agent.profile(), routes).keys(placement, endpoint, agent);
        for (Secret key : keys) {
            if (!key.printable()) {
                throw new RefusedException(
                        key + " holds a line break or a character that no key has; copy the key again");
            }
        }
        Settings own = agent.profile().settings(unused -> {});
        int attempts = Placements.section(own, "agent").get("api_max_retries").integerOr(3, 0);
        Settings.Value strategy =
                Placements.section(own, "credential_pool_strategies").get(endpoint.provider());
        boolean nameTaken =
                legs.stream().anyMatch(leg -> leg.target().provider().equals(endpoint.provider()));
        return new Provider(
                endpoint.provider() + (nameTaken ? "-" + (legs.size() + 1) : ""),
                endpoint.format(),
                endpoint.baseUrl(),
                Platform.DIRECT,
                routes == null ? ConnectionSettings.DIRECT : routes.config().connection(),
                keys,
                strategy.present() ? strategy.oneOf(Provider.PoolStrategy.class) : Provider.PoolStrategy.FILL_FIRST,
                false,
                headers,
                List.of(),
                Provider.Timeouts.withRetries(Math.clamp(attempts - 1L, 0, 10)),
                false,
                false,
                null);
    }

    /** What the routes file knows about a model holds for a child on the same model too. */
    private ModelFacts facts(Placement placement, ModelEndpoint endpoint) {
        ModelFacts facts = routes == null ? ModelFacts.NONE : routes.factsOf(endpoint);
        ConfigSource source = new ConfigSource(
                agent.profile().file().path().toString(),
                "YAML",
                agent.profile().folder(),
                notes::add);
        return placement
                .get(Field.PRICE)
                .map(price -> facts.with(PriceTable.read(
                        "price",
                        Json.MAPPER
                                .readerFor(Map.class)
                                .with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                                .<Map<?, ?>>readValue(price),
                        source)))
                .orElse(facts);
    }

    private Tariffs tariffs() {
        return routes != null
                ? routes.config().tariffs()
                : new Tariffs(
                        PriceLookup.in(LedgerConfig.home(agent.profile().variables())),
                        ConfigException::new,
                        InstantSource.system());
    }

    /** The overrides are an SDK call's arguments: two of them are wrappers, and the rest are fields. */
    private static void override(
            Placement placement, ModelEndpoint endpoint, ObjectNode body, Map<String, String> headers)
            throws RefusedException {
        for (Map.Entry<String, JsonNode> field : Json.MAPPER
                .readTree(placement.get(Field.REQUEST_OVERRIDES).orElse("{}"))
                .properties()) {
            if (field.getValue() instanceof ObjectNode wrapped && field.getKey().equals("extra_headers")) {
                for (Map.Entry<String, JsonNode> header : wrapped.properties()) {
                    Optional<String> fault = Provider.headerFault(
                            endpoint.format(),
                            header.getKey(),
                            header.getValue().asString(""));
                    if (fault.isPresent()) {
                        throw new RefusedException(
                                "request_overrides.extra_headers." + header.getKey() + " " + fault.get());
                    }
                    headers.put(
                            header.getKey().toLowerCase(Locale.ROOT),
                            header.getValue().asString(""));
                }
            } else if (field.getValue() instanceof ObjectNode wrapped
                    && field.getKey().equals("extra_body")) {
                body.setAll(wrapped);
            } else {
                body.set(field.getKey(), field.getValue());
            }
        }
    }
}
