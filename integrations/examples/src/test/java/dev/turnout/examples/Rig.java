package dev.turnout.examples;

import dev.turnout.engine.internal.config.RoutesFile;
import dev.turnout.gateway.internal.Gateway;
import dev.turnout.gateway.internal.ServerOptions;
import dev.turnout.gateway.internal.turn.ClientTimeouts;
import dev.turnout.ledger.internal.Ledger;
import dev.turnout.testkit.FakeError;
import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.FakeUsage;
import dev.turnout.testkit.ReceivedRequest;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Map;

/**
 * A strict fake provider, and a gateway before it whose route "auto" escalates. Its models keep no state: each one
 * runs the tests four times and says its own name, and the judge gives a strike whenever it sees a failure.
 */
final class Rig implements AutoCloseable {
    static final String JUDGE = "judge-model";

    /** A judge that the table of models knows to take images. */
    static final String SIGHTED_JUDGE = "gpt-4o-mini";

    static final String HARD =
            "{\"crux\": \"a chart\", \"primary_rule\": \"none\", \"capability_boundary\": \"unmatched\", \"p_solve\": 0.1}";

    final FakeProvider provider = FakeProvider.builder().strict().start();
    final Path routes;
    final String providerUrl = provider.baseUrl().toString();
    final String gatewayUrl;
    private final Ledger ledger;
    private final Gateway gateway;

    Rig(Path folder) throws IOException {
        provider.otherwise(request -> reply(request).usage(new FakeUsage(600, 400, 0, 0, 100, 0)));
        routes = Files.writeString(folder.resolve("routes.toml"), """
                schema_version = 1

                [llm_clients.fake]
                format = "openai_chat"
                base_url = "%s"
                api_key_env = "OPENAI_API_KEY"

                [targets]
                weak = { id = "weak-model", llm_client = "fake", price = { input = 1, output = 2 } }
                strong = { id = "strong-model", llm_client = "fake", price = { input = 10, output = 20 } }
                judge = { id = "judge-model", llm_client = "fake", price = { input = 1, output = 2 } }

                [routes.auto]
                id = "auto"
                type = "llm_classifier"
                weak_target = "weak"
                strong_target = "strong"
                classifier_target = "judge"
                escalation = {}
                """.formatted(providerUrl));
        ledger = Ledger.open(folder.resolve("turnout.db").toString(), InstantSource.system());
        gateway = new Gateway(
                new RoutesFile(routes, Map.of("OPENAI_API_KEY", "dummy")).load(),
                ledger,
                InstantSource.system(),
                ServerOptions.local(ClientTimeouts.DEFAULT));
        gatewayUrl = gateway.listen().resolve("/v1").toString();
    }

    /** For the Python tests: prints the provider's and the gateway's address, and serves until its input ends. */
    public static void main(String[] args) throws IOException {
        try (Rig rig = new Rig(Path.of(args[0]))) {
            System.out.println(rig.providerUrl + " " + rig.gatewayUrl);
            System.in.transferTo(OutputStream.nullOutputStream());
        }
    }

    @Override
    public void close() {
        gateway.close();
        ledger.close();
        provider.close();
    }

    private static FakeReply reply(ReceivedRequest request) {
        String model = request.json().path("model").asString();
        String said = String.join("\n", request.userTexts());
        int runs = request.toolResults().size();
        if (model.equals(JUDGE) || String.join("", request.instructions()).contains("escalate")) {
            return FakeReply.text("{\"escalate\": " + said.contains("FAILED") + ", \"reason\": \"VERDICT\"}");
        }
        if (said.contains("outage") && model.startsWith("weak")) {
            return FakeReply.error(503, "overloaded");
        }
        if (said.contains("overflow") && model.startsWith("weak")) {
            return FakeReply.error(FakeError.overflow(request.api(), 9000, 8000));
        }
        if (said.contains("in JSON")) {
            return FakeReply.text("{\"model\": \"" + model + "\"}");
        }
        if (said.contains("Delegate") && runs == 0) {
            return request.toolNames().contains("delegate_task")
                    ? FakeReply.call("delegate_task", "{\"tasks\": [{\"goal\": \"Count the tests\"}]}")
                    : FakeReply.call("task", "{\"description\": \"Fix the build\", \"subagent_type\": \"fixer\"}");
        }
        if (request.toolNames().contains("run_tests") && runs < 4) {
            FakeReply attempt = FakeReply.text(model + " tries.").andCall("run_tests", "{}");
            return said.contains("Think") ? attempt.reasoning("Run them first") : attempt;
        }
        return FakeReply.text(model + " is done.");
    }
}
