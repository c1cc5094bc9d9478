package dev.turnout.cli.internal.launch;

import dev.turnout.wire.internal.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

final class Codex implements ClientLauncher {
    @Override
    public String program() {
        return "codex";
    }

    @Override
    public String npmPackage() {
        return "@openai/codex";
    }

    @Override
    public List<String> configure(GatewayConnection gateway, Map<String, String> environment, @Nullable Path folder) {
        environment.put(GatewayConnection.KEY_VARIABLE, gateway.key());
        // A provider of its own, because the built-in one tries WebSockets and compacts in a way that only OpenAI can.
        List<String> settings = new ArrayList<>(List.of(
                setting("model", gateway.route()),
                setting("model_context_window", gateway.contextWindow()),
                setting("model_provider", "turnout"),
                setting("model_providers.turnout.name", "Turnout"),
                setting("model_providers.turnout.base_url", gateway.origin() + "/v1"),
                setting("model_providers.turnout.wire_api", "responses"),
                setting("model_providers.turnout.http_headers." + GatewayConnection.LAUNCH_HEADER, gateway.launch())));
        if (gateway.loginVendor().isEmpty()) {
            settings.add(setting("model_providers.turnout.env_key", GatewayConnection.KEY_VARIABLE));
        } else {
            settings.add(setting("model_providers.turnout.requires_openai_auth", true));
            settings.add(setting(
                    "model_providers.turnout.env_http_headers." + GatewayConnection.KEY_HEADER,
                    GatewayConnection.KEY_VARIABLE));
        }
        if (folder != null) {
            CodexCatalogue.write(gateway, environment, folder)
                    .ifPresent(file -> settings.add(setting("model_catalog_json", file.toString())));
        }
        return settings.stream().flatMap(setting -> Stream.of("-c", setting)).toList();
    }

    @Override
    public String loginVendor() {
        return "OpenAI";
    }

    @Override
    public List<String> headless(Map<String, String> environment) {
        Stream<String> quiet = Stream.of(
                        "check_for_update_on_startup", "analytics.enabled", "feedback.enabled", "features.plugins")
                .flatMap(key -> Stream.of("-c", setting(key, false)));
        // Its own sandbox cannot start within ours.
        return Stream.concat(
                        quiet,
                        Stream.of("exec", "--skip-git-repo-check", "--dangerously-bypass-approvals-and-sandbox", "-"))
                .toList();
    }

    @Override
    public boolean hasSubscription(Path home, Map<String, String> environment) {
        Path folder = Logins.folder(environment, "CODEX_HOME", home.resolve(".codex"));
        return Logins.read(folder.resolve("auth.json")).hasNonNull("tokens");
    }

    /** Codex reads the value as TOML, which writes strings and integers as JSON does. */
    private static String setting(String key, Object value) {
        return key + "=" + Json.MAPPER.writeValueAsString(value);
    }
}
