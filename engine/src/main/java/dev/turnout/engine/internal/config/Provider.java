package dev.turnout.engine.internal.config;

import dev.turnout.engine.internal.platform.Platform;
import dev.turnout.routing.Settings;
import dev.turnout.wire.Format;
import dev.turnout.wire.internal.protocol.Protocol;
import dev.turnout.wire.internal.protocol.Protocols;
import java.net.URI;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One entry of {@code llm_clients}.
 *
 * @param keys empty when calls carry no key of ours
 * @param extraHeaders by lower-case name
 * @param headerSecrets the variables that those headers are made from
 */
public record Provider(
        String name,
        Format format,
        URI baseUrl,
        Platform platform,
        ConnectionSettings connection,
        List<Secret> keys,
        PoolStrategy poolStrategy,
        boolean forwardAuth,
        Map<String, String> extraHeaders,
        List<Secret> headerSecrets,
        Timeouts timeouts,
        boolean dropReasoning,
        boolean discoverContext,
        @Nullable URI accountUrl) {

    private static final Set<String> OWN_HEADERS = Set.of("host", "content-length", "transfer-encoding", "connection");
    private static final Pattern HEADER_NAME = Pattern.compile("[A-Za-z0-9!#$%&'*+.^_`|~-]+");
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+)}");
    private static final Pattern HEADER_VALUE = Pattern.compile("[\\t -~]*");

    private static final Pattern ENDPOINT = Pattern.compile(Protocols.served().stream()
            .map(protocol -> String.valueOf(protocol.servedPath(Protocol.Operation.GENERATE))
                    .substring("/v1".length()))
            .collect(Collectors.joining("|", "(", ")?/*$")));

    /** Which key of a pool takes the next call. */
    public enum PoolStrategy {
        FILL_FIRST,
        ROUND_ROBIN,
        LEAST_USED,
        RANDOM
    }

    /** How long and how often a provider is tried. Null leaves a limit at its default for the kind of call. */
    public record Timeouts(
            int maxRetries,
            @Nullable Duration deadline,
            @Nullable Duration idleTimeout,
            Duration cooldown,
            boolean fallbackOnRateLimit) {
        private static final int COOLDOWN_MS = 5000;

        public static Timeouts withRetries(int maxRetries) {
            return new Timeouts(maxRetries, null, null, Duration.ofMillis(COOLDOWN_MS), true);
        }

        static Timeouts read(Settings table) {
            Settings.Value retries = table.get("max_retries");
            return new Timeouts(
                    retries.present() ? (int) retries.integer(0, 10) : 2,
                    millis(table.get("timeout_ms")),
                    millis(table.get("idle_timeout_ms")),
                    Duration.ofMillis(table.get("failure_cooldown_ms").integerOr(COOLDOWN_MS, 0)),
                    table.get("fallback_on_rate_limit").flagOr(true));
        }

        private static @Nullable Duration millis(Settings.Value value) {
            return value.present() ? Duration.ofMillis(value.integer(1)) : null;
        }
    }

    static Provider read(String name, Settings table, ConnectionSettings shared, Map<String, String> environment) {
        Format format = new Format(table.get("format")
                .oneOf(Protocols.all().stream()
                        .map(protocol -> protocol.format().key())
                        .toArray(String[]::new)));
        Map<String, String> headers = extraHeaders(
                table.get("extra_headers"),
                format,
                environment,
                table.get("api_key_env").present() || table.get("forward_auth").flagOr(false));
        Hosting hosting = Hosting.read(table, format, headers, environment);
        boolean forwardAuth = table.get("forward_auth").flagOr(false);
        Settings.Value variables = table.get("api_key_env");
        if (forwardAuth && variables.present()) {
            throw variables.error("cannot be used with forward_auth, which sends the caller's key; remove one of them");
        }
        List<Secret> keys = variables.present() ? keys(variables, environment) : List.of();
        Settings.Value reasoning = table.get("responses_reasoning");
        if (reasoning.present() && !format.key().equals("openai_responses")) {
            throw reasoning.error("applies only to format = \"openai_responses\"; remove it");
        }
        Settings.Value strategy = table.get("pool_strategy");
        return new Provider(
                name,
                format,
                hosting.baseUrl(),
                hosting.platform(),
                shared.overriddenBy(table),
                keys,
                strategy.present() ? strategy.oneOf(PoolStrategy.class) : PoolStrategy.FILL_FIRST,
                forwardAuth,
                headers,
                extraSecrets(table.get("extra_headers"), environment),
                Timeouts.read(table),
                reasoning.present()
                        && reasoning.oneOf("preserve_encrypted", "drop").equals("drop"),
                table.get("context_discovery")
                        .optional()
                        .map(kind -> kind.oneOf("llama_cpp"))
                        .isPresent(),
                table.get("account_url")
                        .optional()
                        .map(ConnectionSettings::webAddress)
                        .orElse(null));
    }

    public Protocol protocol() {
        return Protocols.of(format);
    }

    /** The address of an operation that its protocol has. */
    public URI endpoint(Protocol.Operation operation, String model) {
        return at(platform.path(protocol(), operation, basePath(), model), baseUrl.getRawQuery());
    }

    /** An address on this provider's server, below whatever precedes {@code /v1} in its base. */
    public URI beside(String pathAndQuery) {
        String base = basePath();
        return at(
                (base.endsWith("/v1") ? base.substring(0, base.length() - "/v1".length()) : base) + pathAndQuery, null);
    }

    /** An address of the provider's account service, which is on its own server unless {@code account_url} is set. */
    public URI account(String path) {
        return accountUrl == null
                ? beside(path)
                : accountUrl.resolve(accountUrl.getRawPath().replaceFirst("/+$", "") + path);
    }

    /** The host and any port, which is all of the address that is safe to show. */
    public String vendor() {
        return baseUrl.getRawAuthority();
    }

    @Override
    public String toString() {
        return name;
    }

    /** Users often give the whole address of a model call as the base. */
    private String basePath() {
        return ENDPOINT.matcher(baseUrl.getRawPath()).replaceFirst("");
    }

    /** Why a header cannot be added to the calls of this format, if it cannot. */
    public static Optional<String> headerFault(Format format, String name, String value) {
        Protocol protocol = Protocols.of(format);
        String lower = name.toLowerCase(Locale.ROOT);
        if (OWN_HEADERS.contains(lower)
                || protocol.keyHeader().name().equals(lower)
                || protocol.fixedHeaders().containsKey(lower)) {
            return Optional.of("is a header that Turnout sets itself; remove it (keys go in api_key_env)");
        }
        return HEADER_NAME.matcher(name).matches()
                        && HEADER_VALUE.matcher(value).matches()
                ? Optional.empty()
                : Optional.of("is not a valid header; use printable ASCII, and no spaces in the name");
    }

    private URI at(String path, @Nullable String query) {
        return URI.create(baseUrl.getScheme() + "://" + vendor() + path
                + (query == null ? "" : (path.contains("?") ? "&" : "?") + query));
    }

    private static List<Secret> extraSecrets(Settings.Value headers, Map<String, String> environment) {
        return variablesIn(headers).stream()
                .map(name -> Secret.named(name, headers, environment))
                .toList();
    }

    /** The variables that a table of headers names, as in {@code ${NAME}}. */
    static List<String> variablesIn(Settings.Value headers) {
        return headers.present()
                ? VARIABLE.matcher(headers.json())
                        .results()
                        .map(found -> found.group(1))
                        .toList()
                : List.of();
    }

    private static List<Secret> keys(Settings.Value variables, Map<String, String> environment) {
        List<Secret> keys = variables.oneOrMore().stream()
                .map(variable -> Secret.fromEnvironment(variable, environment))
                .distinct()
                .toList();
        if (keys.isEmpty()) {
            throw variables.error("lists no variable; name one, or remove the key to send no credentials");
        }
        return keys;
    }

    private static Map<String, String> extraHeaders(
            Settings.Value value, Format format, Map<String, String> environment, boolean hasKey) {
        Map<String, String> headers = new LinkedHashMap<>();
        for (String name : value.present() ? value.table().keys() : List.<String>of()) {
            Settings.Value header = value.table().get(name);
            String text = VARIABLE.matcher(header.string())
                    .replaceAll(found -> Matcher.quoteReplacement(
                            Secret.named(found.group(1), header, environment).value()));
            boolean standsForKey = !hasKey
                    && Protocols.of(format).keyHeader().name().equalsIgnoreCase(name)
                    && HEADER_VALUE.matcher(text).matches();
            headerFault(format, name, text).filter(fault -> !standsForKey).ifPresent(fault -> {
                throw header.error(fault);
            });
            headers.put(name.toLowerCase(Locale.ROOT), text);
        }
        return headers;
    }

    /** Every call looks its provider up, and the name alone tells nearly all apart. */
    @Override
    public int hashCode() {
        return name.hashCode();
    }
}
