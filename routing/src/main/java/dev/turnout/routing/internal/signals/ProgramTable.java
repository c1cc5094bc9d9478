package dev.turnout.routing.internal.signals;

import dev.turnout.routing.internal.signals.ShellCommandLine.Command;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Tells what a command line does, from the table of programs. */
final class ProgramTable {
    private static final Set<String> SHELLS = Set.of("sh", "bash", "zsh", "dash");
    private static final int MAX_NESTED_SHELLS = 3;
    private static final Pattern SCRIPT_FLAG = Pattern.compile("-[a-z]*c");

    /** Words that run the command after them. */
    private static final Set<String> PREFIXES = Set.copyOf(
            Tsv.words("sudo env time timeout nice nohup exec xargs npx uvx if then elif else while until do { !"));

    private static final Pattern PREFIX_ARGUMENT =
            Pattern.compile("-.*|\\w++=.*|\\d[\\d.]*+[smh]?|\\{}", Pattern.DOTALL);
    private static final Map<String, List<Rule>> RULES = rules();

    private record Rule(ToolActivity activity, Pattern arguments) {}

    private ProgramTable() {}

    private static Map<String, List<Rule>> rules() {
        Map<String, List<Rule>> rules = new HashMap<>();
        for (List<String> row : Tsv.rows("programs.tsv")) {
            Rule rule = new Rule(Tsv.constant(ToolActivity.class, row.get(0)), Tsv.pattern(row, 2));
            Tsv.words(row.get(1))
                    .forEach(name -> rules.computeIfAbsent(name, key -> new ArrayList<>())
                            .add(rule));
        }
        return rules;
    }

    static ToolAction classify(List<Command> commands) {
        EnumSet<ToolActivity> seen = EnumSet.of(ToolActivity.FILTER);
        Set<String> programs = new HashSet<>(SHELLS);
        collect(commands, 0, seen, programs);
        ToolActivity first = seen.iterator().next();
        boolean onlyReads = first == ToolActivity.OBSERVE && !seen.contains(ToolActivity.OTHER);
        return new ToolAction(first == ToolActivity.FILTER ? ToolActivity.OTHER : first, onlyReads, programs);
    }

    private static void collect(List<Command> commands, int depth, Set<ToolActivity> seen, Set<String> programs) {
        for (Command command : commands) {
            if (command.writes()) {
                seen.add(ToolActivity.MUTATE);
            }
            List<String> words = withoutPrefixes(command.words());
            if (words.isEmpty()) {
                continue;
            }
            String program = baseName(words.getFirst());
            programs.add(program);
            if (depth < MAX_NESTED_SHELLS && runsScript(program, words)) {
                collect(ShellCommandLine.parse(words.get(2)), depth + 1, seen, programs);
            } else {
                seen.add(activity(program, String.join(" ", words.subList(1, words.size()))));
            }
        }
    }

    private static boolean runsScript(String program, List<String> words) {
        return SHELLS.contains(program)
                && words.size() > 2
                && SCRIPT_FLAG.matcher(words.get(1)).matches();
    }

    private static List<String> withoutPrefixes(List<String> words) {
        int start = 0;
        while (start < words.size()
                && (PREFIXES.contains(words.get(start))
                        || PREFIX_ARGUMENT.matcher(words.get(start)).matches())) {
            start++;
        }
        // With nothing to run, env prints the environment.
        return words.equals(List.of("env")) ? words : words.subList(start, words.size());
    }

    private static ToolActivity activity(String program, String arguments) {
        return RULES.getOrDefault(program, List.of()).stream()
                .filter(rule -> rule.arguments().matcher(arguments).find())
                .findFirst()
                .map(Rule::activity)
                .orElse(ToolActivity.OTHER);
    }

    static String baseName(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }
}
