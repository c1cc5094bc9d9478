package dev.turnout.delegation.internal.tools;

import com.google.re2j.Pattern;
import dev.turnout.routing.Settings;
import dev.turnout.routing.internal.judge.Prompts;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Which commands may run. Nobody is there to ask, so one that would need approval is denied. */
record Approvals(boolean off, List<Glob> denied) {
    private record Danger(boolean approvable, String effect, Pattern pattern) {}

    /** In the table {@code <} stands for the start of a command, after any {@code sudo}, {@code xargs} or the like. */
    private static final String START =
            "(?:^|[;&|(`{]|\\b(?:sudo|doas|xargs|exec|env|nohup|time|nice|command|then|do|else"
                    + "|(?:ba|da|k|z)?sh -[a-z]*c)(?: -\\S+)* ) ?(?:\\w+=\\S* )*(?:[\\w./]*/)?";

    /** In the table {@code <git:} stands for git and its own options, up to the name of its command. */
    private static final String GIT = "<git (?:-[Cc] \\S+ |--(?:git-dir|work-tree) \\S+ |-\\S+ )*";

    private static final List<Danger> DANGERS = Prompts.load(Approvals.class, "dangers.tsv")
            .lines()
            .filter(line -> !line.startsWith("#"))
            .map(line -> line.split("\t", 3))
            .map(row -> new Danger(
                    row[0].equals("approval"),
                    row[1],
                    Pattern.compile(row[2].replace("<git:", GIT).replace("<", START), Pattern.CASE_INSENSITIVE)))
            .toList();

    private static final Danger DISCARDING =
            new Danger(true, "discards uncommitted work", Pattern.compile(GIT.replace("<", START) + "checkout "));

    static Approvals read(Settings profile) {
        OptionalTable approvals = OptionalTable.of(profile.get("approvals"), "mode", "deny");
        // YAML 1.1 writers save the word off as false.
        boolean off = approvals
                .get("mode")
                .map(mode -> mode.json().equals("false")
                        || mode.oneOf("smart", "manual", "off").equals("off"))
                .orElse(false);
        return new Approvals(
                off,
                approvals.list("deny").stream()
                        .map(glob -> Glob.of(plain(glob.text())))
                        .toList());
    }

    /** Why a command may not run. */
    Optional<String> objection(String command, Path directory, boolean autoApprove) {
        String plain = plain(command);
        List<String> pieces = Stream.concat(Stream.of(plain), Stream.of(plain.split("[;&|()`]")))
                .map(String::strip)
                .toList();
        return denied.stream()
                .filter(glob -> pieces.stream().anyMatch(glob::matches))
                .map(glob -> "it matches `" + glob.written() + "` in approvals.deny")
                .findFirst()
                .or(() -> DANGERS.stream()
                        .filter(danger -> !(danger.approvable() && (off || autoApprove)))
                        .filter(danger -> danger.pattern().matcher(plain).find())
                        .map(Approvals::explain)
                        .findFirst())
                .or(() -> off || autoApprove || !checksOutFiles(plain, directory)
                        ? Optional.empty()
                        : Optional.of(explain(DISCARDING)));
    }

    /** Only the files can tell {@code git checkout main} from {@code git checkout main.py}. */
    private static boolean checksOutFiles(String command, Path directory) {
        Path current = directory;
        for (String piece : command.split("[;&|()`]", -1)) {
            List<String> words = List.of(piece.strip().split(" "));
            int moved = words.getFirst().equals("cd") ? 0 : words.indexOf("-C");
            Path here = moved >= 0 && moved + 1 < words.size() ? current.resolve(words.get(moved + 1)) : current;
            current = moved == 0 ? here : current;
            if (DISCARDING.pattern().matcher(piece.strip()).find()) {
                List<String> names = words.subList(words.indexOf("checkout") + 1, words.size()).stream()
                        .takeWhile(word -> !word.matches("\\d*[<>].*|-[bBt]|--(orphan|track)"))
                        .filter(word -> !word.startsWith("-"))
                        .toList();
                if (names.size() > 1
                        || names.stream()
                                .anyMatch(name -> name.matches(":.*|.*[*?$].*") || Files.exists(here.resolve(name)))) {
                    return true;
                }
            }
        }
        return false;
    }

    private static String explain(Danger danger) {
        return "it " + danger.effect()
                + (danger.approvable()
                        ? ", which needs an approval that nobody is here to give (delegation.subagent_auto_approve)"
                        : ", which is never allowed");
    }

    /** Without the quoting and spacing that make no difference to what runs. */
    private static String plain(String command) {
        return command.replace("\\\n", "")
                .replaceAll("[\"'\\\\]", "")
                .strip()
                .replace('\n', ';')
                .replaceAll("\\s+", " ");
    }
}
