package dev.turnout.delegation.internal.tools;

import dev.turnout.delegation.internal.git.TrustedPrograms;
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

    static Map<String, String> base(ToolEnvironment toolEnvironment) {
        Map<String, String> base = new HashMap<>(UNATTENDED);
        base.put("PATH", TrustedPrograms.USUAL_PATH);
        toolEnvironment.environment().forEach((name, value) -> {
            if (INHERITED.contains(name)) {
                base.put(name, value);
            }
        });
        return base;
    }

    /** For the user's own commands. A copy of a key under another name is left out too. */
    static Map<String, String> allButKeys(ToolEnvironment toolEnvironment) {
        Map<String, String> environment = new HashMap<>(toolEnvironment.environment());
        toolEnvironment.environment().forEach((name, key) -> {
            if (holdsKey(name, toolEnvironment)) {
                environment.remove(name);
                environment
                        .values()
                        .removeIf(value -> key.strip().length() >= SHORTEST_KEY
                                && value.strip().equals(key.strip()));
            }
        });
        environment.putIfAbsent("PATH", TrustedPrograms.USUAL_PATH);
        return environment;
    }

    static boolean holdsKey(String name, ToolEnvironment toolEnvironment) {
        return PROVIDER_KEY.matcher(name).matches()
                || toolEnvironment.keyNames().contains(name);
    }
}
