package dev.turnout.delegation.internal.route;

import dev.turnout.delegation.backend.Placement;
import dev.turnout.delegation.backend.Placement.Field;
import dev.turnout.delegation.backend.RefusedException;
import dev.turnout.wire.internal.model.Vendor;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Optional;

/**
 * The party that receives a key: a scheme, a host and a port. The rest of a URL does not count, and is never shown,
 * because it may hold a key itself.
 */
public record KeyOrigin(String origin) {
    private static final KeyOrigin INVALID = new KeyOrigin("an address that is not valid");

    /** Where a placement's own {@code base_url} or provider leads. It is empty if the placement leaves that open. */
    public static Optional<KeyOrigin> of(Placement placement) {
        try {
            Optional<String> url = placement.get(Field.BASE_URL);
            if (url.isEmpty() && !placement.get(Field.PROVIDER).orElse("").equalsIgnoreCase("auto")) {
                url = ModelEndpoint.vendorNamedBy(placement).map(Vendor::baseUrl);
            }
            return url.isEmpty() ? Optional.empty() : Optional.of(of(new URI(url.get())));
        } catch (RefusedException | URISyntaxException e) {
            return Optional.of(INVALID);
        }
    }

    /** Where an entry's keys belong: at its own address, or else at that of the section {@code model}. */
    public static Optional<KeyOrigin> ofKeysIn(Placement entry, Placement savedModel) {
        return of(entry).or(() -> of(savedModel));
    }

    static KeyOrigin of(URI url) {
        if (url.getScheme() == null || url.getHost() == null) {
            return INVALID;
        }
        String scheme = url.getScheme().toLowerCase(Locale.ROOT);
        boolean usualPort = url.getPort() < 0 || url.getPort() == (scheme.equals("https") ? 443 : 80);
        return new KeyOrigin(
                scheme + "://" + url.getHost().toLowerCase(Locale.ROOT) + (usualPort ? "" : ":" + url.getPort()));
    }

    /** The vendor whose own API is at exactly this scheme, host and port. */
    Optional<Vendor> vendor() {
        return Vendor.ALL.stream()
                .filter(vendor -> equals(of(URI.create(vendor.baseUrl()))))
                .findFirst();
    }

    @Override
    public String toString() {
        return origin;
    }
}
