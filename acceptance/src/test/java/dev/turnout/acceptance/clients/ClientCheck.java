package dev.turnout.acceptance.clients;

import dev.turnout.wire.Format;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** The program behind {@code ./check-clients}: every real client on every provider API and over MCP, as tables. */
public final class ClientCheck {
    private static final List<Format> PROVIDERS =
            List.of(Format.OPENAI_CHAT, Format.OPENAI_RESPONSES, Format.ANTHROPIC_MESSAGES);

    private final Path root;
    private final Path installed;
    private final Path runs;
    private final List<String> failures = new ArrayList<>();
    private int passed;

    private ClientCheck(Path root, Path installed, Path runs) {
        this.root = root;
        this.installed = installed;
        this.runs = runs;
    }

    /** Takes the checkout, the installed clients, an empty folder, and optionally the start of a client's name, mcp or run. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        String wanted = arguments.length > 3 ? arguments[3].toUpperCase(Locale.ROOT) : "";
        List<Agent> agents = Arrays.stream(Agent.values())
                .filter(agent -> agent.name().startsWith(wanted))
                .toList();
        List<Agent> overMcp = McpTrial.AGENTS.stream()
                .filter(agent -> wanted.equals("MCP") || agents.contains(agent))
                .toList();
        List<Agent> underRun = McpTrial.AGENTS.stream()
                .filter(agent -> wanted.equals("RUN") || agents.contains(agent))
                .toList();
        List<Agent> launched = Stream.of(Agent.CLAUDE, Agent.CODEX)
                .filter(agent -> Set.of("LAUNCH", "SAVINGS").contains(wanted) || agents.contains(agent))
                .toList();
        if (agents.isEmpty() && overMcp.isEmpty() && underRun.isEmpty() && launched.isEmpty()) {
            System.err.println(
                    "No such client; choose claude, codex, opencode, deepagents, mcp, run, launch or savings.");
            System.exit(2);
        }
        ClientCheck check = new ClientCheck(Path.of(arguments[0]), Path.of(arguments[1]), Path.of(arguments[2]));
        check.throughTheGateway(agents);
        check.overMcp(overMcp);
        check.checkedWork(underRun);
        check.withoutAGateway(wanted.equals("SAVINGS") ? List.of() : launched);
        check.transcripts(wanted.equals("LAUNCH") ? List.of() : launched);
        check.failures.forEach(failure -> System.out.println(failure + "\n"));
        System.out.println(check.passed + " passed, " + check.failures.size() + " failed");
        System.exit(check.failures.isEmpty() ? 0 : 1);
    }

    private void throughTheGateway(List<Agent> agents) throws IOException, InterruptedException {
        if (agents.isEmpty()) {
            return;
        }
        System.out.println("| Client | Speaks | Chat provider | Responses provider | Messages provider |");
        System.out.println("|---|---|---|---|---|");
        for (Agent agent : agents) {
            StringBuilder row = new StringBuilder("| " + agent.title + " | " + agent.speaks + " |");
            for (Format format : PROVIDERS) {
                Trial trial = trial(agent, format, format.key());
                row.append(cell(trial, trial.run()));
            }
            System.out.println(row);
        }
        System.out.println();
    }

    private void overMcp(List<Agent> agents) throws IOException, InterruptedException {
        if (agents.isEmpty()) {
            return;
        }
        System.out.println("| Client | MCP over stdio | MCP over HTTP |");
        System.out.println("|---|---|---|");
        for (Agent agent : agents) {
            StringBuilder row = new StringBuilder("| " + agent.title + " |");
            for (boolean http : List.of(false, true)) {
                Trial trial = trial(agent, ownFormat(agent), http ? "mcp-http" : "mcp-stdio");
                row.append(cell(trial, new McpTrial(trial, http, false).run()));
            }
            System.out.println(row);
        }
        System.out.println();
    }

    private void checkedWork(List<Agent> agents) throws IOException, InterruptedException {
        if (agents.isEmpty()) {
            return;
        }
        System.out.println("| Client | Climbs under `turnout run` | Sends a checked task over MCP |");
        System.out.println("|---|---|---|");
        for (Agent agent : agents) {
            Trial ladder = trial(agent, ownFormat(agent), "run");
            Trial mcp = trial(agent, ownFormat(agent), "mcp-checked");
            System.out.println("| " + agent.title + " |" + cell(ladder, new LadderTrial(ladder).run())
                    + cell(mcp, new McpTrial(mcp, false, true).run()));
        }
        System.out.println();
    }

    private void withoutAGateway(List<Agent> agents) throws IOException, InterruptedException {
        if (agents.isEmpty()) {
            return;
        }
        System.out.println("| Client | Launched alone, on a subscription | Picker and status line in a terminal |");
        System.out.println("|---|---|---|");
        for (Agent agent : agents) {
            Trial plan = trial(agent, ownFormat(agent), "subscription");
            Trial terminal = trial(agent, ownFormat(agent), "terminal");
            System.out.println(
                    "| " + agent.title + " |" + cell(plan, new LaunchTrial(plan).forcedModelOnASubscription())
                            + cell(terminal, new LaunchTrial(terminal).inATerminal()));
        }
        System.out.println();
    }

    private void transcripts(List<Agent> agents) throws IOException, InterruptedException {
        for (Agent agent : agents) {
            Trial trial = trial(agent, ownFormat(agent), "savings");
            System.out.println("| The transcripts of " + agent.title + " add up to its bill |"
                    + cell(trial, new SavingsTrial(trial).run()));
        }
    }

    private static Format ownFormat(Agent agent) {
        return switch (agent) {
            case CLAUDE -> Format.ANTHROPIC_MESSAGES;
            case CODEX -> Format.OPENAI_RESPONSES;
            default -> Format.OPENAI_CHAT;
        };
    }

    private Trial trial(Agent agent, Format format, String name) throws IOException {
        Path folder = Files.createDirectory(runs.resolve((agent + "-" + name).toLowerCase(Locale.ROOT)));
        return new Trial(agent, format, root, installed, folder);
    }

    private String cell(Trial trial, List<String> faults) {
        if (faults.isEmpty()) {
            passed++;
            return " passed |";
        }
        failures.add(trial.folder() + "\n  " + String.join("\n  ", faults));
        return " FAILED |";
    }
}
