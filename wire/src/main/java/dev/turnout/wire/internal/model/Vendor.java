package dev.turnout.wire.internal.model;

import dev.turnout.wire.Format;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * A provider that can be named without an address.
 *
 * @param variables where its key may be, in order
 */
public record Vendor(String id, String baseUrl, Format format, List<String> variables) {
    public static final List<Vendor> ALL =
            ModelTable.section("vendors").valueStream().map(Vendor::read).toList();

    private static Vendor read(JsonNode row) {
        return new Vendor(
                row.required("id").asString(),
                row.required("base_url").asString(),
                new Format(row.required("format").asString()),
                row.required("key_variables")
                        .valueStream()
                        .map(JsonNode::asString)
                        .toList());
    }

    public static Optional<Vendor> withId(String id) {
        return ALL.stream().filter(vendor -> vendor.id.equals(id)).findFirst();
    }

    /** The vendor whose own host this is. */
    public static Optional<Vendor> at(URI address) {
        return ALL.stream()
                .filter(vendor -> URI.create(vendor.baseUrl).getHost().equalsIgnoreCase(address.getHost()))
                .findFirst();
    }
}
