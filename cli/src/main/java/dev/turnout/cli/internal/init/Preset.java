package dev.turnout.cli.internal.init;

import dev.turnout.engine.internal.config.RouteConfig;
import dev.turnout.engine.internal.config.RoutesFile;
import dev.turnout.routing.ConfigException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A client that {@code init} writes a route for, and whose requests {@code doctor} imitates. */
public enum Preset {
    ANY(""),
    CLAUDE("\"claude-haiku-*\", \"claude-*-haiku-*\""),
    CODEX("\"gpt-*-mini\", \"gpt-*-nano\""),
    OPENCODE("\"*-haiku-*\", \"*-mini\", \"*-nano\""),
    DEEPAGENTS("\"*-haiku-*\", \"*-mini\", \"*-nano\"");

    final String smallModels;

    Preset(String smallModels) {
        this.smallModels = smallModels;
    }

    /** The client that {@code init} names at the top of a routes file. */
    public static Preset of(String routesFile) {
        return Arrays.stream(values())
                .filter(preset -> routesFile.contains("# Client: " + preset.word()))
                .findFirst()
                .orElse(ANY);
    }

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Only Claude Code and Codex mark a failed command, which a route without a judge relies on. */
    boolean judged() {
        return this != CLAUDE && this != CODEX;
    }

    /** Whether the client's headers tell its sub-agents apart. */
    boolean namesSubAgents() {
        return this != ANY && this != DEEPAGENTS;
    }

    /** The vendor whose plan this client can log in to. */
    StarterModels subscription() {
        if (judged()) {
            throw new ConfigException(
                    "--subscription works with --for claude and --for codex, whose logins can be passed on");
        }
        return StarterModels.ALL.stream()
                .filter(models -> models.name().equals(this == CLAUDE ? "anthropic" : "openai"))
                .findFirst()
                .orElseThrow();
    }

    /** The route that {@code init} writes for someone who has a key of this client's vendor. */
    public RouteConfig usualRoute() {
        Map<String, String> key = Map.of(subscription().vendor().variables().getFirst(), "unused");
        return new RoutesFile(Path.of("routes.toml"), key)
                .parse(new StarterRoutes(key, this, false, null, false).text())
                .routes()
                .find("auto")
                .orElseThrow();
    }

    List<String> howToConnect(String configFlag) {
        return switch (this) {
            case ANY ->
                List.of(
                        "turnout launch" + configFlag + " claude    # or codex, or opencode",
                        "turnout serve" + configFlag + "    # for any other client, which then needs one of:",
                        "export OPENAI_BASE_URL=http://127.0.0.1:4000/v1    # ask for the model \"auto\"; any key will do",
                        "export ANTHROPIC_BASE_URL=http://127.0.0.1:4000 ANTHROPIC_MODEL=auto");
            case CLAUDE, CODEX, OPENCODE -> List.of("turnout launch" + configFlag + " " + word());
            case DEEPAGENTS ->
                List.of(
                        "turnout serve" + configFlag,
                        "create_deep_agent(model=ChatOpenAI(model=\"auto\", base_url=\"http://127.0.0.1:4000/v1\", api_key=\"unused\"))");
        };
    }
}
