package dev.turnout.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.turnout.cli.internal.Main;
import dev.turnout.cli.internal.common.ProcessEnvironment;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

/** The manual's links lead somewhere, its configs load, its commands run, and it names every flag. */
class ManualTest {
    private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
    private static final Pattern BLOCK = Pattern.compile("(?ms)^```(\\w*)\n(.*?)^```");

    /** Commands that need no provider, server or input of the user's, and that end by themselves. */
    private static final Pattern SELF_CONTAINED = Pattern.compile(
            "(demo|savings|init|models|report|receipts|breakeven|keys|usage|config|profile|delegation|replay)\\b(?!.*(--ui|--local|--follow|update|--weak.*--route|recorded/)).*");

    private static final String TARGETS = """
            [llm_clients.fake]
            format = "openai_chat"
            base_url = "http://127.0.0.1:1/v1"
            [targets]
            weak = { id = "weak", llm_client = "fake" }
            strong = { id = "strong", llm_client = "fake" }
            judge = { id = "judge", llm_client = "fake" }
            [routes.other]
            id = "other"
            aliases = []
            type = "passthrough"
            target = "weak"
            """;

    @TempDir
    Path home;

    static List<String> pages() throws IOException {
        try (Stream<Path> files = Files.list(ROOT.resolve("docs"))) {
            return Stream.concat(
                            Stream.of("README.md", "CHANGELOG.md"),
                            files.map(file -> "docs/" + file.getFileName())
                                    .filter(name -> name.endsWith(".md"))
                                    .sorted())
                    .toList();
        }
    }

    static Stream<String> routesFiles() throws IOException {
        Stream<String> providers = read("docs/providers.md")
                .lines()
                .filter(line -> line.contains("| `format = "))
                .map(row -> "[llm_clients.shown]\n" + String.join("\n", matches("`(\\w+ = \"[^`]+)`", row)) + "\n");
        return Stream.concat(
                blocks("toml").filter(text -> !text.matches("(?s).*\\[(model_providers|mcp_servers).*")), providers);
    }

