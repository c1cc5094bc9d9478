package dev.turnout.delegation.internal.route;

import dev.turnout.delegation.backend.Placement;
import dev.turnout.delegation.backend.Placement.Field;
import dev.turnout.delegation.backend.RefusedException;
import dev.turnout.delegation.internal.settings.Profile;
import dev.turnout.engine.internal.config.RouteConfig;
import dev.turnout.engine.internal.config.Secret;
import dev.turnout.wire.internal.model.Vendor;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds an endpoint's keys among one profile's secrets. A key goes only to the address that it was given for. */
record Credentials(Profile owner, @Nullable Routes routes) {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\{(\\w+)}");

    /**
     * The pool, in order: the placement's own keys, else those that this agent or one above it uses at the same address,
     * else those of the vendor whose address it is. At any other address, it is empty.
     */
    List<Secret> keys(Placement placement, ModelEndpoint endpoint, AgentContext agent) throws RefusedException {
        KeyOrigin address = KeyOrigin.of(endpoint.baseUrl());
        List<Secret> keys = ownKeys(placement, address);
        for (AgentContext above = agent; keys.isEmpty() && above != null; above = above.parent()) {
            keys = keysUsedAt(address, above.placement());
        }
        Optional<Vendor> vendor = ModelEndpoint.vendorNamedBy(placement)
                .filter(named -> addressOf(named).equals(address))
                .or(address::vendor);
        if (!keys.isEmpty() || vendor.isEmpty()) {
            return keys;
        }
        List<Secret> pool = pool(vendor.get(), address);
        if (pool.isEmpty()) {
            throw missing(
                    vendor.get().variables().getFirst(),
                    "no key for `" + vendor.get().id() + "`");
        }
        return pool;
    }

    /** The first vendor for which there is a key. */
    Optional<Vendor> firstVendor() {
        return Vendor.ALL.stream()
                .filter(vendor -> !pool(vendor, addressOf(vendor)).isEmpty())
                .findFirst();
    }

    /** The key that a placement holds or names, or else those of the provider that it names. */
    private List<Secret> ownKeys(Placement placement, KeyOrigin address) throws RefusedException {
        String inline = placement.get(Field.API_KEY).orElse("");
        Matcher reference = REFERENCE.matcher(inline);
        if (!inline.isEmpty()) {
            return reference.matches() ? required(reference.group(1)) : List.of(new Secret("api_key", inline));
        }
        if (placement.has(Field.KEY_ENV)) {
            return required(placement.get(Field.KEY_ENV).orElseThrow());
        }
        Vendor named = ModelEndpoint.vendorNamedBy(placement).orElse(null);
        if (named == null) {
            return List.of();
        }
        // A base_url beside a provider is its proxy, unless it was left behind by a switch from another vendor.
        Vendor host = Vendor.at(URI.create(address.origin())).orElse(named);
        if (!addressOf(host).equals(addressOf(named))) {
            throw new RefusedException("the provider is `" + named.id() + "`, but base_url belongs to `" + host.id()
                    + "`, which must not get its key; remove one of them, or name a key with key_env");
        }
        return pool(named, address);
    }

    private List<Secret> keysUsedAt(KeyOrigin address, Placement agent) throws RefusedException {
        if (!agent.has(Field.ROUTE)) {
            return KeyOrigin.of(agent).equals(Optional.of(address)) ? ownKeys(agent, address) : List.of();
        }
        Optional<RouteConfig> route = routes == null
                ? Optional.empty()
                : routes.config().routes().find(agent.get(Field.ROUTE).orElseThrow());
        return route.stream()
                .flatMap(routeConfig -> routeConfig.answerers().stream())
                .map(target -> target.client())
                .filter(client -> KeyOrigin.of(client.baseUrl()).equals(address))
                .map(client -> client.keys())
                .findFirst()
                .orElse(List.of());
    }

    /** An entry of {@code auth.json} that has a {@code base_url} other than its vendor's is for that address alone. */
    private List<Secret> pool(Vendor vendor, KeyOrigin address) {
        List<Secret> listed = owner.pool(
                vendor.id(),
                url -> KeyOrigin.of(Placement.PARENT.with(Field.BASE_URL, url))
                        .map(own -> own.equals(address) || own.equals(addressOf(vendor)))
                        .orElse(true));
        Map<String, Secret> byValue = new LinkedHashMap<>();
        Stream.concat(listed.stream(), vendor.variables().stream().flatMap(this::variable))
                .forEach(key -> byValue.putIfAbsent(key.value(), key));
        return List.copyOf(byValue.values());
    }

    private static KeyOrigin addressOf(Vendor vendor) {
        return KeyOrigin.of(URI.create(vendor.baseUrl()));
    }

    private List<Secret> required(String name) throws RefusedException {
        List<Secret> keys = variable(name).toList();
        if (keys.isEmpty()) {
            // People paste the key itself where its variable belongs.
            throw missing(name.matches("[A-Z_][A-Z0-9_]{0,63}") ? name : "the variable that it names", "no key");
        }
        return keys;
    }

    private Stream<Secret> variable(String name) {
        String value = owner.variables().getOrDefault(name, "").strip();
        return value.isEmpty() ? Stream.empty() : Stream.of(new Secret(name, value));
    }

    private RefusedException missing(String variable, String problem) {
        return new RefusedException(
                problem + "; set " + variable + " in " + owner.folder().resolve(".env"));
    }
}
