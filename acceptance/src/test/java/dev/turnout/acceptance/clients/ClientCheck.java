package dev.turnout.acceptance.clients;

import dev.turnout.wire.Format;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The program behind {@code ./check-clients}: every real client on every provider API, as a table. */
public final class ClientCheck {
    private static final List<Format> PROVIDERS =
            List.of(Format.OPENAI_CHAT, Format.OPENAI_RESPONSES, Format.ANTHROPIC_MESSAGES);

    private ClientCheck() {}

    /** Takes the checkout, the installed clients, an empty folder, and optionally the start of a client's name. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path runs = Path.of(arguments[2]);
        String wanted = arguments.length > 3 ? arguments[3].toUpperCase(Locale.ROOT) : "";
        List<Agent> agents = Arrays.stream(Agent.values())
                .filter(agent -> agent.name().startsWith(wanted))
                .toList();
        if (agents.isEmpty()) {
            System.err.println("No such client; choose claude, codex, opencode or deepagents.");
            System.exit(2);
        }
        System.out.println("| Client | Speaks | Chat provider | Responses provider | Messages provider |");
        System.out.println("|---|---|---|---|---|");
        List<String> failures = new ArrayList<>();
        for (Agent agent : agents) {
            StringBuilder row = new StringBuilder("| " + agent.title + " | " + agent.speaks + " |");
            for (Format format : PROVIDERS) {
                Path folder = Files.createDirectory(runs.resolve((agent + "-" + format).toLowerCase(Locale.ROOT)));
                List<String> faults =
                        new Trial(agent, format, Path.of(arguments[0]), Path.of(arguments[1]), folder).run();
                row.append(faults.isEmpty() ? " passed |" : " FAILED |");
                if (!faults.isEmpty()) {
                    failures.add(folder + "\n  " + String.join("\n  ", faults));
                }
            }
            System.out.println(row);
        }
        failures.forEach(failure -> System.out.println("\n" + failure));
        int trials = agents.size() * PROVIDERS.size();
        System.out.println("\n" + (trials - failures.size()) + " passed, " + failures.size() + " failed");
        System.exit(failures.isEmpty() ? 0 : 1);
    }
}
