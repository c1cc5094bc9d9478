package dev.turnout.engine.internal.call;

import dev.turnout.engine.internal.config.Provider;
import dev.turnout.engine.internal.config.Secret;
import dev.turnout.engine.internal.config.Secrets;
import dev.turnout.engine.internal.plan.UsageWindow;
import dev.turnout.wire.internal.protocol.Protocol;
import dev.turnout.wire.internal.protocol.Protocols;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Which headers cross the gateway, in each direction. All names are in lower case. */
public final class ProxyHeaders {
    private static final Set<String> HOP_BY_HOP = Set.of(
            "host",
            "connection",
            "keep-alive",
            "proxy-authenticate",
            "proxy-authorization",
            "proxy-connection",
            "te",
            "trailer",
            "transfer-encoding",
            "upgrade",
            "http2-settings",
            "expect",
            "content-length");

    /** We read the reply ourselves, so it has to arrive uncompressed and with the fields that we need. */
    private static final List<String> NOT_FORWARDED =
            List.of("accept", "content-", "cookie", "origin", "x-forwarded-", "x-codex-exclude", "anthropic-beta");

    private static final List<String> RELAYED = List.of(
            "traceparent",
            "tracestate",
            "baggage",
            "x-request-id",
            "request-id",
            "openai-processing-ms",
            "anthropic-ratelimit-",
            "x-ratelimit-",
            "x-codex-primary-",
            "x-codex-secondary-",
            "x-upstream-",
            UsageWindow.HEADERS);

    private ProxyHeaders() {}

    /** The headers of a model call. */
    public static Map<String, String> upstream(Provider provider, @Nullable Secret key, HttpModelCaller.Client client) {
        Protocol protocol = provider.protocol();
        Map<String, String> headers = new LinkedHashMap<>();
        headers.put("user-agent", "turnout");
        if (provider.forwardAuth()) {
            headers.putAll(endToEnd(client.headers()));
            headers.keySet().removeIf(name -> startsWithAny(name, NOT_FORWARDED));
            Protocols.all().stream()
                    .map(Protocol::keyHeader)
                    .filter(other -> !other.vendor().equals(protocol.keyHeader().vendor()))
                    .forEach(other -> headers.keySet().removeAll(other.ownHeaders()));
        } else if (client.headers().containsKey("x-request-id")) {
            headers.put("x-request-id", client.headers().get("x-request-id"));
        }
        headers.put("content-type", "application/json");
        headers.putAll(provider.extraHeaders());
        headers.putAll(protocol.fixedHeaders());
        protocol.carryHeaders(
                client.headers(), protocol.format().equals(client.format()), provider.forwardAuth(), headers);
        if (key != null) {
            headers.put(protocol.keyHeader().name(), protocol.keyHeader().prefix() + key.value());
        }
        return headers;
    }

    /** All but those that describe one connection, or are meant for Turnout. */
    public static Map<String, String> endToEnd(Map<String, String> headers) {
        Set<String> named = Arrays.stream(headers.getOrDefault("connection", "").split(","))
                .map(name -> name.strip().toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
        Map<String, String> kept = new LinkedHashMap<>(headers);
        kept.keySet()
                .removeIf(name -> HOP_BY_HOP.contains(name) || named.contains(name) || name.startsWith("x-turnout-"));
        return kept;
    }

    /** Those of a provider's response that its client gets too. */
    public static Map<String, String> relayed(Map<String, String> headers, Secrets secrets) {
        Map<String, String> kept = new LinkedHashMap<>();
        headers.forEach((name, value) -> {
            if (startsWithAny(name, RELAYED)) {
                kept.put(name, secrets.redact(value));
            }
        });
        return kept;
    }

    private static boolean startsWithAny(String name, List<String> prefixes) {
        for (String prefix : prefixes) {
            if (name.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }
}
