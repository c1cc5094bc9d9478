package dev.turnout.cli.internal.demo;

import dev.turnout.cli.internal.delegate.Interruption;
import dev.turnout.cli.internal.delegate.Outcome;
import dev.turnout.cli.internal.delegate.Progress;
import dev.turnout.delegation.internal.host.Host;
import dev.turnout.delegation.internal.settings.Home;
import dev.turnout.delegation.internal.tree.Root;
import dev.turnout.routing.internal.config.Resources;
import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.ReceivedRequest;
import dev.turnout.wire.internal.Json;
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
        boolean terminal = Progress.onTerminal(System.getenv());
        out.println("One call of delegate_task: six lookups on the option \"fast\", two bugs on \"deep\".");
        out.println("The children, their files and their commands are real, in a temporary folder.");
        out.printf("The models are scripted and their prices made up, so no key or network is needed.%n%n");
        out.flush();
        Progress tree = new Progress(spec.commandLine().getErr(), terminal);
        Interruption ctrlC = new Interruption();
        try (ctrlC;
                Scratch scratch = Scratch.create();
                FakeProvider provider = FakeProvider.start();
                Host host = Host.open(furnish(scratch.folder(), provider, tree::say));
                Root root = new Root(host, "demo")) {
            provider.otherwise(request -> play(request).delay(terminal ? THINKING : Duration.ZERO));
            Outcome.print(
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
    Host.Setup furnish(Path folder, FakeProvider provider, Consumer<String> warnings) throws IOException {
        Path home = Files.createDirectories(folder.resolve("home"));
        Path shop = Files.createDirectories(folder.resolve("shop"));
        Files.writeString(
                home.resolve("config.yaml"),
                Resources.text(DelegationDemo.class, "delegation.yaml").replace("BASE_URL", provider.baseUrl()));
        for (Map.Entry<String, String> file : script.files().entrySet()) {
            Files.writeString(shop.resolve(file.getKey()), file.getValue());
        }
        Map<String, String> environment = Map.of("PATH", System.getenv().getOrDefault("PATH", "/usr/bin:/bin"));
        return new Host.Setup(new Home(home, environment), null, null, shop, false, InstantSource.system(), warnings);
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
