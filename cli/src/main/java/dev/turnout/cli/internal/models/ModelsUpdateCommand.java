package dev.turnout.cli.internal.models;

import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.cli.internal.common.TerminalText;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.price.Catalogue;
import dev.turnout.routing.internal.price.PriceUpdate;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Replaces the stored prices. This is the only time that Turnout fetches any. */
@Command(
        name = "update",
        description = "Fetch current prices from the genai-prices project, and keep them in Turnout's home.")
@SuppressWarnings("NullAway.Init") // picocli fills the annotated fields.
final class ModelsUpdateCommand implements Runnable {
    private static final Duration TIMEOUT = Duration.ofMinutes(1);

    private final ProcessEnvironment processEnvironment;

    @Spec
    private CommandSpec spec;

    @Option(
            names = "--from",
            paramLabel = "URL|FILE",
            description = "A genai-prices data.json. Default: the project's current one.")
    private String from = PriceUpdate.UPSTREAM;

    ModelsUpdateCommand(ProcessEnvironment processEnvironment) {
        this.processEnvironment = processEnvironment;
    }

    @Override
    public void run() {
        boolean remote = from.matches("(?is)https?://.*");
        // An address may hold a password or a token.
        String origin = TerminalText.inert(
                remote
                        ? from.replaceFirst("//[^/]*@", "//").replaceFirst("(?s)[?#].*", "")
                        : Path.of(from).toAbsolutePath().toString());
        try (InputStream json = remote ? download(origin) : Files.newInputStream(Path.of(from))) {
            Catalogue stored = PriceUpdate.store(
                    processEnvironment.home(),
                    json.readNBytes(Json.MAX_BYTES + 1),
                    origin,
                    LocalDate.now(ZoneOffset.UTC));
            spec.commandLine()
                    .getOut()
                    .printf(
                            "Saved the prices of %,d models in %s. A running gateway takes them up when it next loads its routes file.%n",
                            stored.all().count(), PriceUpdate.file(processEnvironment.home()));
        } catch (IOException e) {
            throw new ConfigException(
                    "cannot update the prices from " + origin + " ("
                            + e.getClass().getSimpleName()
                            + "). Check that it can be read and that Turnout's home can be written, or give a copy with --from FILE",
                    e);
        } catch (IllegalArgumentException e) {
            throw new ConfigException(
                    origin + " was not used, and the prices are unchanged: "
                            + TerminalText.inert(String.valueOf(e.getMessage())),
                    e);
        }
    }

    private InputStream download(String origin) throws IOException {
        URLConnection connection;
        try {
            connection = new URI(from).toURL().openConnection();
        } catch (URISyntaxException e) {
            throw new ConfigException("--from is not an address (" + e.getReason() + ")");
        }
        connection.setConnectTimeout((int) TIMEOUT.toMillis());
        connection.setReadTimeout((int) TIMEOUT.toMillis());
        if (connection instanceof HttpURLConnection http && http.getResponseCode() != 200) {
            throw new ConfigException(origin + " answered with the status " + http.getResponseCode()
                    + ", and the prices are unchanged. Give another source with --from");
        }
        return connection.getInputStream();
    }
}
