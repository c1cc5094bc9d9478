package dev.turnout.gateway.internal.turn;

import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.engine.internal.config.Secrets;
import dev.turnout.wire.internal.Json;
import java.net.URI;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Tells a client how to call a target, with every credential struck out. */
record TargetDescription(Secrets secrets) {
    private static final String STRUCK = "[redacted]";

    /** Narrower than for headers, since {@code max_tokens} and {@code prompt_cache_key} are no secrets. */
    private static final Pattern CREDENTIAL_FIELD =
            Pattern.compile("(?i)^(key|token|auth)$|secret|password|credential|authorization|cookie"
                    + "|(api|access|auth|bearer|session|private|subscription|hf)[-_]?(key|token)");

    ObjectNode of(ModelTarget target) {
        ObjectNode card = Json.object().put("target", target.name()).put("model", target.model());
        card.putObject("llm_client")
                .put("format", target.client().format().key())
                .put("base_url", address(target.client().baseUrl()));
        card.set("extra_body", struck(target.answering().extraBody()));
        return card;
    }

    /** A query can hold a key under any name, so only the value of Azure's {@code api-version} is shown. */
    private String address(URI base) {
        String address = base.getScheme() + "://" + base.getRawAuthority() + secrets.redact(base.getRawPath());
        if (base.getRawQuery() == null) {
            return address;
        }
        return Stream.of(base.getRawQuery().split("&", -1))
                .map(pair -> pair.startsWith("api-version=") ? pair : pair.substring(0, pair.indexOf('=') + 1) + STRUCK)
                .collect(Collectors.joining("&", address + "?", ""));
    }

    private JsonNode struck(JsonNode value) {
        return switch (value) {
            case ObjectNode fields -> {
                ObjectNode copy = fields.objectNode();
                fields.forEachEntry((name, field) -> copy.set(
                        name, CREDENTIAL_FIELD.matcher(name).find() ? copy.stringNode(STRUCK) : struck(field)));
                yield copy;
            }
            case ArrayNode items ->
                items.arrayNode().addAll(items.valueStream().map(this::struck).toList());
            case StringNode text -> StringNode.valueOf(secrets.redact(text.stringValue()));
            default -> value;
        };
    }
}
