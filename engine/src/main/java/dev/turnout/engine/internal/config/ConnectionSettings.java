package dev.turnout.engine.internal.config;

import dev.turnout.routing.Settings;
import io.vertx.core.net.HostAndPort;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How to get to a provider's host.
 *
 * @param trustedPem certificates to trust instead of the system's
 */
public record ConnectionSettings(
        @Nullable URI proxy, @Nullable String trustedPem) {
    public static final ConnectionSettings DIRECT = new ConnectionSettings(null, null);

    /** Reads {@code proxy} and {@code ca_file}; an absent key keeps this connection's value. */
    ConnectionSettings overriddenBy(Settings table) {
        Settings.Value via = table.get("proxy");
        URI newProxy = proxy;
        if (via.present()) {
            newProxy = via.name().equalsIgnoreCase("none") ? null : proxy(via);
        }
        Settings.Value trusted = table.get("ca_file");
        return new ConnectionSettings(newProxy, trusted.present() ? certificates(trusted) : trustedPem);
    }

    /** The host and port, or null if they are malformed. {@link URI} itself refuses the underscores of container names. */
    public static @Nullable HostAndPort server(URI address) {
        String authority = address.getRawAuthority();
        return HostAndPort.parseAuthority(authority.substring(authority.indexOf('@') + 1), -1);
    }

    /** An absolute http or https address, without a password. */
    static URI webAddress(Settings.Value setting) {
        URI address = address(setting, Set.of("http", "https"), "https://api.example.com/v1");
        if (address.getRawAuthority().contains("@")) {
            throw setting.error("must not hold a user name or password; use api_key_env or extra_headers");
        }
        return address;
    }

    private static URI proxy(Settings.Value setting) {
        URI address = address(setting, Set.of("http", "socks5"), "http://proxy.example.com:3128");
        if (address.getHost() == null || address.getPort() < 0) {
            throw setting.error("needs a port, as in http://proxy.example.com:3128");
        }
        return address;
    }

    private static URI address(Settings.Value setting, Set<String> schemes, String example) {
        try {
            URI address = new URI(setting.name());
            if (address.getRawAuthority() != null
                    && server(address) != null
                    && schemes.contains(String.valueOf(address.getScheme()).toLowerCase(Locale.ROOT))) {
                return address;
            }
        } catch (URISyntaxException e) {
            throw setting.error("is not an address (" + e.getReason() + "); write one like " + example);
        }
        throw setting.error("must be a whole address, like " + example);
    }

    private static String certificates(Settings.Value setting) {
        try {
            String pem = Files.readString(setting.path());
            if (!pem.contains("-----BEGIN CERTIFICATE-----")) {
                throw setting.error(setting.path() + " holds no PEM certificate");
            }
            return pem;
        } catch (IOException e) {
            throw setting.error(
                    "cannot read " + setting.path() + " as PEM: " + e.getClass().getSimpleName());
        }
    }

    @Override
    public String toString() {
        return proxy == null ? "direct" : "through " + proxy.getHost();
    }
}
