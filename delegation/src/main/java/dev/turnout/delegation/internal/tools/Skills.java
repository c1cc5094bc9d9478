package dev.turnout.delegation.internal.tools;

import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** A profile's skills: {@code skills_list} and {@code skill_view}. Each is a folder with a {@code SKILL.md}. */
final class Skills {
    private static final String MAIN = "SKILL.md";
    private static final int DEEPEST = 4;
    private static final int LONGEST_DESCRIPTION = 1_024;
    private static final int MOST_FILES = 100;

    private record Skill(String name, String description, Path folder) {}

    private final List<Skill> skills = new ArrayList<>();

    Skills(Path folder, Consumer<String> warnings) {
        if (!Files.isDirectory(folder)) {
            return;
        }
        try (Stream<Path> files = Files.walk(folder, DEEPEST, FileVisitOption.FOLLOW_LINKS)) {
            files.filter(file -> file.endsWith(MAIN)).sorted().forEach(file -> load(file, warnings));
        } catch (IOException | UncheckedIOException e) {
            warnings.accept("cannot list the skills in " + folder + ": " + e.getMessage());
        }
    }

    List<AgentTool> instruments() {
        return List.of(
                AgentTool.builtIn("skills_list", arguments -> skills.isEmpty() ? "There are no skills." : summaries()),
                AgentTool.builtIn("skill_view", this::view));
    }

    String summaries() {
        return skills.stream()
                .map(skill -> "- " + skill.name() + ": " + skill.description())
                .collect(Collectors.joining("\n"));
    }

    private void load(Path file, Consumer<String> warnings) {
        Path folder = Objects.requireNonNull(file.getParent());
        try {
            JsonNode head = frontMatter(read(folder, MAIN));
            String name = head.path("name").asString(folder.getFileName().toString());
            if (!runsHere(head.path("platforms"))) {
                return;
            }
            if (skills.stream().anyMatch(skill -> skill.name().equalsIgnoreCase(name))) {
                throw new ToolFailure("another skill is named " + name + "; rename one");
            }
            String description = head.path("description").asString("").strip().replace('\n', ' ');
            skills.add(new Skill(name, BoundedOutput.shorten(description, LONGEST_DESCRIPTION), folder));
        } catch (IOException | YamlEngineException | JacksonException | ToolFailure e) {
            warnings.accept(file + " is left out: " + e.getMessage());
        }
    }

    private static JsonNode frontMatter(String text) {
        List<String> lines = text.strip().lines().map(String::stripTrailing).toList();
        int length = lines.indexOf("---") == 0 ? lines.subList(1, lines.size()).indexOf("---") : -1;
        if (length < 0) {
            return MissingNode.getInstance();
        }
        String yaml = String.join("\n", lines.subList(1, length + 1));
        return Json.MAPPER.valueToTree(new Load(LoadSettings.builder().build()).loadFromString(yaml));
    }

    private static boolean runsHere(JsonNode platforms) {
        String system = System.getProperty("os.name").toLowerCase(Locale.ROOT).replace(" ", "");
        List<JsonNode> named = platforms.isString()
                ? List.of(platforms)
                : platforms.valueStream().toList();
        return named.isEmpty()
                || named.stream()
                        .anyMatch(name -> system.startsWith(name.asString("").toLowerCase(Locale.ROOT)));
    }

    private String view(ToolArguments arguments) throws IOException {
        String name = arguments.string("name");
        Skill skill = skills.stream()
                .filter(candidate -> candidate.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new ToolFailure("there is no skill `" + name + "`; skills_list shows them"));
        String path = arguments.stringOr("path", MAIN);
        return read(skill.folder(), path) + (path.equals(MAIN) ? otherFiles(skill.folder()) : "");
    }

    private static String read(Path folder, String path) throws IOException {
        PathPolicy pathPolicy = new PathPolicy(folder, List.of());
        return EditableText.unix(
                EditableText.read(pathPolicy, pathPolicy.resolve(path)).text());
    }

    private static String otherFiles(Path folder) throws IOException {
        Path real = folder.toRealPath();
        try (Stream<Path> files = Files.walk(real, DEEPEST)) {
            String names = files.filter(Files::isRegularFile)
                    .map(file -> real.relativize(file).toString())
                    .filter(name -> !name.equals(MAIN))
                    .sorted()
                    .limit(MOST_FILES)
                    .collect(Collectors.joining(", "));
            return names.isEmpty() ? "" : "\n[other files, which `path` opens: " + names + "]";
        }
    }
}
