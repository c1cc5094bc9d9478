package dev.turnout.gateway.internal.ui;

import dev.turnout.gateway.internal.http.ApiException;
import dev.turnout.gateway.internal.http.HttpExchange;
import dev.turnout.wire.internal.error.ClientError;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/** The page's own files, which lie beside this class, and its libraries, which lie in their jars. */
final class PageFiles {
    /** The one trusted type is for findings, which the server writes with every text escaped. */
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
            + " require-trusted-types-for 'script'; trusted-types finding";

    private static final Pattern PAGE =
            Pattern.compile("(/(costs|sessions|receipts|delegations|usage|keys|settings|evidence))?/?");
    private static final Pattern OWN = Pattern.compile("(/[a-z-]+){1,2}\\.(js|css|svg)");
    private static final Map<String, String> TYPES = Map.of(
            "html", "text/html; charset=utf-8",
            "js", "text/javascript; charset=utf-8",
            "css", "text/css; charset=utf-8",
            "svg", "image/svg+xml");

    /** Files that are sent as one, since each request costs a browser time. The versions are those in the pom. */
    private static final Map<String, List<String>> JOINED = Map.of(
            "/libraries.js",
            List.of(
                    "/META-INF/resources/webjars/preact/10.28.0/dist/preact.umd.js",
                    "/META-INF/resources/webjars/preact/10.28.0/hooks/dist/hooks.umd.js",
                    "/META-INF/resources/_static/htm/3.1.1/dist/htm.umd.js",
                    "/META-INF/resources/webjars/uplot/1.6.30/dist/uPlot.iife.min.js"),
            "/style/all.css",
            List.of(
                    "/META-INF/resources/webjars/uplot/1.6.30/dist/uPlot.min.css",
                    "/dev/turnout/lab/internal/present/finding.css",
                    "style/base.css",
                    "style/pages.css"));

    private PageFiles() {}

    /** {@code path} is what follows {@code /ui}. */
    static void send(HttpExchange exchange, String path) throws ApiException {
        if (!exchange.method().equals("GET") && !exchange.method().equals("HEAD")) {
            throw new ApiException(
                    new ClientError(405, "invalid_request_error", "method_not_allowed", "use GET here"),
                    Map.of("allow", "GET, HEAD"));
        }
        // The page itself says when an address is none of its own.
        boolean page = !OWN.matcher(path).matches();
        String file = page ? "/index.html" : path;
        exchange.send(
                page && !PAGE.matcher(path).matches() ? 404 : 200,
                Map.of(
                        "content-type", Objects.requireNonNull(TYPES.get(file.substring(file.lastIndexOf('.') + 1))),
                        "content-security-policy", POLICY,
                        "cache-control", "no-cache",
                        "cross-origin-opener-policy", "same-origin",
                        "cross-origin-resource-policy", "same-origin",
                        "referrer-policy", "same-origin",
                        "x-content-type-options", "nosniff"),
                read(file));
    }

    private static byte[] read(String file) throws ApiException {
        ByteArrayOutputStream whole = new ByteArrayOutputStream();
        for (String resource : JOINED.getOrDefault(file, List.of(file.substring(1)))) {
            try (InputStream in = PageFiles.class.getResourceAsStream(resource)) {
                if (in == null) {
                    throw missing();
                }
                in.transferTo(whole);
                whole.write('\n');
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return whole.toByteArray();
    }

    private static ApiException missing() {
        return ApiException.notFound("page_not_found", "the dashboard has no such page; it starts at /ui");
    }
}
