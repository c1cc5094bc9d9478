package dev.turnout.engine.internal.http;

import dev.turnout.engine.internal.config.ConnectionSettings;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientAgent;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.ClientSSLOptions;
import io.vertx.core.net.HostAndPort;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.core.net.ProxyOptions;
import io.vertx.core.net.ProxyType;
import java.net.URI;
import java.util.Objects;

/** The pooled HTTP client. It speaks HTTP/1.1, which costs half the CPU of HTTP/2 on large bodies. */
public final class HttpTransport {
    /** Each open stream holds a connection, and Vert.x's default pool would queue all but five. */
    private static final int CONNECTIONS_PER_HOST = 20_000;

    private static final int MAX_HEADER_BYTES = 64 * 1024;

    private final HttpClientAgent client;

    public HttpTransport(Vertx vertx) {
        client = vertx.createHttpClient(
                new HttpClientOptions()
                        .setConnectTimeout(10_000)
                        .setKeepAliveTimeout(30)
                        .setTcpKeepAlive(true)
                        .setMaxChunkSize(64 * 1024)
                        .setMaxHeaderSize(MAX_HEADER_BYTES),
                new PoolOptions().setHttp1MaxSize(CONNECTIONS_PER_HOST).setMaxWaitQueueSize(CONNECTIONS_PER_HOST));
    }

    /** Starts a request. The listener is called on the context's event loop. */
    public HttpTransfer send(Context context, OutgoingRequest request, HttpTransfer.Listener listener) {
        HttpTransfer transfer = new HttpTransfer(context, request, listener);
        context.runOnContext(unused -> transfer.start(() -> open(request), request.body()));
        return transfer;
    }

    private Future<HttpClientRequest> open(OutgoingRequest request) {
        URI address = request.address();
        boolean tls = address.getScheme().equalsIgnoreCase("https");
        String path = address.getRawPath().isEmpty() ? "/" : address.getRawPath();
        HostAndPort server = Objects.requireNonNull(ConnectionSettings.server(address));
        RequestOptions options = new RequestOptions()
                .setMethod(HttpMethod.valueOf(request.method()))
                .setSsl(tls)
                .setHost(server.host())
                .setPort(server.port() >= 0 ? server.port() : tls ? 443 : 80)
                .setURI(address.getRawQuery() == null ? path : path + "?" + address.getRawQuery());
        request.headers().forEach(options::putHeader);
        ConnectionSettings connection = request.connection();
        if (connection.proxy() != null) {
            options.setProxyOptions(proxy(connection.proxy()));
        }
        if (tls && connection.trustedPem() != null) {
            options.setSslOptions(new ClientSSLOptions()
                    .setHostnameVerificationAlgorithm("HTTPS")
                    .setTrustOptions(new PemTrustOptions().addCertValue(Buffer.buffer(connection.trustedPem()))));
        }
        return client.request(options);
    }

    private static ProxyOptions proxy(URI address) {
        ProxyOptions proxy = new ProxyOptions()
                .setType(address.getScheme().equalsIgnoreCase("http") ? ProxyType.HTTP : ProxyType.SOCKS5)
                .setHost(address.getHost())
                .setPort(address.getPort());
        if (address.getUserInfo() != null) {
            String[] login = address.getUserInfo().split(":", 2);
            proxy.setUsername(login[0]).setPassword(login.length == 2 ? login[1] : "");
        }
        return proxy;
    }
}
