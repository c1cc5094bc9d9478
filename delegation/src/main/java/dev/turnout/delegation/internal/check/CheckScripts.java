package dev.turnout.delegation.internal.check;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * The files that a check runs to reach its verdict, found by reading its command and the scripts that it calls. A
 * program whose output the command looks at, as in {@code ./greet.sh | grep hello}, is under test and not among them.
 */
final class CheckScripts {
    private static final int DEPTH = 4;
    private static final int LONGEST_SCRIPT = 1 << 18;

    /** One command, with what comes before it and after it. */
    private static final Pattern COMMAND = Pattern.compile("(\\$\\(|<\\(|`)?([^;&|()`\\n]++)(\\|(?!\\|))?");

    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_./:@+-]++");
    private static final Pattern PREFIX = Pattern.compile(
            "\\w+=\\S*|-.*|\\d+[smh]?|env|exec|time|timeout|nice|if|then|do|else|!|\\{|@|uv|poetry|pipenv|npx|bundle|run");
    private static final Pattern INTERPRETER = Pattern.compile(
            "(?:.*/)?(?:(?:ba|da|z|k)?sh|source|\\.|python[\\d.]*|node|deno|bun|tsx|ruby|perl|php|lua|Rscript|java|pytest|bats|jest|mocha|rspec)");
    private static final Pattern JUDGING_NAME = Pattern.compile(
            "(?:^|[/_.-])(?i:(?:run)?(?:tests?|checks?|specs?|verify|ci|expected|golden|grade))(?:$|[/_.\\dA-Z-])|[a-z]Tests?\\.");
    private static final Pattern OUTPUT_TO_FILE = Pattern.compile("(?<![2&])>\\s*+(?!/dev/null)\\S");
    private static final Map<String, List<String>> TASK_FILES = Map.of(
            "make", List.of("GNUmakefile", "makefile", "Makefile"),
            "just", List.of("justfile", "Justfile", ".justfile"),
            "rake", List.of("Rakefile"),
            "task", List.of("Taskfile.yml", "Taskfile.yaml"));

    private final Workspace workspace;
    private final String goal;
    private final Set<String> existing;
    private final Set<String> files = new TreeSet<>();
    private final Set<String> packageScripts = new TreeSet<>(Set.of("pretest", "test", "posttest"));
    private final Set<String> folders = new LinkedHashSet<>();
    private final Set<String> read = new HashSet<>();

    CheckScripts(Workspace workspace, String goal, List<String> commands) throws IOException {
        this.workspace = workspace;
        this.goal = goal;
        this.existing = new HashSet<>(workspace.paths());
        folders.addAll(
                List.of(workspace.root().relativize(workspace.directory()).toString(), ""));
        for (String command : commands) {
            scan(command, DEPTH);
        }
    }

    /** Paths from the workspace's root, some of which may not exist. */
    Set<String> files() {
        return files;
    }

    /** The names of the entries of {@code scripts} in a {@code package.json} that the check may run. */
    Set<String> packageScripts() {
        return packageScripts;
    }

    private void scan(String script, int depth) throws IOException {
        Matcher command = COMMAND.matcher(script.replace("\\\n", " ").replaceAll("(?m)^\\s*+#.*", ""));
        while (depth > 0 && command.find()) {
            List<String> words = Stream.of(
                            command.group(2).replaceAll("[\"']", "").strip().split("\\s+"))
                    .filter(word -> !PREFIX.matcher(word).matches() || word.startsWith("-C"))
                    .toList();
            boolean examined = command.group(1) != null
                    || command.group(3) != null
                    || OUTPUT_TO_FILE.matcher(command.group(2)).find();
            if (!words.isEmpty()) {
                scan(words, examined, depth);
            }
        }
    }

    private void scan(List<String> words, boolean examined, int depth) throws IOException {
        String program = words.getFirst().replaceFirst("^@", "");
        for (String word : words.subList(1, words.size())) {
            if (words.contains("cd") || words.contains("-C")) {
                candidates(word).forEach(folders::add);
            }
        }
        for (String name : TASK_FILES.getOrDefault(program, List.of())) {
            for (String path : candidates(name)) {
                add(path, depth);
            }
        }
        if (program.matches("npm|pnpm|yarn|bun")) {
            scanPackageScripts(words, depth);
        }
        // A script that the check calls is the judge, and the programs that it runs in turn are what it judges.
        String executed = INTERPRETER.matcher(program).matches() && words.size() > 1 ? words.get(1) : program;
        for (String word : words) {
            for (String path : existingFiles(word)) {
                boolean decides = word.equals(executed)
                        && !examined
                        && (depth == DEPTH || program.matches("source|\\."))
                        && !isSubjectOfGoal(path);
                if (decides || JUDGING_NAME.matcher(path).find()) {
                    add(path, depth);
                }
            }
        }
    }

    private void scanPackageScripts(List<String> words, int depth) throws IOException {
        List<String> names = words.stream()
                .flatMap(word -> Stream.of("pre" + word, word, "post" + word))
                .toList();
        packageScripts.addAll(names);
        for (String manifest : existingFiles("package.json")) {
            JsonNode scripts = RunnerSettings.json(text(manifest)).path("scripts");
            for (String name : names) {
                if (scripts.has(name) && read.add(manifest + ":" + name)) {
                    scan(scripts.path(name).asString(""), depth - 1);
                }
            }
        }
    }

    /** "Fix the crash in app.py" is about the file. "Make app.py pass" is about the code that it judges. */
    private boolean isSubjectOfGoal(String path) {
        String name = path.substring(path.lastIndexOf('/') + 1);
        return goal.contains(name)
                && !Pattern.compile(Pattern.quote(name) + "\\W*+(?:to )?(?:pass|succeed|green|exit)")
                        .matcher(goal)
                        .find();
    }

    private void add(String path, int depth) throws IOException {
        files.add(path);
        if (existing.contains(path) && read.add(path)) {
            String text = text(path);
            boolean commands = path.matches("(?i).*(?:\\.sh|\\.bash|\\.mk|makefile|justfile)")
                    || text.lines().findFirst().orElse("").matches("#!.*sh\\b.*");
            if (commands && text.length() <= LONGEST_SCRIPT) {
                folders.add(path.substring(0, path.lastIndexOf('/') + 1));
                scan(text, depth - 1);
            }
        }
    }

    /** The files that a word may name: as a path, at the end of one that a variable begins, or as a Python module. */
    private List<String> existingFiles(String word) {
        return WORD.matcher(word)
                .results()
                .map(part -> part.group().replaceFirst("::.*", ""))
                .flatMap(part -> Stream.of(part, part.replaceFirst("^\\w*/", ""), part.replace('.', '/') + ".py"))
                .flatMap(name -> candidates(name).stream())
                .filter(existing::contains)
                .distinct()
                .toList();
    }

    private List<String> candidates(String name) {
        Path root = workspace.root();
        return name.indexOf('\0') >= 0
                ? List.of()
                : folders.stream()
                        .limit(64)
                        .map(folder -> root.resolve(folder).resolve(name).normalize())
                        .filter(path -> path.startsWith(root))
                        .map(path -> root.relativize(path).toString())
                        .toList();
    }

    private String text(String path) throws IOException {
        return workspace.store().text(workspace.original(), path);
    }
}
