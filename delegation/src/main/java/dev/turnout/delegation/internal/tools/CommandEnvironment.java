package dev.turnout.delegation.internal.tools;

import dev.turnout.delegation.internal.git.Programs;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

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

    /** A shorter value is a placeholder, and may well be that of some harmless variable too. */
    private static final int SHORTEST_KEY = 8;

    private CommandEnvironment() {}

    static Map<String, String> base(Premises premises) {
        Map<String, String> base = new HashMap<>(UNATTENDED);
        base.put("PATH", Programs.USUAL_PATH);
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
        environment.putIfAbsent("PATH", Programs.USUAL_PATH);
        return environment;
    }

    static boolean holdsKey(String name, Premises premises) {
        return PROVIDER_KEY.matcher(name).matches() || premises.keyNames().contains(name);
    }
}
