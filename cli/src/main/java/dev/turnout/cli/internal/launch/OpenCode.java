package dev.turnout.cli.internal.launch;

import dev.turnout.routing.ConfigException;
import dev.turnout.wire.internal.Json;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.node.ObjectNode;

final class OpenCode implements ClientLauncher {
    /** Laid over the user's own config files. */
    private static final String INLINE_CONFIG = "OPENCODE_CONFIG_CONTENT";

    /** OpenCode's own ceiling; the gateway lowers it for a target that allows less. */
    private static final int MAX_OUTPUT = 32_000;

    @Override
    public String program() {
        return "opencode";
    }

    @Override
    public String npmPackage() {
        return "opencode-ai";
    }

    @Override
    public List<String> configure(GatewayConnection gateway, Map<String, String> environment, @Nullable Path folder) {
        ObjectNode config = inlineConfig(environment.getOrDefault(INLINE_CONFIG, ""));
        config.put("model", "turnout/" + gateway.route()).put("small_model", "turnout/" + gateway.small());
        ObjectNode provider = config.withObjectProperty("provider").putObject("turnout");
        provider.put("name", "Turnout").put("npm", "@ai-sdk/openai-compatible");
        provider.putObject("options")
                .put("baseURL", gateway.origin() + "/v1")
                .put("apiKey", "{env:" + GatewayConnection.KEY_VARIABLE + "}")
                .putObject("headers")
                .put(GatewayConnection.LAUNCH_HEADER, gateway.launch());
        Map<String, String> titles = new LinkedHashMap<>(Map.of(gateway.small(), gateway.small()));
        gateway.choices().forEach(choice -> titles.put(choice.model(), choice.title()));
        titles.forEach((model, title) -> provider.withObjectProperty("models")
                .putObject(model)
                .put("name", title)
                .putObject("limit")
                .put("context", gateway.contextWindow())
                .put("output", Math.min(MAX_OUTPUT, gateway.contextWindow() / 4)));
        environment.put(INLINE_CONFIG, config.toString());
        environment.put(GatewayConnection.KEY_VARIABLE, gateway.key());
        return List.of();
    }

    @Override
    public List<String> headless(Map<String, String> environment) {
        Stream.of("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS", "SHARE")
                .forEach(what -> environment.put("OPENCODE_DISABLE_" + what, "1"));
        environment.put("OPENCODE_PERMISSION", "{\"*\":\"allow\"}");
        return List.of("run", "--pure");
    }

    @Override
    public boolean hasSubscription(Path home, Map<String, String> environment) {
        Path data = Logins.folder(environment, "XDG_DATA_HOME", home.resolve(".local/share"));
        return Logins.read(data.resolve("opencode/auth.json"))
                .valueStream()
                .anyMatch(login -> login.path("type").stringValue("").equals("oauth"));
    }

    @Override
    public String loginVendor() {
        return "";
    }

    private static ObjectNode inlineConfig(String text) {
        try {
            if (Json.MAPPER
                            .reader()
                            .withFeatures(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
                            .readTree(text.isBlank() ? "{}" : text)
                    instanceof ObjectNode config) {
                return config;
            }
        } catch (JacksonException e) {
            // The parser's message quotes the text, which may hold a key.
        }
        throw new ConfigException(INLINE_CONFIG + " is not a JSON object; correct it or unset it");
    }
}