    static Stream<String> configFiles() throws IOException {
        return blocks("yaml").filter(text -> !text.startsWith("turnout:"));
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyLinkLeadsSomewhere(String page) {
        for (String link : matches("]\\((?!https?:)([^)]+)\\)", withoutCode(read(page)))) {
            String[] parts = link.split("#", 2);
            Path file =
                    parts[0].isEmpty() ? ROOT.resolve(page) : ROOT.resolve(page).resolveSibling(parts[0]);
            assertThat(file).as(link).exists();
            if (parts.length == 2) {
                assertThat(matches("(?m)^#+ (.*)", withoutCode(read(file.toString()))))
                        .map(heading -> heading.toLowerCase(Locale.ROOT)
                                .replaceAll("[^\\p{L}\\w -]", "")
                                .replace(' ', '-'))
                        .as(link)
                        .contains(parts[1]);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("routesFiles")
    void everyRoutesFileLoads(String text) throws IOException {
        String auto = text.contains("[routes.auto]") ? "" : "[routes.auto]\nid = \"auto\"\ntype = \"noop\"\n";
        Files.writeString(
                home.resolve("routes.toml"),
                text.contains("schema_version") ? text : "schema_version = 1\n" + text + TARGETS + auto);

        Command check = turnout(text, List.of("serve", "--dry-run"));

        if (text.contains("\"prefill_router\"")) {
            assertThat(check.err()).contains("checkpoint", "turnout train");
        } else if (text.contains("\"patience\"")) {
            // CustomRouterJarTest loads it with its plugin.
            assertThat(check.err()).contains("patience");
        } else {
            assertThat(check.out()).as(check.err()).startsWith("server OK");
        }
    }

    @ParameterizedTest
    @MethodSource("configFiles")
    void everyConfigFileLoads(String text) throws IOException {
        Files.writeString(home.resolve("routes.toml"), "schema_version = 1\n" + TARGETS.replace("other", "auto"));
        Files.writeString(home.resolve("config.yaml"), text);

        Command shown = turnout(text, List.of("delegation", "config", "--show"));

        assertThat(shown.err()).isEmpty();
        assertThat(shown.exit()).isZero();
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyCommandParsesAndThoseThatNeedNoProviderRun(String page) throws IOException {
        writeRecording();
        for (String line : matches("(?m)^(?:\\./)?turnout (.*?)(?: +#.*)?$", String.join("", blocksOf(page, "sh")))) {
            List<String> words = matches("(\"[^\"]*\"|'[^']*'|\\S+)", line).stream()
                    .map(word -> word.replaceAll("^[\"']|[\"']$", ""))
                    .map(word -> word.matches("[\\w-]+\\.(html|jsonl\\.gz)")
                            ? home.resolve(word).toString()
                            : word)
                    .toList();
            assertThatCode(() -> commandLine().parseArgs(words.toArray(String[]::new)))
                    .as(line)
                    .doesNotThrowAnyException();
            if (SELF_CONTAINED.matcher(line).matches()) {
                Files.deleteIfExists(home.resolve("routes.toml"));
                Command ran = turnout("ANTHROPIC_API_KEY", words);
                assertThat(ran.exit()).as("%s: %s", line, ran.err()).isZero();
            }
        }
    }

    @Test
    void everyFlagIsNamed() throws IOException {
        Set<String> named = pages().stream()
                .flatMap(page -> matches("(?<![\\w-])(--?[a-zA-Z][\\w-]*)", read(page)).stream())
                .collect(Collectors.toSet());

        assertThat(flags(commandLine()).filter(flag -> !named.contains(flag))).isEmpty();
    }

    private static Stream<String> flags(CommandLine command) {
        return Stream.concat(
                command.getCommandSpec().options().stream()
                        .filter(option -> !option.usageHelp() && !option.versionHelp())
                        .flatMap(option -> Stream.of(option.names())),
                command.getSubcommands().values().stream().flatMap(ManualTest::flags));
    }

    /** Runs with a made-up value for each variable that some text names. */
    private Command turnout(String text, List<String> arguments) {
        Map<String, String> variables = new HashMap<>(Map.of("HOME", home.toString(), "PATH", System.getenv("PATH")));
        matches("([A-Z_]+_(?:KEY|TOKEN))", text).forEach(name -> variables.put(name, "made-up-value-for-" + name));
        return Command.run(home, variables, arguments.toArray(String[]::new));
    }

    private void writeRecording() throws IOException {
        String runs = Stream.of("small", "medium", "large", "gpt-5-mini", "gemini-3-flash")
                .map("{\"model\":\"%s\",\"score\":1,\"cost_usd\":0.01}"::formatted)
                .collect(Collectors.joining(","));
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(home.resolve("runs.jsonl.gz")))) {
            for (int task = 0; task < 3; task++) {
                out.write("{\"id\":\"t%d\",\"messages\":[{\"role\":\"user\",\"content\":\"Hi\"}],\"runs\":[%s]}\n"
                        .formatted(task, runs)
                        .getBytes(UTF_8));
            }
        }
    }

    private static CommandLine commandLine() {
        return Main.commandLine(new ProcessEnvironment(Map.of()));
    }

    private static Stream<String> blocks(String language) throws IOException {
        return pages().stream().flatMap(page -> blocksOf(page, language).stream());
    }

    private static List<String> blocksOf(String page, String language) {
        return BLOCK.matcher(read(page))
                .results()
                .filter(block -> block.group(1).equals(language))
                .map(block -> block.group(2))
                .toList();
    }

    private static String withoutCode(String text) {
        return BLOCK.matcher(text).replaceAll("");
    }

    private static List<String> matches(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private static String read(String page) {
        try {
            return Files.readString(ROOT.resolve(page));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
