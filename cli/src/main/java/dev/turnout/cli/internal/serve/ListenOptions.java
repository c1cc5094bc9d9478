package dev.turnout.cli.internal.serve;

import dev.turnout.gateway.internal.ServerOptions;
import dev.turnout.gateway.internal.turn.ClientTimeouts;
import dev.turnout.routing.ConfigException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say how the gateway listens. */
final class ListenOptions {
    private static final Pattern SPAN =
            Pattern.compile("\\G\\s*(\\d{1,6}(?:\\.\\d+)?)\\s*(ms|s|m|h|$)(?:(?:ec|econd|in|inute|our|r)s?)?");
    private static final Map<String, Long> MILLIS =
            Map.of("ms", 1L, "", 1000L, "s", 1000L, "m", 60_000L, "h", 3_600_000L);

    @Option(names = "--host", description = "The address to listen on. Default: ${DEFAULT-VALUE}.")
    private String host = "127.0.0.1";

    @Option(
            names = {"-p", "--port"},
            description = "The port; 0 picks a free one. Default: ${DEFAULT-VALUE}.")
    private int port = 4000;

    @Option(names = "--allow-unauthenticated", description = "Listen beyond loopback although there are no keys.")
    private boolean allowUnauthenticated;

    @Option(names = "--tls-cert", paramLabel = "FILE", description = "Serve HTTPS with this PEM certificate chain.")
    private @Nullable Path certificate;

    @Option(names = "--tls-key", paramLabel = "FILE", description = "The certificate's PEM private key.")
    private @Nullable Path key;

    @Option(
            names = "--backlog",
            description = "How many connections may wait to be accepted. Default: ${DEFAULT-VALUE}.")
    private int backlog = 65535;

    @Option(
            names = "--shutdown-timeout",
            paramLabel = "TIME",
            description = "How long running turns may finish after SIGTERM or Ctrl-C. Default: ${DEFAULT-VALUE}.")
    private String drain = "30s";

    ServerOptions checked() {
        if (port < 0 || port > 65535) {
            throw new ConfigException("--port must be between 0 and 65535");
        }
        if (backlog < 1) {
            throw new ConfigException("--backlog must be at least 1");
        }
        return new ServerOptions(host, port, backlog, tls(), allowUnauthenticated, drain(), ClientTimeouts.DEFAULT);
    }

    private ServerOptions.@Nullable Tls tls() {
        if (certificate == null && key == null) {
            return null;
        }
        if (certificate == null || key == null) {
            throw new ConfigException("--tls-cert and --tls-key go together; give both or neither");
        }
        return new ServerOptions.Tls(readable(certificate), readable(key));
    }

    private static Path readable(Path file) {
        if (!Files.isReadable(file)) {
            throw new ConfigException("cannot read " + file + "; --tls-cert and --tls-key take PEM files");
        }
        return file;
    }

    private Duration drain() {
        String text = drain.strip().toLowerCase(Locale.ROOT);
        Matcher span = SPAN.matcher(text);
        long millis = 0;
        int end = -1;
        while (span.find()) {
            BigDecimal unit = BigDecimal.valueOf(Objects.requireNonNull(MILLIS.get(span.group(2))));
            millis += new BigDecimal(span.group(1)).multiply(unit).longValue();
            end = span.end();
        }
        if (end != text.length()) {
            throw new ConfigException("--shutdown-timeout takes a time such as 30s, 500ms or 1m30s");
        }
        return Duration.ofMillis(millis);
    }
}
