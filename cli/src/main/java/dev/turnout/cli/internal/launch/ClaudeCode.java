package dev.turnout.cli.internal.launch;

import dev.turnout.wire.internal.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

final class ClaudeCode implements ClientLauncher {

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
    public List<String> configure(GatewayConnection gateway, Map<String, String> environment, @Nullable Path folder) {
        Map<String, String> settings = new TreeMap<>();
        settings.put("ANTHROPIC_BASE_URL", gateway.origin());
        settings.put("ANTHROPIC_MODEL", gateway.route());
        // Unless all four families are set, sub-agents and background calls ask for Claude models by name.
        settings.put("ANTHROPIC_DEFAULT_SONNET_MODEL", gateway.route());
        settings.put("ANTHROPIC_DEFAULT_OPUS_MODEL", gateway.choices().getLast().model());
        settings.put(
                "ANTHROPIC_DEFAULT_FABLE_MODEL", gateway.choices().getLast().model());
        settings.put("ANTHROPIC_DEFAULT_HAIKU_MODEL", gateway.small());
        settings.put("ANTHROPIC_DEFAULT_MODEL", gateway.route());
        CLOUDS.forEach(name -> settings.put(name, "0"));
        // Marks compaction calls, so that they earn no strikes.
        settings.put("CLAUDE_CODE_GATEWAY_HINT_HEADERS", "1");
        // Deferred tools work only with Anthropic's own models.
        settings.put("ENABLE_TOOL_SEARCH", "false");
        // It takes a model that it does not know to hold a million tokens.
        settings.put("CLAUDE_CODE_MAX_CONTEXT_TOKENS", String.valueOf(gateway.contextWindow()));
        environment.putAll(settings);
        environment.remove("ANTHROPIC_API_KEY");
        addHeader(environment, GatewayConnection.LAUNCH_HEADER, gateway.launch());
        if (gateway.loginVendor().isEmpty()) {
            // A bearer token outranks a saved login, and unlike an API key needs no approval at start.
            environment.put("ANTHROPIC_AUTH_TOKEN", gateway.key());
            environment.remove("CLAUDE_CODE_OAUTH_TOKEN");
        } else {
            environment.remove("ANTHROPIC_AUTH_TOKEN");
            addHeader(environment, GatewayConnection.KEY_HEADER, gateway.key());
        }
        // The `env` of the user's settings file outranks the real environment; this outranks both.
        ObjectNode overlay = Json.object().putPOJO("env", settings);
        if (folder != null) {
            ArrayNode picker = overlay.putObject("modelPicker")
                    .put("replaceBuiltInOptions", true)
                    .putArray("options");
            gateway.choices()
                    .forEach(choice -> picker.addObject()
                            .put("model", choice.model())
                            .put("label", choice.title())
                            .put("description", choice.description()));
            overlay.set("statusLine", statusLine(environment, folder.resolve(LaunchStatus.FILE)));
        }
        return List.of("--settings", Json.MAPPER.writeValueAsString(overlay));
    }

    @Override
    public String loginVendor() {
        return "Anthropic";
    }

    private static void addHeader(Map<String, String> environment, String name, String value) {
        environment.merge("ANTHROPIC_CUSTOM_HEADERS", name + ": " + value, (own, added) -> own + "\n" + added);
    }

    /** The user's own status line, if any, and ours below it. */
    private static ObjectNode statusLine(Map<String, String> environment, Path file) {
        Path config = Logins.folder(
                environment, "CLAUDE_CONFIG_DIR", Logins.home(environment).resolve(".claude"));
        ObjectNode line = Stream.of(
                        Path.of(".claude/settings.local.json"),
                        Path.of(".claude/settings.json"),
                        config.resolve("settings.json"))
                .map(settings -> Logins.read(settings).path("statusLine"))
                .filter(own -> own.path("command").isString())
                .map(JsonNode::asObject)
                .findFirst()
                .orElseGet(Json::object);
        String own = line.has("command")
                ? "printf '%s\\n' \"$(\n" + line.path("command").stringValue() + "\n)\"; "
                : "";
        return line.put("type", "command")
                .put("command", own + "cat " + ClientProcess.quoted(file.toString()))
                .put("refreshInterval", line.path("refreshInterval").asInt(2));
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
