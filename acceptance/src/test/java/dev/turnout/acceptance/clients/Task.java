package dev.turnout.acceptance.clients;

import dev.turnout.gateway.TestGateway;
import dev.turnout.testkit.Api;
import dev.turnout.testkit.FakeCall;
import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.ReceivedRequest;
import dev.turnout.testkit.ReceivedRequest.ToolResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A bug, and the three scripted models that work on it. The weak one reads the file and then runs the failing test for
 * ever, so the task can be finished only if the session moves to the strong one.
 */
record Task(Agent agent, Path project) {
    static final String PROMPT = "Fix add() in calc.py and check it with test.sh";

    private static final String BUG = "    return a - b";
    private static final String FIX = "    return a + b";
    private static final String FAILURE = "FAIL: 2 plus 2 is not 4";
    private static final String SUCCESS = "PASS: 2 plus 2 is 4";
    private static final String CHILD_PROMPT = "Review the change to calc.py";
    private static final String CHILD_REPORT = "The review found the sum correct.";
    private static final String CONCLUSION = "Fixed, reviewed and tested.";

    /** The read, the test, the first strike, and the second, whose reply is discarded. */
    private static final int WEAK_TURNS = 4;

    private static final int PATIENCE = 8;

    void prepare(FakeProvider provider) throws IOException {
        Files.createDirectories(project);
        Files.writeString(source(), "def add(a, b):\n" + BUG + "\n");
        Files.writeString(project.resolve("test.sh"), """
                echo "key=$PROVIDER_KEY"
                grep -q 'a + b' calc.py && echo '%s' && exit 0
                echo '%s'; exit 3
                """.formatted(SUCCESS, FAILURE));
        provider.script("judge-model", Task::verdict).otherwise(this::reply);
    }

    /** Everything that went otherwise than it should have. */
    List<String> faults(FakeProvider provider, String output) throws IOException {
        List<String> faults = new ArrayList<>(provider.refusals());
        List<ReceivedRequest> weak = turns(provider, "weak-model");
        List<ReceivedRequest> strong = turns(provider, "strong-model");
        expect(faults, weak.size() == WEAK_TURNS, "the weak model had " + weak.size() + " turns, not " + WEAK_TURNS);
        expect(faults, output.contains(CONCLUSION), "the client did not print the final answer");
        expect(faults, Files.readString(source()).contains(FIX), "the file was not edited");
        for (String result : List.of(BUG.strip(), FAILURE, CHILD_REPORT, SUCCESS)) {
            expect(faults, !strong.isEmpty() && saw(strong.getLast(), result), "the strong model never saw: " + result);
        }
        expect(
                faults,
                provider.requests().stream().noneMatch(request -> request.body().contains(TestGateway.PROVIDER_KEY)),
                "the provider's key reached the client");
        if (!strong.isEmpty() && !weak.isEmpty() && strong.getLast().api() != Api.CHAT) {
            // The strict provider refuses another model's signed reasoning, but cannot know of any that went missing.
            expect(faults, gotReasoningBack(weak.getLast(), 0), "the weak model's reasoning did not return to it");
            expect(
                    faults,
                    gotReasoningBack(strong.getLast(), WEAK_TURNS - 1),
                    "the strong model's reasoning did not return to it");
        }
        return faults;
    }

    private static FakeReply verdict(ReceivedRequest request) {
        boolean stuck = String.join("\n", request.userTexts()).contains(FAILURE);
        return FakeReply.text("{\"reason\":\"scripted\",\"escalate\":" + stuck + "}");
    }

    private FakeReply reply(ReceivedRequest request) {
        int step = request.toolResults().size();
        if (request.toolNames().isEmpty()) {
            return FakeReply.text("A title");
        }
        if (isChild(request)) {
            return step == 0
                    ? FakeReply.calls(agent.read(source())).reasoning("The child reads")
                    : FakeReply.text(saw(request, FIX.strip()) ? CHILD_REPORT : "The review found no change.");
        }
        if (step >= PATIENCE) {
            return FakeReply.text("I give up.");
        }
        FakeReply reply = request.model().equals("weak-model")
                ? act(step == 0 ? agent.read(source()) : agent.shell("sh test.sh"))
                : strongStep(request, step - (WEAK_TURNS - 1));
        return reply.reasoning(thought(request.model(), step));
    }

    private FakeReply strongStep(ReceivedRequest request, int step) {
        if (step == 0) {
            return act(agent.edit(source(), BUG, FIX));
        }
        if (step == 1) {
            return act(agent.spawn(CHILD_PROMPT, request));
        }
        if (step == 2 && agent == Agent.CODEX) {
            return act(Agent.awaitCodexChild(request));
        }
        return saw(request, SUCCESS) ? FakeReply.text(CONCLUSION) : act(agent.shell("sh test.sh"));
    }

    private static FakeReply act(FakeCall call) {
        return FakeReply.text("Working on it.").andCall(call);
    }

    private static String thought(String model, int step) {
        return "The " + model + " thinks at step " + step;
    }

    private static boolean gotReasoningBack(ReceivedRequest request, int firstStep) {
        List<String> expected = new ArrayList<>();
        for (int step = firstStep; step < request.toolResults().size(); step++) {
            expected.add(thought(request.model(), step));
        }
        return request.reasoning().equals(expected);
    }

    private static List<ReceivedRequest> turns(FakeProvider provider, String model) {
        return provider.requests(model).stream()
                .filter(request -> !request.toolNames().isEmpty() && !isChild(request))
                .toList();
    }

    private static boolean isChild(ReceivedRequest request) {
        return request.userTexts().stream().noneMatch(text -> text.contains(PROMPT));
    }

    private static boolean saw(ReceivedRequest request, String text) {
        return request.toolResults().stream().map(ToolResult::text).anyMatch(result -> result.contains(text));
    }

    private static void expect(List<String> faults, boolean holds, String otherwise) {
        if (!holds) {
            faults.add(otherwise);
        }
    }

    private Path source() {
        return project.resolve("calc.py");
    }
}
