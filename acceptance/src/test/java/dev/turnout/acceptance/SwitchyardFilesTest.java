package dev.turnout.acceptance;

import static dev.turnout.wire.Format.OPENAI_CHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.gateway.TestGateway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The files and flags with which Switchyard is started. */
class SwitchyardFilesTest {
    private static final Path ROOT = Path.of(System.getProperty("turnout.root"));
    private static final Path EVERY_KEY = ROOT.resolve("acceptance/src/test/resources/switchyard/every-key.toml");

    @TempDir
    Path home;

    private Command dryRun(Path routes, String... flags) {
        Stream<String> command = Stream.of("serve", "--dry-run", "--config", routes.toString());
        return Command.run(
                home,
                Map.of("PROVIDER_KEY", TestGateway.PROVIDER_KEY),
                Stream.concat(command, Stream.of(flags)).toArray(String[]::new));
    }

    @Test
    void everyKeyThatThePageCallsSupportedLoads() throws IOException {
        String page = Files.readString(ROOT.resolve("docs/switchyard.md"));
        String table = page.substring(page.indexOf("| Table | Keys |"), page.indexOf("| `prefill_router` |"));
        List<String> keys = Pattern.compile("`(\\w+)`")
                .matcher(table)
                .results()
                .map(match -> match.group(1))
                .toList();
        List<String> words = List.of(Files.readString(EVERY_KEY).split("\\W+", -1));

        Command check = dryRun(EVERY_KEY);

        assertThat(keys).hasSizeGreaterThan(100).isSubsetOf(words);
        assertThat(check.err()).isEmpty();
        assertThat(check.out()).startsWith("server OK: advisor, auto, capability, ");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            type = "passthrough" | type = "vgr"         | vgr
            escalation = {}      | infra = {}           | infra
            schema_version = 1   | schema_version = = 1 | failed to parse TOML:
            """)
    void aFileThatCannotBeServedIsRefusedInSwitchyardsWords(String right, String wrong, String named)
            throws IOException {
        String routes = TestGateway.routes(OPENAI_CHAT).replace("BASE_URL", "http://127.0.0.1:1/v1");
        String added = wrong.startsWith("infra") ? right + "\n" + wrong : wrong;
        Path file = Files.writeString(home.resolve("routes.toml"), routes.replace(right, added));

        Command check = dryRun(file);

        assertThat(check.exit()).isEqualTo(1);
        assertThat(check.err())
                .startsWith("invalid server config " + file + ": ")
                .contains(named);
    }

    @ParameterizedTest
    @CsvSource({
        "--host 127.0.0.1 -p 4001 --backlog 128 --shutdown-timeout 1m30s,",
        "--port=4001 --shutdown-timeout=500ms --routing-log-file unused.jsonl,",
        "--port 65536, --port must be",
        "--backlog 0, --backlog must be",
        "--shutdown-timeout soon, such as 30s",
        "--shutdown-timeout 5months, such as 30s",
        "--tls-cert cert.pem, both or neither",
        "--tls-cert cert.pem --tls-key key.pem, cannot read cert.pem"
    })
    void flagsAreCheckedBeforeAnythingStarts(String flags, String complaint) {
        Command check = dryRun(EVERY_KEY, flags.split(" ", -1));

        assertThat(check.exit()).isEqualTo(complaint == null ? 0 : 1);
        assertThat(check.err()).contains(complaint == null ? "" : complaint);
        assertThat(home).isEmptyDirectory();
    }
}
