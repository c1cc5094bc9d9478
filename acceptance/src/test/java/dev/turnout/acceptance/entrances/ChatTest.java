package dev.turnout.acceptance.entrances;

import static dev.turnout.acceptance.entrances.SixAndTwo.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.cli.internal.chat.ChatCommand;
import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.Gate;
import dev.turnout.testkit.ReceivedRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.terminal.impl.ExternalTerminal;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChatTest {
    private static final String ONE_TASK =
            json(Map.of("tasks", List.of(Map.of("goal", "Run the command", "option", "fast"))));

    @TempDir
    Path folder;

    private SixAndTwo scene;
    private Running chat;

    @BeforeEach
    void prepare() throws IOException {
        scene = new SixAndTwo(folder);
        chat = new Running();
    }

    @AfterEach
    void end() throws IOException {
        chat.close();
        scene.close();
    }

    @Test
    void theBatchRunsInTheBackgroundAndReportsBetweenTurns() throws Exception {
        lead(
                FakeReply.call("delegate_task", json(SixAndTwo.arguments())),
                FakeReply.text("Dispatched."),
                FakeReply.text("All eight are done."));

        String shown = piped(0, "Split the work up", "/agents", "/usage");

        List<ReceivedRequest> asked = scene.provider.requests("lead");
        assertThat(asked.get(1).toolResults().getLast().text()).contains("\"status\":\"dispatched\"");
        scene.verify(asked.get(2).userTexts().getLast());
        assertThat(shown)
                .containsSubsequence("Dispatched.", "All eight are done.", "deep: large", "8 completed; $0.0864")
                .containsPattern("small +12 calls +12,000 in +1,200 out  \\$0.0144")
                .containsPattern("Total +21 calls .* \\$0.0900")
                .containsPattern("\\[lead, 2 turns, \\$0.0024, rcpt_\\w+]");
    }

    @Test
    void aSwitchChangesRoutingAtOnceAndTheToolOnlyAtNew() throws Exception {
        String plain = json(Map.of("tasks", List.of(Map.of("goal", "Say hello"))));
        scene.provider.script("lead", request -> {
            String last = request.texts().getLast();
            boolean answered = request.json()
                    .path("messages")
                    .valueStream()
                    .toList()
                    .getLast()
                    .has("tool_call_id");
            return answered || !List.of("stale", "plain").contains(last)
                    ? FakeReply.text("ok")
                    : FakeReply.call("delegate_task", last.equals("stale") ? ONE_TASK : plain);
        });

        String shown = piped(
                0,
                "/delegation DEFAULT",
                "stale",
                "plain",
                "/delegation",
                "/new",
                "after new",
                "/delegation 1 --global",
                "after saving",
                "/new",
                "after both");

        assertThat(sentFor("plain").toolResults().getFirst().text())
                .contains("`/delegation default --global` then `/new`", "`/delegation model_map`", "\"refused\":true");
        assertThat(scene.provider.requests("lead"))
                .anyMatch(request -> request.texts().getLast().contains("\"backend\":\"default\""));
        assertThat(shown).contains("Backend: default (this chat; saved: model_map)", "fast (default): model small");
        assertThat(Stream.of("stale", "after new", "after saving", "after both")
                        .map(text -> sentFor(text).body().contains("deep: Hard work.")))
                .containsExactly(true, true, true, false);
        assertThat(sentFor("after new").userTexts()).containsExactly("after new");
        assertThat(Files.readString(scene.home.resolve("config.yaml"))).contains("backend: default  # chosen by hand");
    }

    @Test
    void mistakesNameTheirRemedyAndChangeNothing() throws Exception {
        lead(FakeReply.text("A \u001b]0;title\u0007file."));
        String before = Files.readString(scene.home.resolve("config.yaml"));

        String shown = piped(
                1,
                "\uFEFF/agnets\r",
                "",
                "/delegation profiles --global",
                "/delegation acme",
                "/delegation --global",
                "/agents stop sa-9",
                "/model x --provider xai --global",
                "/new chat",
                "/etc/hosts is what?");

        assertThat(shown)
                .contains(
                        "did you mean `/agents`?",
                        "`profile_routes` has no entries",
                        "turnout plugins install",
                        "Write /delegation [NAME [--global]]",
                        "No running child's id",
                        "set XAI_API_KEY",
                        "Write /new",
                        "A ]0;titlefile.")
                .doesNotContain("\u001b");
        assertThat(scene.home.resolve("config.yaml")).hasContent(before);
        assertThat(scene.provider.takeRequest().userTexts()).containsExactly("/etc/hosts is what?");
    }

    @Test
    void theModelChangesWithTheHistoryAndAFallbackIsShown() throws Exception {
        scene.configure("fallback_providers: [{base_url: '" + scene.provider.baseUrl() + "', model: spare}]");
        lead(FakeReply.text("One."));
        scene.provider.always("other", FakeReply.error(404, "no such model")).always("spare", FakeReply.text("Two."));

        String shown = piped(0, "first", "/model other", "second", "/model other --global");

        assertThat(shown).contains("FALLBACK: spare answered, after other failed", "[spare, 1 turn, $?,");
        assertThat(scene.provider.takeRequest("spare").texts()).containsSubsequence("first", "One.", "second");
        assertThat(Files.readString(scene.home.resolve("config.yaml"))).contains("default: other", "# chosen by hand");
    }

    @Test
    void aQueryWaitsForItsChildrenAndMayStartOnlyTwo() throws Exception {
        scene.provider.always("small", FakeReply.text("From the child."));
        lead(
                FakeReply.call("delegate_task", json(SixAndTwo.arguments())),
                FakeReply.call("delegate_task", ONE_TASK),
                FakeReply.text("Done."));

        start(chat, () -> null, "-q", "Go");

        assertThat(chat.finish()).isZero();
        assertThat(chat.out.toString(UTF_8).strip()).isEqualTo("Done.");
        assertThat(scene.provider.requests("lead").getLast().toolResults())
                .satisfiesExactly(
                        first -> assertThat(first.text()).contains("oneshot_max_children"),
                        second -> assertThat(second.text()).contains("From the child."));
    }

    @Test
    void stopLeavesNoProcessOrRequestAndSpendsNothingMore() throws Exception {
        Path pid = scene.hang();
        Gate never = new Gate();
        lead(
                FakeReply.call("terminal", json(Map.of("command", "sleep 600 >/dev/null 2>&1 & echo $! > own")))
                        .andCall("delegate_task", ONE_TASK),
                FakeReply.text("Never said.").stall(never),
                FakeReply.text("Carrying on."));
        onTerminal();
        chat.type("Start it! \\n\r");
        ProcessHandle childs = Running.processIn(pid);
        ProcessHandle own = Running.processIn(scene.project.resolve("own"));
        never.awaitArrival();
        chat.type("/agents\r");
        chat.await("sa-0-\\w+ running +fast: small");
        chat.type("/agents steer sa-0 mind the gap\r");
        chat.await("gets that with its next tool result");

        chat.type("/stop\r");
        chat.await("Stopped 1 child");

        assertThat(Stream.of(childs, own)).noneMatch(Running::runs);
        scene.provider.awaitIdle();
        chat.type("Go on\r");
        chat.await("Carrying on");
        List<ReceivedRequest> asked = scene.provider.requests("lead");
        assertThat(asked).hasSize(3);
        assertThat(asked.getLast().userTexts()).startsWith("Start it! \\n");
        assertThat(String.join("\n", asked.getLast().userTexts()))
                .containsSubsequence("interrupted", "Starting the long job.", "mind the gap", "Go on");
    }

    @Test
    void resultsThatNobodyReadGoToTheNextChatOnce() throws Exception {
        Path pid = scene.hang();
        lead(
                FakeReply.call("delegate_task", ONE_TASK),
                FakeReply.text("Dispatched."),
                FakeReply.text("Noted."),
                FakeReply.text("Hello."));
        onTerminal();
        chat.type("Start it\r");
        chat.await("Dispatched");
        ProcessHandle command = Running.processIn(pid);

        chat.close();

        assertThat(Running.runs(command)).isFalse();
        assertThat(piped(0, "What happened?")).contains("of an earlier chat here");
        assertThat(scene.provider.requests("lead").getLast().body()).contains("Starting the long job.");
        assertThat(piped(0, "Hello")).doesNotContain("earlier chat");
    }

    private void lead(FakeReply... replies) {
        Stream.of(replies).forEach(reply -> scene.provider.enqueue("lead", reply.usage(1000, 100)));
    }

    private ReceivedRequest sentFor(String message) {
        return scene.provider.requests("lead").stream()
                .filter(request -> request.userTexts().contains(message))
                .findFirst()
                .orElseThrow();
    }

    private String piped(int status, String... entries) throws Exception {
        return piped(scene, status, entries);
    }

    /** What a chat shows for these lines of input: its output, and then its notes. */
    static String piped(SixAndTwo scene, int status, String... entries) throws Exception {
        try (Running once = new Running()) {
            once.start(
                    new ChatCommand(new ProcessEnvironment(scene.environment()), once.in, () -> null),
                    "-C",
                    scene.project.toString());
            once.type(String.join("\n", entries));
            int exit = once.finish();
            String shown = once.out.toString(UTF_8) + once.err.toString(UTF_8);
            assertThat(exit).as(shown).isEqualTo(status);
            return shown;
        }
    }

    private void onTerminal() throws Exception {
        start(chat, () -> {
            Terminal terminal = new ExternalTerminal("test", "xterm", chat.in, chat.out, UTF_8);
            terminal.setSize(Size.of(200, 50));
            return terminal;
        });
        chat.await("> ");
    }

    private void start(Running running, ChatCommand.Terminals terminals, String... arguments) {
        running.start(
                new ChatCommand(new ProcessEnvironment(scene.environment()), running.in, terminals),
                Stream.concat(Stream.of("-C", scene.project.toString()), Stream.of(arguments))
                        .toArray(String[]::new));
    }
}
