package dev.turnout.delegation.internal.tools;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The environment of commands and MCP servers. It is built up from a short list, so a new secret is out by default. */
final class CommandEnvironment {
    private static final Set<String> INHERITED = Set.of(
            "PATH", "HOME", "USER", "LOGNAME", "SHELL", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "TMPDIR", "JAVA_HOME");

    /** No person is there to page through output or to type a password. */
    private static final Map<String, String> UNATTENDED =
            Map.of("TERM", "dumb", "PAGER", "cat", "GIT_PAGER", "cat", "GIT_TERMINAL_PROMPT", "0");

    private static final Pattern PROVIDER_KEY = Pattern.compile(
            "(?i)((OPENROUTER|ANTHROPIC|OPENAI|NOUS|GOOGLE|GEMINI|DEEPSEEK|XAI|GLM|KIMI|MINIMAX|DASHSCOPE)"
                    + "_(API_KEY|AUTH_TOKEN)|TURNOUT_(KEY|STORE|MCP_TOKEN)).*");

    private static final String USUAL_PATH = "/usr/local/bin:/usr/bin:/bin";

    /** A shorter value is a placeholder, and may well be that of some harmless variable too. */
    private static final int SHORTEST_KEY = 8;

    private CommandEnvironment() {}

    static Map<String, String> base(Premises premises) {
        Map<String, String> base = new HashMap<>(UNATTENDED);
        base.put("PATH", USUAL_PATH);
        premises.environment().forEach((name, value) -> {
            if (INHERITED.contains(name)) {
                base.put(name, value);
            }
        });
        return base;
    }

    /** For the user's own commands. A copy of a key under another name is left out too. */
    static Map<String, String> allButKeys(Premises premises) {
        Map<String, String> environment = new HashMap<>(premises.environment());
        premises.environment().forEach((name, key) -> {
            if (holdsKey(name, premises)) {
                environment.remove(name);
                environment
                        .values()
                        .removeIf(value -> key.strip().length() >= SHORTEST_KEY
                                && value.strip().equals(key.strip()));
            }
        });
        environment.putIfAbsent("PATH", USUAL_PATH);
        return environment;
    }

    static boolean holdsKey(String name, Premises premises) {
        return PROVIDER_KEY.matcher(name).matches() || premises.keyNames().contains(name);
    }

    /** A program on the user's path. Relative entries are passed over: a child could have written to them. */
    static Optional<String> program(String name, Premises premises) {
        return Stream.of(premises.environment().getOrDefault("PATH", USUAL_PATH).split(":"))
                .map(folder -> Path.of(folder, name))
                .filter(file -> file.isAbsolute() && Files.isExecutable(file))
                .map(Path::toString)
                .findFirst();
    }
}
