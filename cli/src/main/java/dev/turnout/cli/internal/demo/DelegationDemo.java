package dev.turnout.cli.internal.demo;

import dev.turnout.cli.internal.common.TempFolder;
import dev.turnout.cli.internal.delegate.InterruptOnSignal;
import dev.turnout.cli.internal.delegate.ProgressView;
import dev.turnout.cli.internal.delegate.ResultPrinter;
import dev.turnout.delegation.internal.host.AgentRuntime;
import dev.turnout.delegation.internal.settings.Home;
import dev.turnout.delegation.internal.tree.DelegationSession;
import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.ReceivedRequest;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.Resources;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Shows a batch on real child agents and real tools, with scripted models behind them. */
@Command(
        name = "delegation",
        description = "Watch six lookups and two hard problems run side by side, each on the model that it needs.")
@SuppressWarnings("NullAway.Init") // picocli fills the annotated fields.
final class DelegationDemo implements Callable<Integer> {
    /** Long enough for the eye to follow the tree. */
    private static final Duration THINKING = Duration.ofMillis(600);

    record Script(Map<String, String> files, List<Errand> errands) {}

    /** In the answer, RESULT stands for what the last step really gave. */
    record Errand(String goal, String option, List<Step> steps, String answer) {}

    record Step(String tool, JsonNode arguments) {}

    private final Script script =
            Json.MAPPER.readValue(Resources.text(DelegationDemo.class, "errands.json"), Script.class);

    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() throws IOException {
        PrintWriter out = spec.commandLine().getOut();
        boolean terminal = ProgressView.onTerminal(System.getenv());
        out.println("One call of delegate_task: six lookups on the option \"fast\", two bugs on \"deep\".");
        out.println("The children, their files and their commands are real, in a temporary folder.");
        out.printf("The models are scripted and their prices made up, so no key or network is needed.%n%n");
        out.flush();
        ProgressView tree = new ProgressView(spec.commandLine().getErr(), terminal);
        InterruptOnSignal ctrlC = new InterruptOnSignal();
        try (ctrlC;
                TempFolder scratch = TempFolder.create();
                FakeProvider provider = FakeProvider.start();
                AgentRuntime host = AgentRuntime.open(furnish(scratch.folder(), provider, tree::say));
                DelegationSession root = new DelegationSession(host, "demo")) {
            provider.otherwise(request -> play(request).delay(terminal ? THINKING : Duration.ZERO));
            ResultPrinter.print(
                    Json.MAPPER.readTree(
                            tree.watch(host, root, arguments().toString()).json()),
                    tree.children(),
                    out);
        }
        out.printf(
                "%nNext: `turnout delegation config` names your own options, and `turnout delegate tasks.json` runs a batch.%n");
        out.flush();
        return 0;
    }

    /** Writes the home and the shop, as they were before any child touched them. */
    AgentRuntime.Setup furnish(Path folder, FakeProvider provider, Consumer<String> warnings) throws IOException {
        Path home = Files.createDirectories(folder.resolve("home"));
        Path shop = Files.createDirectories(folder.resolve("shop"));
        Files.writeString(
                home.resolve("config.yaml"),
                Resources.text(DelegationDemo.class, "delegation.yaml").replace("BASE_URL", provider.baseUrl()));
        for (Map.Entry<String, String> file : script.files().entrySet()) {
            Files.writeString(shop.resolve(file.getKey()), file.getValue());
        }
        Map<String, String> environment = Map.of("PATH", System.getenv().getOrDefault("PATH", "/usr/bin:/bin"));
        return new AgentRuntime.Setup(
                new Home(home, environment), null, null, shop, false, InstantSource.system(), warnings);
    }

    ObjectNode arguments() {
        ObjectNode call = Json.object();
        script.errands()
                .forEach(errand -> call.withArrayProperty("tasks")
                        .addObject()
                        .put("goal", errand.goal())
                        .put("option", errand.option()));
        return call;
    }

    FakeReply play(ReceivedRequest request) {
        Errand errand = script.errands().stream()
                .filter(each -> request.userTexts().contains(each.goal()))
                .findFirst()
                .orElseThrow();
        int done = request.toolResults().size();
        if (done == errand.steps().size()) {
            return FakeReply.text(errand.answer()
                    .replace("RESULT", request.toolResults().getLast().text()));
        }
        Step step = errand.steps().get(done);
        return FakeReply.call(step.tool(), step.arguments().toString());
    }
}
