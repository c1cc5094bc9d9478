package dev.turnout.delegation.internal.route;

import dev.turnout.delegation.backend.Placement;
import dev.turnout.delegation.backend.Placement.Field;
import dev.turnout.delegation.backend.RefusedException;
import dev.turnout.routing.internal.config.Suggestions;
import dev.turnout.routing.internal.price.PriceLookup;
import dev.turnout.wire.Format;
import dev.turnout.wire.internal.model.Vendor;
import dev.turnout.wire.internal.request.codec.Quirk;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A model at an address.
 *
 * @param provider a vendor's id, or {@code custom}
 */
record ModelEndpoint(String provider, URI baseUrl, Format format, String model) {
    private static final Map<String, Format> MODES = new TreeMap<>(Map.of(
            "chat_completions", new Format("openai_chat"),
            "codex_responses", new Format("openai_responses"),
            "anthropic_messages", new Format("anthropic_messages")));

    /** The endpoint of a placement that has a provider or an address. */
    static ModelEndpoint of(Placement placement) throws RefusedException {
        Optional<Vendor> vendor = vendorNamedBy(placement);
        String written =
                placement.get(Field.BASE_URL).orElse(vendor.map(Vendor::baseUrl).orElse(""));
        if (written.isEmpty()) {
            throw new RefusedException("the provider `custom` needs a base_url; add one");
        }
        URI address = address(written);
        Optional<Vendor> known = vendor.or(() -> Vendor.at(address));
        Format format = address.getPath().matches(".*/anthropic/?")
                ? mode("anthropic_messages")
                : known.map(Vendor::format).orElse(mode("chat_completions"));
        return new ModelEndpoint(
                known.map(Vendor::id).orElse(ProviderNames.CUSTOM),
                address,
                placement.has(Field.API_MODE)
                        ? mode(placement.get(Field.API_MODE).orElseThrow())
                        : format,
                placement.get(Field.MODEL).orElse(""));
    }

    /** Empty if the placement names no provider, or {@code custom}. */
    static Optional<Vendor> vendorNamedBy(Placement placement) throws RefusedException {
        String name = placement.get(Field.PROVIDER).orElse(ProviderNames.CUSTOM);
        return ProviderNames.vendor(
                name, placement.has(Field.BASE_URL) && (placement.has(Field.API_MODE) || name.startsWith("custom:")));
    }

    /** The {@code api_mode} that a placement has or implies. */
    static String apiMode(Placement placement) throws RefusedException {
        Format format = of(placement).format();
        return MODES.entrySet().stream()
                .filter(mode -> mode.getValue().equals(format))
                .findFirst()
                .orElseThrow()
                .getKey();
    }

    /** Whether the address is a vendor's own, and its price list has this service tier for the model. */
    boolean listsTier(String tier) {
        return Vendor.at(baseUrl).isPresent()
                && PriceLookup.in(null)
                        .find(baseUrl.toString(), provider, model)
                        .filter(listing -> listing.tiers().contains(tier))
                        .isPresent();
    }

    boolean has(Quirk quirk) {
        return Quirk.of(baseUrl.getHost(), model).contains(quirk);
    }

    /** Without the address, which may hold a key. */
    @Override
    public String toString() {
        return model + " at " + provider;
    }

    private static Format mode(String written) throws RefusedException {
        Format format = MODES.get(written.toLowerCase(Locale.ROOT));
        if (format == null) {
            throw new RefusedException(
                    "unknown api_mode `" + written + "`; " + Suggestions.remedy(written, MODES.keySet()));
        }
        return format;
    }

    private static URI address(String written) throws RefusedException {
        String remedy = "; write one like http://localhost:11434/v1";
        try {
            URI address = new URI(written);
            if (address.getHost() == null
                    || !String.valueOf(address.getScheme()).matches("(?i)https?")) {
                throw new RefusedException("base_url is not a whole address" + remedy);
            }
            return address;
        } catch (URISyntaxException e) {
            throw new RefusedException("base_url is not an address (" + e.getReason() + ")" + remedy);
        }
    }
}
