package dev.turnout.gateway.internal;

import dev.turnout.engine.internal.Engine;
import dev.turnout.engine.internal.config.RouteConfig;
import dev.turnout.engine.internal.config.UsageLevel;
import dev.turnout.gateway.internal.http.Caller;
import dev.turnout.gateway.internal.http.Endpoint;
import dev.turnout.gateway.internal.http.HttpExchange;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.request.Feature;
import java.util.List;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Lists the routes as models, in one body that both OpenAI's and Anthropic's clients can read. */
record ModelsEndpoint(Engine engine) implements Endpoint {
    @Override
    public void handle(HttpExchange exchange, Caller caller) {
        List<RouteConfig> routes = engine.config().routes().all().stream()
                .filter(routeConfig -> caller.mayUse(routeConfig.id()))
                .toList();
        ObjectNode list = Json.object().put("object", "list");
        list.putArray("data").addAll(routes.stream().map(ModelsEndpoint::entry).toList());
        // Codex needs this key, and would let any entry in it displace its own instructions.
        list.putArray("models");
        String first = routes.isEmpty() ? null : routes.getFirst().id();
        ArrayNode pool = list.put("first_id", first)
                .put("last_id", routes.isEmpty() ? null : routes.getLast().id())
                .put("has_more", false)
                .put("default_model", first)
                .putArray("model_pool");
        routes.forEach(routeConfig -> pool.add(routeConfig.id()));
        exchange.json(list);
    }

    private static ObjectNode entry(RouteConfig routeConfig) {
        ObjectNode entry = Json.object()
                .put("id", routeConfig.id())
                .put("object", "model")
                .put("type", "model")
                .put("created", 0)
                .put("owned_by", "switchyard")
                .put("display_name", routeConfig.id())
                .put("context_length", routeConfig.contextWindow());
        UsageLevel.of(routeConfig).ifPresent(level -> entry.put("usage_level", level.word()));
        ObjectNode own = entry.putObject("turnout")
                .put("context_window", routeConfig.usableWindow().orElse(null))
                .put(
                        "forwards_login_to",
                        routeConfig.forwardingClients().stream()
                                .map(client -> client.protocol().keyHeader().vendor())
                                .findFirst()
                                .orElse(null));
        ArrayNode targets = own.putArray("targets");
        routeConfig
                .byPrice()
                .forEach(
                        target -> targets.addObject().put("name", target.name()).put("model", target.model()));
        entry.putObject("capabilities")
                .put("streaming", true)
                .put("tool_calling", routeConfig.features().get(Feature.TOOLS))
                .put("context_window", routeConfig.contextWindow())
                .put("vision", routeConfig.features().get(Feature.VISION))
                .putArray("supported_inbound_formats")
                .add("openai-chat-completions")
                .add("openai-responses")
                .add("anthropic-messages");
        return entry;
    }
}
