package dev.turnout.engine.internal.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.turnout.wire.Part;
import java.io.File;
import java.net.URI;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Strikes credentials out of text: a provider's error, which may quote the key that it refused, a tool's result, a
 * transcript or a recording. Immutable.
 */
public final class Secrets {
    /** What stands in the place of a secret. */
    public static final String REDACTED = "[redacted]";

    public static final Secrets NONE = new Secrets(Stream.empty());

    /** Anything shorter is a placeholder for a server that checks no key, and striking it would garble messages. */
    private static final int SHORTEST = 4;

    /** What is too long, or too mixed, to be an ordinary word as well. */
    private static final Pattern REAL = Pattern.compile("(?s).{12,}|(?=.*\\d)(?=.*\\D).{8,}");

    /** The ledger holds only the hashes of Turnout's own keys, so they are known by their form. */
    private static final Pattern ISSUED_KEY = Pattern.compile("tnk_[0-9a-f]{48}");

    private static final Pattern CREDENTIAL_VARIABLE = Pattern.compile(
            "(?i)(.*_)?(API)?(KEYS?|TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?|PAT)(_?\\d+)?|.*_API_KEY_.*|AWS_BEARER_TOKEN_.*|PGPASSWORD");
    private static final Pattern PASSWORD_IN_ADDRESS =
            Pattern.compile("://[^/:@\\s]*+:([^/@\\s]++)@|(?i)[?&;]password=([^&;\\s]++)");

    /** The source of a secret that is no provider's or caller's key. */
    private static final String OTHER = "";

    private static final Pattern CREDENTIAL_NAME = Pattern.compile("(?i)key|token|secret|auth|password|sig|cookie");
    private static final Pattern SCHEME = Pattern.compile("(?i)^(bearer|basic) +");

    private static final Pattern ATTACHED_TEXT = Pattern.compile(
            "(data:(?:text/|application/json)[^,]*;base64,)((?:[A-Za-z0-9+/]{4})*+(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?)");

    private final List<Secret> secrets;

    private Secrets(Stream<Secret> secrets) {
        this.secrets = secrets.distinct()
                .sorted(Comparator.comparingInt(secret -> -secret.value().length()))
                .toList();
    }

    static Secrets of(Collection<Provider> clients, Collection<DecisionTarget.Client> decisionClients) {
        List<Secret> found = new ArrayList<>();
        for (Provider client : clients) {
            found.addAll(client.keys());
            found.addAll(client.headerSecrets());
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

    public Secrets and(Secrets more) {
        return and(more.secrets);
    }

    /** These secrets and some more. One of several lines is also struck out line by line, and one in JSON too. */
    public Secrets andValues(Collection<String> values) {
        return and(values.stream()
                .flatMap(value -> Stream.concat(Stream.of(value), value.lines()))
                .map(value -> SCHEME.matcher(value.strip()).replaceFirst(""))
                .flatMap(value -> Stream.of(value, value.replace("\\", "\\\\").replace("\"", "\\\"")))
                .filter(value -> REAL.matcher(value).matches())
                .map(value -> new Secret(OTHER, value))
                .toList());
    }

    /** These secrets, the values of variables that are named like credentials, and any password in an address. */
    public Secrets andVariables(Map<String, String> variables) {
        List<String> found = new ArrayList<>();
        variables.forEach((name, value) -> {
            if (CREDENTIAL_VARIABLE.matcher(name).matches() && !isPath(value)) {
                found.add(value);
            }
            PASSWORD_IN_ADDRESS
                    .matcher(value)
                    .results()
                    .forEach(match -> found.add(match.group(match.group(1) == null ? 2 : 1)));
        });
        return andValues(found);
    }

    /** A variable such as {@code SSL_KEY} often names the file that holds the secret. */
    private static boolean isPath(String value) {
        return value.matches("~?/[\\w./-]*") && (value.startsWith("~") || new File(value).exists());
    }

    public boolean holds(String value) {
        return secrets.stream().anyMatch(secret -> secret.value().equals(value));
    }

    /** These secrets and the credentials among some headers. */
    public Secrets andHeaders(Iterable<Map.Entry<String, String>> headers) {
        List<Secret> found = new ArrayList<>(secrets);
        headers.forEach(header -> addIfCredential(found, header.getKey(), header.getValue()));
        return new Secrets(found.stream());
    }

    /** These secrets and those of a route that may have been made in code. */
    public Secrets andThoseOf(RouteConfig routeConfig) {
        Secrets own =
                of(routeConfig.answerers().stream().map(ModelTarget::client).toList(), List.of());
        return new Secrets(Stream.concat(secrets.stream(), own.secrets.stream()));
    }

    /** For whole conversations, in which a stand-in key such as "test" is also an ordinary word. */
    public Secrets withoutPlaceholders() {
        return new Secrets(
                secrets.stream().filter(secret -> REAL.matcher(secret.value()).matches()));
    }

    /** The names of the environment variables and other places that the secrets came from. */
    public List<String> sources() {
        return secrets.stream()
                .map(Secret::source)
                .filter(source -> !source.equals(OTHER))
                .distinct()
                .toList();
    }

    public String redact(String text) {
        String redacted = text.contains("tnk_") ? ISSUED_KEY.matcher(text).replaceAll(REDACTED) : text;
        for (Secret secret : secrets) {
            if (secret.value().length() >= SHORTEST) {
                redacted = redacted.replace(secret.value(), REDACTED);
            }
        }
        return redacted;
    }

    /** The parts of a message, without the signatures of its reasoning and calls, which cannot be read. */
    public List<Part> redact(List<Part> parts) {
        return parts.stream().map(this::redact).toList();
    }

    private Part redact(Part part) {
        return switch (part) {
            case Part.Text text -> new Part.Text(redact(text.text()));
            case Part.Reasoning thought -> new Part.Reasoning(redact(thought.text()), null);
            case Part.ToolCall call -> new Part.ToolCall(call.id(), call.name(), redact(call.arguments()));
            case Part.ToolResult result ->
                new Part.ToolResult(result.callId(), redact(result.content()), result.error());
            case Part.Image image -> new Part.Image(redact(image.url()), image.detail());
            case Part.Document document -> new Part.Document(redactDocument(document.url()), document.filename());
            case Part.Native other -> new Part.Native(other.format(), other.type(), redact(other.json()));
        };
    }

    /** Clients attach text files, a {@code .env} among them, in Base64. */
    private String redactDocument(String url) {
        Matcher attached = ATTACHED_TEXT.matcher(url);
        if (!attached.matches()) {
            return redact(url);
        }
        String text = new String(Base64.getDecoder().decode(attached.group(2)), ISO_8859_1);
        return attached.group(1)
                + Base64.getEncoder().encodeToString(redact(text).getBytes(ISO_8859_1));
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
