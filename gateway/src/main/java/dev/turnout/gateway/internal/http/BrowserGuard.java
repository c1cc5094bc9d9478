package dev.turnout.gateway.internal.http;

import io.netty.util.NetUtil;
import io.vertx.core.net.HostAndPort;
import java.net.InetAddress;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Keeps web pages from using the gateway through their visitor's browser. A page on another site shows in its
 * {@code Origin}; one that has pointed its own name at this machine shows in the {@code Host}.
 */
public record BrowserGuard(boolean loopbackOnly) {
    public void check(HttpExchange exchange) throws ApiException {
        HostAndPort authority = exchange.authority();
        // A Host that cannot be parsed has no authority either.
        boolean local = authority == null ? !exchange.headers().containsKey("host") : isLoopback(authority.host());
        if (loopbackOnly && !local) {
            throw ApiException.forbidden(
                    "foreign_host", "this gateway listens on loopback, so call it as localhost or 127.0.0.1");
        }
        String origin = exchange.headers().get("origin");
        if (origin != null && !sameOrigin(origin, authority)) {
            throw ApiException.forbidden(
                    "foreign_origin", "a page on another site may not call this gateway; call it from a program");
        }
    }

    /** Whether this is {@code localhost} or a loopback address. Names are never looked up. */
    public static boolean isLoopback(String host) {
        InetAddress address = NetUtil.createInetAddressFromIpAddressString(host);
        return address == null ? host.equalsIgnoreCase("localhost") : address.isLoopbackAddress();
    }

    private static boolean sameOrigin(String origin, @Nullable HostAndPort authority) {
        if (authority == null) {
            return false;
        }
        String own = (authority.host() + (authority.port() < 0 ? "" : ":" + authority.port())).toLowerCase(Locale.ROOT);
        return origin.equals("http://" + own) || origin.equals("https://" + own);
    }
}
