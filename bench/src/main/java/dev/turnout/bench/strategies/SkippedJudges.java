package dev.turnout.bench.strategies;

import dev.turnout.lab.internal.replay.OfflineHost;
import dev.turnout.routing.Call;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.internal.recording.RecordedMessage;
import dev.turnout.routing.internal.recording.RecordedRun;
import dev.turnout.routing.internal.recording.RecordedTask;
import dev.turnout.routing.internal.recording.Recordings;
import dev.turnout.wire.Conversation;
import dev.turnout.wire.Message;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Request;
import dev.turnout.wire.Role;
import dev.turnout.wire.StopReason;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * Replays recorded runs with and without {@code skip_healthy_turns}.
 *
 * <p>A script stands in for the judge. To count calls, it never escalates. To time escalations, it finds each failed
 * run in trouble from a random turn on. It does not read the tool results, so it cannot favour the rule that skips.
 */
public final class SkippedJudges {
    private static final List<String> SUITES = List.of("tau2-retail", "tau2-airline", "agentdojo", "intercode-bash");
    private static final int NEVER = Integer.MAX_VALUE;

    /** @param turns the position of each reply that a model gave */
    private record Run(Conversation whole, List<Integer> turns, boolean failed) {}

    private record Played(int judgeCalls, int escalatedAt) {}

    private SkippedJudges() {}

    public static void main(String[] arguments) throws CallException {
        if (arguments.length != 1 || !Files.isDirectory(Path.of(arguments[0]))) {
            System.err.println("Name the folder that holds the recorded runs.");
            System.exit(2);
        }
        System.out.println(
                "| Suite | Judge calls | Saved | Escalations | Turns later, mean / most | Run ended first |\n|---|--:|--:|--:|--:|--:|");
        for (String suite : SUITES) {
            report(suite, load(Path.of(arguments[0], suite + ".jsonl.gz")));
        }
    }

    private static void report(String suite, List<Run> runs) throws CallException {
        Random random = new Random(1);
        int calls = 0;
        int callsLeft = 0;
        int missed = 0;
        IntSummaryStatistics delays = new IntSummaryStatistics();
        for (Run run : runs) {
            calls += play(run, false, NEVER).judgeCalls();
            callsLeft += play(run, true, NEVER).judgeCalls();
            int onset = run.failed() ? random.nextInt(Math.max(1, run.turns().size())) : NEVER;
            int without = play(run, false, onset).escalatedAt();
            int with = play(run, true, onset).escalatedAt();
            if (with != NEVER) {
                delays.accept(with - without);
            } else if (without != NEVER) {
                missed++;
            }
        }
        System.out.printf(
                Locale.ROOT,
                "| %s | %,d | %.0f%% | %d | %.1f / %d | %d |%n",
                suite,
                calls,
                100.0 * (calls - callsLeft) / calls,
                delays.getCount() + missed,
                delays.getAverage(),
                delays.getMax(),
                missed);
    }

    private static Played play(Run run, boolean skip, int onset) throws CallException {
        OfflineHost route = OfflineHost.of(Map.of(
                "id", "auto",
                "type", "llm_classifier",
                "weak_target", "weak",
                "strong_target", "strong",
                "classifier_target", "judge",
                "escalation", Map.of("skip_healthy_turns", skip)));
        AtomicInteger calls = new AtomicInteger();
        List<Message> messages = run.whole().messages();
        for (int number = 0; number < run.turns().size(); number++) {
            int at = run.turns().get(number);
            Request request = Request.of(
                    new Conversation(messages.subList(0, at), run.whole().tools()));
            Reply verdict = Reply.of("{\"escalate\": " + (number >= onset) + "}");
            Reply answer = new Reply(messages.get(at), StopReason.END_TURN, null);
            Receipt receipt = route.run("s", request, (target, sent, purpose) -> {
                if (purpose != Call.Purpose.JUDGE) {
                    return answer;
                }
                calls.incrementAndGet();
                return verdict;
            });
            if (receipt.decisions().stream().anyMatch(decision -> "escalated".equals(decision.source()))) {
                return new Played(calls.get(), number);
            }
        }
        return new Played(calls.get(), NEVER);
    }

    private static List<Run> load(Path file) {
        return Recordings.readAll(file).stream()
                .flatMap(task -> task.runs().stream().map(run -> run(task, run)))
                .toList();
    }

    private static Run run(RecordedTask task, RecordedRun run) {
        List<Message> messages =
                run.messages().stream().map(RecordedMessage::message).toList();
        List<Role> roles = messages.stream().map(Message::role).toList();
        List<Integer> turns = IntStream.range(roles.indexOf(Role.USER) + 1, roles.size())
                .filter(at -> roles.get(at) == Role.ASSISTANT)
                .boxed()
                .toList();
        return new Run(new Conversation(messages, task.tools()), turns, run.score() != null && run.score() < 1);
    }
}
