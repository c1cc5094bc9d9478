package dev.turnout.delegation.internal.git;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Git's settings, in the order in which git reads them. */
public record GitConfig(List<Setting> settings) {
    /** Settings that neither run a program, nor name another file, nor hold a credential. */
    private static final Pattern INERT = Pattern.compile("(user|author|committer)\\.(name|email)|init\\.defaultbranch"
            + "|core\\.(repositoryformatversion|bare|filemode|logallrefupdates|autocrlf|eol|safecrlf|ignorecase"
            + "|symlinks|precomposeunicode|whitespace|sparsecheckout(cone)?)"
            + "|extensions\\.(objectformat|refstorage)|pull\\.(rebase|ff)|merge\\.(ff|conflictstyle)"
            + "|branch\\..+\\.(remote|merge|rebase)|remote\\..+\\.(url|fetch)|submodule\\..+\\.(url|active)");

    private static final Pattern LOGIN = Pattern.compile("(?<=^https?://)[^/]*@");

    /** One setting, and where it was read, as in {@code file:.git/config}. */
    public record Setting(String origin, String key, String value) {
        /** An address such as {@code ext::COMMAND} is run by a remote helper. */
        public boolean inert() {
            return INERT.matcher(key).matches() && !value.contains("::");
        }
    }

    /** Lists the settings that apply in git's directory, or with {@code --file} those of one file. */
    public static GitConfig read(Git git, String... source) throws IOException {
        String[] arguments = Stream.concat(Stream.of("config", "--list", "-z", "--show-origin"), Stream.of(source))
                .toArray(String[]::new);
        List<String> records = git.run(arguments).records();
        List<Setting> settings = new ArrayList<>();
        for (int i = 0; i + 1 < records.size(); i += 2) {
            String[] pair = records.get(i + 1).split("\n", 2);
            if (!records.get(i).startsWith("command line:")) {
                settings.add(new Setting(records.get(i), pair[0], pair.length == 2 ? pair[1] : "true"));
            }
        }
        return new GitConfig(List.copyOf(settings));
    }

    public Optional<String> get(String key) {
        return settings.reversed().stream()
                .filter(setting -> setting.key().equals(key))
                .map(Setting::value)
                .findFirst();
    }

    /** The files that the settings come from or name as included, relative to where they were read. */
    public Stream<Path> files() {
        return settings.stream()
                .filter(setting -> setting.origin().startsWith("file:"))
                .flatMap(setting -> {
                    Path file = Path.of(setting.origin().substring("file:".length()));
                    return setting.key().matches("include(if\\..+)?\\.path")
                                    && !setting.value().startsWith("~")
                            ? Stream.of(file, file.resolveSibling(setting.value()))
                            : Stream.of(file);
                })
                .distinct();
    }

    /** These settings as a file, with no login in any address. */
    public static String text(Stream<Setting> settings) {
        return settings.map(GitConfig::lines).collect(Collectors.joining());
    }

    private static String lines(Setting setting) {
        String key = setting.key();
        int first = key.indexOf('.');
        int last = key.lastIndexOf('.');
        String section = key.substring(0, first) + (first < last ? " " + quoted(key.substring(first + 1, last)) : "");
        String value = LOGIN.matcher(setting.value()).replaceFirst("");
        return "[" + section + "]\n\t" + key.substring(last + 1) + " = " + quoted(value) + "\n";
    }

    private static String quoted(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
    }
}
