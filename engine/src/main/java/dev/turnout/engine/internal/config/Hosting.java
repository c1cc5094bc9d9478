package dev.turnout.engine.internal.config;

import dev.turnout.engine.internal.platform.Azure;
import dev.turnout.engine.internal.platform.Bedrock;
import dev.turnout.engine.internal.platform.Platform;
import dev.turnout.engine.internal.platform.Vertex;
import dev.turnout.routing.Settings;
import dev.turnout.wire.Format;
import java.net.URI;
import java.util.List;
import java.util.Map;

/** Where a provider runs: the keys {@code platform} and {@code base_url}, and those that a cloud needs. */
public record Hosting(Platform platform, URI baseUrl) {
    /** The formats that each cloud serves. */
    private static final Map<String, List<String>> FORMATS = Map.of(
            "bedrock",
            List.of("anthropic_messages"),
            "vertex",
            List.of("anthropic_messages", "gemini"),
            "azure",
            List.of("openai_chat", "openai_responses"));

    static Hosting read(Settings table, Format format, Map<String, String> headers, Map<String, String> environment) {
        Settings.Value named = table.get("platform");
        Settings.Value address = table.get("base_url");
        if (!named.present()) {
            return new Hosting(Platform.DIRECT, ConnectionSettings.webAddress(address));
        }
        String cloud = named.oneOf("azure", "bedrock", "vertex");
        List<String> formats = FORMATS.getOrDefault(cloud, List.of());
        if (!formats.contains(format.key())) {
            throw named.error("needs the format " + String.join(" or ", formats));
        }
        if (cloud.equals("azure")) {
            return new Hosting(
                    new Azure(table.get("api_version")
                            .optional()
                            .map(Settings.Value::name)
                            .orElse(null)),
                    ConnectionSettings.webAddress(address));
        }
        String region = word(table.get("region"));
        boolean bedrock = cloud.equals("bedrock");
        return new Hosting(
                bedrock
                        ? new Bedrock(region, environment, headers)
                        : new Vertex(word(table.get("project")), region, environment),
                address.present()
                        ? ConnectionSettings.webAddress(address)
                        : bedrock ? Bedrock.address(region) : Vertex.address(region));
    }

    /** It becomes part of the address that credentials are sent to. */
    private static String word(Settings.Value value) {
        if (!value.name().matches("[a-z0-9-]{1,63}")) {
            throw value.error("may hold only lower-case letters, digits and hyphens");
        }
        return value.name();
    }
}
