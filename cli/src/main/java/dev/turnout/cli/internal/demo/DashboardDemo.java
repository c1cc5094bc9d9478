package dev.turnout.cli.internal.demo;

import dev.turnout.cli.internal.common.StopSignal;
import dev.turnout.cli.internal.common.TempFolder;
import dev.turnout.cli.internal.ui.PageOptions;
import dev.turnout.delegation.internal.host.AgentRuntime;
import dev.turnout.delegation.internal.route.Routing;
import dev.turnout.delegation.internal.tree.DelegationSession;
import dev.turnout.engine.internal.config.RoutesConfig;
import dev.turnout.engine.internal.config.RoutesFile;
import dev.turnout.gateway.internal.Gateway;
import dev.turnout.gateway.internal.ServerOptions;
import dev.turnout.ledger.internal.Ledger;
import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import dev.turnout.wire.internal.Resources;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Random;
import tools.jackson.databind.node.ObjectNode;

/** The dashboard over both demos. The stories are played through a real gateway whose clock runs up to the present. */
final class DashboardDemo {
    private static final int DAYS = 14;
    private static final Duration BETWEEN_STORIES = Duration.ofMinutes(23);

    /** Long enough to watch a child, and to stop or steer it. */
    private static final Duration THINKING = Duration.ofSeconds(20);

    private final PageOptions page;
    private final PrintWriter out;
    private final DelegationDemo errands = new DelegationDemo();
    private final Random random = new Random(4);
    private volatile Duration lag = Duration.ofDays(DAYS);

    DashboardDemo(PageOptions page, PrintWriter out) {
        this.page = page;
        this.out = out;
    }

    void run() throws IOException, InterruptedException {
        ServerOptions options = page.server();
        out.println("Playing two weeks of traffic. The models are scripted, and their prices and plan made up.");
        out.flush();
        InstantSource clock = () -> Instant.now().minus(lag);
        try (StopSignal stop = new StopSignal();
                TempFolder scratch = TempFolder.create();
                FakePlan plan = new FakePlan();
                FakeProvider models = FakeProvider.start();
                FakeProvider children = FakeProvider.start();
                AgentRuntime host = AgentRuntime.open(errands.furnish(scratch.folder(), children, out::println));
                Ledger ledger = Ledger.open(
                        host.setup().home().folder().resolve("turnout.db").toString(), clock);
                Gateway gateway = new Gateway(config(scratch, models, plan), ledger, clock, options);
                DelegationSession root = new DelegationSession(host, "demo")) {
            gateway.addDashboard(host.setup().home());
            TurnDemo performance = new TurnDemo(models, gateway, new PrintWriter(Writer.nullWriter()));
            children.otherwise(errands::play);
            delegate(host, root, withStray(errands.arguments()), DelegationSession.Delivery.JOINED);
            playHistory(performance, models);

            errands.furnish(scratch.folder(), children, out::println);
            children.otherwise(request -> errands.play(request).delay(THINKING));
            delegate(host, root, errands.arguments(), DelegationSession.Delivery.BACKGROUND);
            out.println("While this runs, the same figures in a terminal: turnout report --store "
                    + host.setup().home().folder().resolve("turnout.db"));
            page.show(performance.origin(), gateway.access(), System.getenv(), out, stop);
        }
    }

    private void playHistory(TurnDemo performance, FakeProvider models) throws IOException, InterruptedException {
        List<DemoScript> stories = DemoScript.all();
        models.always("tiny", FakeReply.text("Rename max_wait to timeout"));
        try (HttpClient http =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
            for (int day = DAYS - 1; day >= 0; day--) {
                // The last day has each story once, so that the first page of sessions shows them all.
                int count = day == 0 ? stories.size() : 1 + random.nextInt(4);
                lag = Duration.ofDays(day).plus(BETWEEN_STORIES.multipliedBy(count));
                if (day % 5 == 0) {
                    models.enqueue("tiny", FakeReply.error(503, "the model is loading"));
                    models.always("small", FakeReply.text("Rename max_wait to timeout"));
                }
                performance.ask("quick", "Write a commit message.", http);
                for (int i = 0; i < count; i++) {
                    lag = lag.minus(BETWEEN_STORIES);
                    performance.play(stories.get(day == 0 ? i : random.nextInt(stories.size())), http);
                }
            }
        }
    }

    /** Adds a task that names an option which does not exist, as models sometimes do. */
    private static ObjectNode withStray(ObjectNode call) {
        call.withArrayProperty("tasks")
                .addObject()
                .put("goal", "Redesign the order flow")
                .put("option", "genius");
        return call;
    }

    private static void delegate(
            AgentRuntime host, DelegationSession root, ObjectNode call, DelegationSession.Delivery delivery) {
        Routing routing = host.routing();
        root.call(call.toString(), new DelegationSession.Caller(routing, routing.root(), delivery, event -> {}));
    }

    private static RoutesConfig config(TempFolder scratch, FakeProvider models, FakePlan plan) throws IOException {
        String routes = (Resources.text(DashboardDemo.class, "routes.toml")
                        + Resources.text(DashboardDemo.class, "showcase.toml"))
                .replace("BASE_URL", models.baseUrl())
                .replace("ACCOUNT_URL", plan.url());
        return new RoutesFile(Files.writeString(scratch.folder().resolve("routes.toml"), routes), Map.of()).load();
    }
}
