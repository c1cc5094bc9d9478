package dev.turnout.cli.internal.launch;

import dev.turnout.wire.internal.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

final class ClaudeCode implements ClientLauncher {
    /** Unless all are set, sub-agents and background calls ask for Claude models by name. */
    private static final List<String> MODELS = List.of(
            "ANTHROPIC_MODEL",
            "ANTHROPIC_DEFAULT_HAIKU_MODEL",
            "ANTHROPIC_DEFAULT_SONNET_MODEL",
            "ANTHROPIC_DEFAULT_OPUS_MODEL",
            "ANTHROPIC_DEFAULT_FABLE_MODEL");

    /** Each of these would send requests past the gateway. */
    private static final List<String> CLOUDS =
            List.of("CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY");

    @Override
    public String program() {
        return "claude";
    }

    @Override
    public String npmPackage() {
        return "@anthropic-ai/claude-code";
    }

    @Override
    public List<String> configure(GatewayConnection gateway, Map<String, String> environment) {
        Map<String, String> settings = new TreeMap<>();
        settings.put("ANTHROPIC_BASE_URL", gateway.origin());
        MODELS.forEach(name -> settings.put(name, gateway.route()));
        CLOUDS.forEach(name -> settings.put(name, "0"));
        // Marks compaction calls, so that they earn no strikes.
        settings.put("CLAUDE_CODE_GATEWAY_HINT_HEADERS", "1");
        // Deferred tools work only with Anthropic's own models.
        settings.put("ENABLE_TOOL_SEARCH", "false");
        // It takes a model that it does not know to hold a million tokens.
        settings.put("CLAUDE_CODE_MAX_CONTEXT_TOKENS", String.valueOf(gateway.contextWindow()));
        environment.putAll(settings);
        // A bearer token outranks a saved login, and unlike an API key needs no approval at start.
        environment.put("ANTHROPIC_AUTH_TOKEN", gateway.key());
        environment.remove("ANTHROPIC_API_KEY");
        environment.remove("CLAUDE_CODE_OAUTH_TOKEN");
        // The `env` of the user's settings file outranks the real environment; this outranks both.
        return List.of("--settings", Json.MAPPER.writeValueAsString(Map.of("env", settings)));
    }

    @Override
    public List<String> headless(Map<String, String> environment) {
        // It refuses to skip its permissions as root, unless it is told that it is in a sandbox.
        List.of("IS_SANDBOX", "DISABLE_AUTOUPDATER", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC")
                .forEach(name -> environment.put(name, "1"));
        return List.of("--print", "--dangerously-skip-permissions");
    }

    @Override
    public boolean hasSubscription(Path home, Map<String, String> environment) {
        Path account = Logins.folder(environment, "CLAUDE_CONFIG_DIR", home).resolve(".claude.json");
        return environment.containsKey("CLAUDE_CODE_OAUTH_TOKEN")
                || Logins.read(account).hasNonNull("oauthAccount");
    }
}
