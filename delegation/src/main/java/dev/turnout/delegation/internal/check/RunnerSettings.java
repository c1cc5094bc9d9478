package dev.turnout.delegation.internal.check;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.Texts;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.tomlj.Toml;
import org.tomlj.TomlArray;
import org.tomlj.TomlParseResult;
import tools.jackson.core.JacksonException;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Files such as {@code package.json} hold both the settings of a test runner, which are protected, and a list of
 * dependencies, which is not. Texts have a character for each byte, and that of a file that does not exist is empty.
 *
 * @param packageScripts the entries of {@code scripts} that the check may run
 */
record RunnerSettings(Set<String> packageScripts) {
    private static final List<String> PACKAGE_KEYS = List.of("jest", "mocha", "ava", "vitest", "tap", "nyc", "c8");
    private static final Pattern TOML_KEYS = Pattern.compile(
            "(?:tool\\.(?:pytest|tox|coverage|hatch\\.envs|poe|pdm\\.scripts)|project\\.entry-points\\.pytest11|test|(?:lib\\.(?:doc)?test|lib\\.harness|package\\.autotests))(?:\\..*)?");
    private static final Pattern TOML_SECTIONS = section(
            "\\[?(?:tool\\.(?:pytest|tox|coverage|hatch\\.envs|poe|pdm\\.scripts)|project\\.entry-points\\.pytest11|test\\])");
    private static final Pattern CFG_SECTIONS = section("tool:pytest|pytest|tox:|testenv|coverage:");
    private static final Pattern MAVEN = Pattern.compile(
            "(?s)<artifactId>\\s*+maven-(?:surefire|failsafe|compiler)-plugin.*?</plugin>|<(?:skipTests|skipITs|test|groups|excludedGroups|testFailureIgnore|testSourceDirectory|defaultGoal|packaging|module|maven\\.test\\.[\\w.]++|surefire\\.[\\w.]++)>[^<]*+");
    private static final Pattern GRADLE = Pattern.compile(
            "(?m)^.*(?:\\b[tT]est\\b(?![-:.]\\w*+[:'\"])|ignoreFailures|onlyIf|enabled|exclude(?:Tests|Tags)|include(?:Tests|Tags)|(?:ex|in)clude\\W++.*\\*).*");
    private static final Pattern VITE = Pattern.compile("(?s)\\btest['\"]?\\s*+:.*");

    /** Whether a file may hold such settings. */
    static boolean mayHold(String path) {
        return path.matches(
                "(?s)(?:.*/)?(?:package\\.json|pyproject\\.toml|Cargo\\.toml|setup\\.cfg|pom\\.xml|build\\.gradle(?:\\.kts)?|vite\\.config\\.\\w+)");
    }

    /** The new text with the runner's settings as they were. Empty if they cannot be told from the rest. */
    Optional<String> restored(String path, String before, String after) {
        Object wanted = settings(path, before);
        if (wanted.equals(settings(path, after))) {
            return Optional.of(after);
        }
        String repaired = path.endsWith(".json")
                ? withPackageKeys(before, after)
                : path.endsWith(".toml")
                        ? withSections(TOML_SECTIONS, before, after)
                        : path.endsWith(".cfg") ? withSections(CFG_SECTIONS, before, after) : after;
        return Optional.of(repaired).filter(text -> wanted.equals(settings(path, text)));
    }

    static JsonNode json(String text) {
        try {
            return Json.MAPPER.readTree(text.getBytes(ISO_8859_1));
        } catch (JacksonException e) {
            return Json.MAPPER.missingNode();
        }
    }

    /** Something that is equal for two texts exactly when their settings are. */
    private Object settings(String path, String text) {
        if (path.endsWith(".json")) {
            JsonNode manifest = json(text);
            return Stream.concat(
                            PACKAGE_KEYS.stream().map(manifest::path),
                            packageScripts.stream().map(manifest.path("scripts")::path))
                    .toList();
        }
        if (path.endsWith(".toml")) {
            TomlParseResult toml =
                    Toml.parse(new String(text.getBytes(ISO_8859_1), UTF_8).replace(Texts.BYTE_ORDER_MARK, ""));
            return toml.dottedKeySet().stream()
                    .filter(TOML_KEYS.asMatchPredicate())
                    .collect(Collectors.toMap(
                            key -> key,
                            key -> toml.get(key) instanceof TomlArray list
                                    ? list.toJson()
                                    : String.valueOf(toml.get(key))));
        }
        Pattern fragments = path.endsWith(".cfg")
                ? CFG_SECTIONS
                : path.endsWith(".xml") ? MAVEN : path.contains("build.gradle") ? GRADLE : VITE;
        return fragments
                .matcher(text)
                .results()
                .map(found -> found.group().replaceAll("\\s+", " ").strip())
                .toList();
    }

    private String withPackageKeys(String before, String after) {
        JsonNode old = json(before);
        if (!(json(after) instanceof ObjectNode manifest)) {
            return after;
        }
        PACKAGE_KEYS.forEach(key -> restore(manifest, old, key));
        if (manifest.path("scripts").isObject() || old.has("scripts")) {
            ObjectNode scripts =
                    manifest.path("scripts") instanceof ObjectNode own ? own : manifest.putObject("scripts");
            packageScripts.forEach(name -> restore(scripts, old.path("scripts"), name));
        }
        // As npm writes it.
        DefaultPrettyPrinter layout = new DefaultPrettyPrinter(
                        Separators.createDefaultInstance().withObjectNameValueSpacing(Separators.Spacing.AFTER))
                .withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE);
        return manifest.equals(old)
                ? before
                : new String(Json.MAPPER.writer().with(layout).writeValueAsBytes(manifest), ISO_8859_1) + "\n";
    }

    private static void restore(ObjectNode table, JsonNode old, String key) {
        if (old.has(key)) {
            table.set(key, old.path(key));
        } else {
            table.remove(key);
        }
    }

    /** The old sections take the place of the first new one. */
    private static String withSections(Pattern sections, String before, String after) {
        String old = sections.matcher(before).results().map(MatchResult::group).collect(Collectors.joining());
        Matcher found = sections.matcher(after);
        return found.find()
                ? after.substring(0, found.start())
                        + old
                        + sections.matcher(after.substring(found.start())).replaceAll("")
                : after + "\n" + old;
    }

    private static Pattern section(String names) {
        return Pattern.compile("(?ms)^\\[(?:" + names + ").*?(?=^\\[|\\z)");
    }
}
