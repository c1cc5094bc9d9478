package dev.turnout.gateway.internal.http;

import dev.turnout.engine.internal.Engine;
import dev.turnout.engine.internal.allowance.AllowanceLimit;
import dev.turnout.engine.internal.call.SpendingLimit;
import dev.turnout.ledger.internal.Key;
import dev.turnout.ledger.internal.Keys;
import dev.turnout.wire.internal.error.ClientError;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who gets in. Until a key has existed that is anyone who can connect, and only those on this machine see reports.
 * From then on it is the holders of keys.
 */
public final class Authenticator {
    private static final String OWN_HEADER = "x-turnout-key";
    private static final List<String> CREDENTIAL_HEADERS = List.of(OWN_HEADER, "authorization", "x-api-key");
    private static final Pattern BEARER = Pattern.compile("(?i)^bearer +");
    private static final int TOKEN_BYTES = 24;

    /** A secret this short may turn up in an innocent header by chance. */
    private static final int SHORTEST_SOUGHT = 8;

    private final Engine engine;
    private final @Nullable String token;
    private volatile @Nullable GuestCaller guest;

    public Authenticator(Engine engine) {
        this.engine = engine;
        // The token is printed, and so logged. Where an admin has a key, there is no need for that risk.
        boolean hasAdmin =
                engine.config().accounting().allKeys(engine.ledger()).stream().anyMatch(Key::admin);
        this.token = hasAdmin ? null : newToken();
    }

    /** Whether every call needs a key. */
    public boolean needsKey() {
        return engine.ledger().keys().everExisted();
    }

    /** What stands in for an admin's key until this process ends, if there was none when it began. */
    public Optional<String> settingsToken() {
        return Optional.ofNullable(token);
    }

    /**
     * From now on lets in nobody but the holder of the secret that this returns, who can only call models.
     *
     * @param name the key that its receipts name
     * @param spending gives each request its own
     */
    public String admitOnlyGuest(@Nullable String name, Supplier<SpendingLimit> spending) {
        String secret = newToken();
        guest = new GuestCaller(secret, name, spending, all -> without(secret, all));
        return secret;
    }

    /** Runs on the request's own thread, before its body is read. */
    public Caller admit(HttpExchange exchange) throws ApiException {
        Map<String, String> headers = exchange.headers();
        // Beside our own header, the other two are the caller's credentials for a provider.
        List<String> offered = (headers.containsKey(OWN_HEADER) ? Stream.of(OWN_HEADER) : CREDENTIAL_HEADERS.stream())
                .map(headers::get)
                .filter(Objects::nonNull)
                .map(Authenticator::secretIn)
                .toList();
        GuestCaller only = guest;
        if (only != null) {
            return only.admit(offered);
        }
        for (String secret : offered) {
            Key key = find(secret).orElse(null);
            if (key != null) {
                SpendingLimit spending = AllowanceLimit.of(
                        key, engine.ledger().accounts(), engine.providers().clock());
                return new KeyCaller(key, spending, all -> without(secret, all));
            }
            if (isToken(secret)) {
                return new AnonymousCaller(true, true, !needsKey(), all -> without(secret, all));
            }
        }
        if (needsKey()) {
            throw unauthorized(offered.isEmpty());
        }
        return new AnonymousCaller(exchange.fromLoopback(), false, true, all -> all);
    }

    private Optional<Key> find(String secret) {
        return engine.config().keyring().find(secret, engine.ledger().keys());
    }

    private boolean isToken(String secret) {
        return token != null && Keys.fingerprint(secret).equals(Keys.fingerprint(token));
    }

    /** Clients often repeat their key in several headers, and may send a second one of ours. */
    private Map<String, String> without(String secret, Map<String, String> headers) {
        Map<String, String> kept = new LinkedHashMap<>(headers);
        kept.entrySet()
                .removeIf(header -> (secret.length() >= SHORTEST_SOUGHT
                                && header.getValue().contains(secret))
                        || (CREDENTIAL_HEADERS.contains(header.getKey()) && isOurs(secretIn(header.getValue()))));
        return kept;
    }

    private boolean isOurs(String secret) {
        return Keys.looksIssued(secret) || isToken(secret) || find(secret).isPresent();
    }

    private static String newToken() {
        byte[] random = new byte[TOKEN_BYTES];
        new SecureRandom().nextBytes(random);
        return "tnt_" + HexFormat.of().formatHex(random);
    }

    private static String secretIn(String header) {
        return BEARER.matcher(header.strip()).replaceFirst("");
    }

    private static ApiException unauthorized(boolean missing) {
        String message = missing
                ? "this gateway needs a key: send it as a bearer token, x-api-key or x-turnout-key"
                : "this key is not one of the gateway's, or was revoked";
        return new ApiException(
                new ClientError(
                        401,
                        "authentication_error",
                        missing ? "missing_api_key" : "invalid_api_key",
                        message + "; `turnout keys create NAME` makes one"),
                Map.of("www-authenticate", "Bearer"));
    }
}
