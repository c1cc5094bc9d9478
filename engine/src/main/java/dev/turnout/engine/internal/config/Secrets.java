package dev.turnout.engine.internal.config;

import java.net.URI;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Strikes credentials out of text that came from a provider, which may well quote the key that it refused. */
public final class Secrets {
    /** Anything shorter is a placeholder for a server that checks no key, and striking it would garble messages. */
    private static final int SHORTEST = 4;

    private static final int SHORTEST_REAL = 12;

    private static final Pattern CREDENTIAL_NAME = Pattern.compile("(?i)key|token|secret|auth|password|sig|cookie");
    private static final Pattern SCHEME = Pattern.compile("(?i)^(bearer|basic) +");

    private final List<Secret> secrets;

    private Secrets(Stream<Secret> secrets) {
        this.secrets = secrets.sorted(
                        Comparator.comparingInt(secret -> -secret.value().length()))
                .toList();
    }

    static Secrets of(Collection<Provider> clients, Collection<DecisionTarget.Client> decisionClients) {
        List<Secret> found = new ArrayList<>();
        for (Provider client : clients) {
            found.addAll(client.keys());
            client.extraHeaders().forEach((name, value) -> addIfCredential(found, name, value));
            addFromAddresses(found, client.baseUrl(), client.connection().proxy());
        }
        for (DecisionTarget.Client client : decisionClients) {
            found.add(client.key());
            addFromAddresses(found, client.endpoint(), client.connection().proxy());
        }
        return new Secrets(found.stream());
    }

    Secrets and(List<Secret> more) {
        return new Secrets(Stream.concat(secrets.stream(), more.stream()));
    }

    boolean holds(String value) {
        return secrets.stream().anyMatch(secret -> secret.value().equals(value));
    }

    /** These secrets and the credentials among some headers. */
    public Secrets andHeaders(Iterable<Map.Entry<String, String>> headers) {
        List<Secret> found = new ArrayList<>(secrets);
        headers.forEach(header -> addIfCredential(found, header.getKey(), header.getValue()));
        return new Secrets(found.stream());
    }

    /** These secrets and those of a route that may have been made in code. */
    public Secrets andThoseOf(Offering offering) {
        Secrets own = of(offering.answerers().stream().map(ModelTarget::client).toList(), List.of());
        return new Secrets(Stream.concat(secrets.stream(), own.secrets.stream()));
    }

    /** For whole conversations, in which a stand-in key such as "test" is also an ordinary word. */
    public Secrets withoutPlaceholders() {
        return new Secrets(secrets.stream().filter(secret -> secret.value().length() >= SHORTEST_REAL));
    }

    /** The names of the environment variables and other places that the secrets came from. */
    public List<String> sources() {
        return secrets.stream().map(Secret::source).distinct().toList();
    }

    public String redact(String text) {
        String redacted = text;
        for (Secret secret : secrets) {
            if (secret.value().length() >= SHORTEST) {
                redacted = redacted.replace(secret.value(), "[redacted]");
            }
        }
        return redacted;
    }

    private static void addFromAddresses(List<Secret> found, URI address, @Nullable URI proxy) {
        for (String parameter : String.valueOf(address.getQuery()).split("&", -1)) {
            String[] pair = parameter.split("=", 2);
            addIfCredential(found, pair[0], pair.length == 2 ? pair[1] : "");
        }
        String login = proxy == null ? null : proxy.getUserInfo();
        if (login != null) {
            found.add(new Secret("proxy", login.substring(login.indexOf(':') + 1)));
        }
    }

    private static void addIfCredential(List<Secret> found, String name, String value) {
        if (CREDENTIAL_NAME.matcher(name).find()) {
            found.add(new Secret(name, SCHEME.matcher(value).replaceFirst("")));
        }
    }
}
