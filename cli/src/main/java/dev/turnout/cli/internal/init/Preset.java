package dev.turnout.cli.internal.init;

import java.util.List;
import java.util.Locale;

/** A client that {@code init} has a route for. */
enum Preset {
    /** Any client: one escalation, for good. */
    ANY("escalation.toml", ""),
    CLAUDE("stage.toml", "\"claude-haiku-*\", \"claude-*-haiku-*\""),
    CODEX("stage.toml", "\"gpt-*-mini\", \"gpt-*-nano\""),
    /** OpenCode does not mark a failed command, which leaves a stage router little to read. */
    OPENCODE("deescalation.toml", "\"*-haiku-*\", \"*-mini\", \"*-nano\""),
    DEEPAGENTS("deescalation.toml", "\"*-haiku-*\", \"*-mini\", \"*-nano\"");

    final String route;
    final String smallModels;

    Preset(String route, String smallModels) {
        this.route = route;
        this.smallModels = smallModels;
    }

    boolean judged() {
        return this != CLAUDE && this != CODEX;
    }

    /** Whether the client's headers tell its sub-agents apart. */
    boolean namesSubAgents() {
        return this != ANY && this != DEEPAGENTS;
    }

    List<String> howToConnect(String configFlag) {
        return switch (this) {
            case ANY ->
                List.of(
                        "export OPENAI_BASE_URL=http://127.0.0.1:4000/v1    # ask for the model \"auto\"; any key will do",
                        "export ANTHROPIC_BASE_URL=http://127.0.0.1:4000 ANTHROPIC_MODEL=auto",
                        "turnout launch claude" + configFlag + "    # or codex, or opencode");
            case CLAUDE, CODEX, OPENCODE -> List.of("turnout launch " + name().toLowerCase(Locale.ROOT) + configFlag);
            case DEEPAGENTS ->
                List.of(
                        "create_deep_agent(model=ChatOpenAI(model=\"auto\", base_url=\"http://127.0.0.1:4000/v1\", api_key=\"unused\"))");
        };
    }
}
