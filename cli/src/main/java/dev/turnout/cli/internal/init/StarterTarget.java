package dev.turnout.cli.internal.init;

import dev.turnout.routing.internal.price.PriceLookup;
import dev.turnout.wire.Format;
import dev.turnout.wire.internal.Json;
import java.time.Instant;
import java.util.Map;

/**
 * A model that {@code init} has chosen, and the tables that reach it.
 *
 * @param clientKeys the lines of its client's table
 * @param ownKeys further lines of its own table
 * @param priced whether its price is known, or it has none
 */
record StarterTarget(String model, String client, String clientKeys, String ownKeys, boolean priced) {
    /** The address to which Codex sends a ChatGPT login. */
    private static final String CHATGPT = "https://chatgpt.com/backend-api/codex";

    static StarterTarget metered(StarterModels at, String model, Map<String, String> environment) {
        return new StarterTarget(
                model,
                at.name(),
                clientKeys(at.vendor().format(), at.vendor().baseUrl()) + "api_key_env = \""
                        + at.variableIn(environment).orElseThrow() + "\"\n",
                "",
                PriceLookup.in(null)
                        .find(at.vendor().baseUrl(), at.name(), model)
                        .flatMap(listing -> listing.at(Instant.now()))
                        .isPresent());
    }

    static StarterTarget subscribed(StarterModels at, String model) {
        return new StarterTarget(
                model,
                "subscription",
                clientKeys(
                                at.vendor().format(),
                                at.name().equals("openai")
                                        ? CHATGPT
                                        : at.vendor().baseUrl())
                        + "forward_auth = true  # your client's own login, which goes to this address alone\n",
                "billing = \"subscription\"\n",
                true);
    }

    static StarterTarget local(LocalServer server, LocalServer.Model model) {
        int window = server.window(model);
        return new StarterTarget(
                model.id(),
                "local",
                clientKeys(LocalServer.FORMAT, server.baseUrl()),
                "price = { input = 0, output = 0 }\n"
                        + (window > 0 ? "context_window = " + window + "  # as the server runs it now\n" : ""),
                true);
    }

    String clientTable() {
        return "[llm_clients." + client + "]\n" + clientKeys;
    }

    String table(String name) {
        return "[targets.%s]\nid = %s\nllm_client = \"%s\"\n%s".formatted(name, quoted(model), client, ownKeys);
    }

    @Override
    public String toString() {
        return model + " at " + client;
    }

    private static String clientKeys(Format format, String baseUrl) {
        return "format = \"" + format.key() + "\"\nbase_url = " + quoted(baseUrl) + "\n";
    }

    /** TOML writes a string as JSON does. */
    private static String quoted(String text) {
        return Json.MAPPER.writeValueAsString(text);
    }
}
