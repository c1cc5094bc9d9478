package dev.turnout.delegation.internal.route;

import dev.turnout.delegation.backend.Placement;
import dev.turnout.delegation.backend.Placement.Field;
import dev.turnout.delegation.backend.RefusedException;
import dev.turnout.delegation.internal.settings.Profile;
import dev.turnout.engine.internal.config.Secret;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds an endpoint's keys among one profile's secrets, and nowhere else. */
record Credentials(Profile owner) {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\{(\\w+)}");

    /** The pool, in order. It is empty for a server of the user's own that needs no key. */
    List<Secret> keys(Placement placement, Endpoint endpoint) throws RefusedException {
        String inline = placement.get(Field.API_KEY).orElse("");
        Matcher reference = REFERENCE.matcher(inline);
        if (!inline.isEmpty()) {
            return reference.matches() ? required(reference.group(1)) : List.of(new Secret("api_key", inline));
        }
        if (placement.has(Field.KEY_ENV)) {
            return required(placement.get(Field.KEY_ENV).orElseThrow());
        }
        Optional<Vendor> vendor = Vendor.named(endpoint.provider());
        List<Secret> pool = vendor.map(this::pool).orElse(List.of());
        if (!pool.isEmpty()) {
            return pool;
        }
        if (vendor.isPresent() && endpoint.hostedBy(endpoint.provider())) {
            throw missing(vendor.get().variables().getFirst(), "no key for `" + endpoint.provider() + "`");
        }
        return variable("OPENAI_API_KEY").toList();
    }

    /** The first vendor for which there is a key. */
    Optional<Vendor> firstVendor() {
        return Vendor.ALL.stream().filter(vendor -> !pool(vendor).isEmpty()).findFirst();
    }

    private List<Secret> pool(Vendor vendor) {
        Map<String, Secret> byValue = new LinkedHashMap<>();
        Stream.concat(
                        owner.pool(vendor.id()).stream(),
                        vendor.variables().stream().flatMap(this::variable))
                .forEach(key -> byValue.putIfAbsent(key.value(), key));
        return List.copyOf(byValue.values());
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
