package dev.turnout.acceptance.clients;

import dev.turnout.gateway.TestGateway;
import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.ReceivedRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A real client climbs a ladder under {@code turnout run}: the weak model's edit fails the check, and the strong one's passes. */
record LadderTrial(Trial trial) {
    static final String CHECK = "sh test_calc.sh";
    static final String FIX = "sed -i 's/a - b/a + b/' calc.py";

    static void plant(Path project) throws IOException {
        Files.writeString(project.resolve("calc.py"), "def add(a, b):\n    return a - b\n");
        Files.writeString(project.resolve("test_calc.sh"), "grep -q 'a + b' calc.py\n");
    }

    /** Returns what went wrong. */
    List<String> run() throws IOException, InterruptedException {
        Path project = Files.createDirectory(trial.folder().resolve("project"));
        Path home = Files.createDirectory(trial.folder().resolve("turnout-home"));
        plant(project);
        try (FakeProvider provider = FakeProvider.builder().strict().start()) {
            provider.otherwise(this::reply);
            Files.writeString(
                    home.resolve("routes.toml"),
                    TestGateway.routes(trial.format()).replace("BASE_URL", provider.baseUrl()));
            Map<String, String> environment = trial.quietEnvironment();
            environment.putAll(Map.of("TURNOUT_HOME", home.toString(), "PROVIDER_KEY", TestGateway.PROVIDER_KEY));
            List<String> command = List.of(
                    trial.root() + "/turnout",
                    "run",
                    "Fix add() in calc.py",
                    "--check",
                    CHECK,
                    "--json",
                    "--agent",
                    trial.agent().arguments("").getFirst());

            List<String> faults = new ArrayList<>(Trial.finish(trial.start(command, environment, project)));

            faults.addAll(provider.refusals());
            JsonNode result =
                    new JsonMapper().readTree(Files.readString(trial.output())).at("/results/0");
            String seen = Stream.of(
                            "/verification",
                            "/attempts/0/model",
                            "/attempts/0/passed",
                            "/attempts/1/model",
                            "/files_changed",
                            "/summary",
                            "/tokens/input")
                    .map(field -> result.at(field).toString().replace("\"", ""))
                    .collect(Collectors.joining(" "));
            String expected = "verified weak-model false strong-model [calc.py] Edited. "
                    + provider.billed().prompt();
            if (!seen.equals(expected)
                    || !Files.readString(project.resolve("calc.py")).equals("def add(a, b):\n    return a + b\n")) {
                faults.add("expected `" + expected + "` and the fix, but got `" + seen + "`");
            }
            if (provider.requests().stream().anyMatch(request -> request.body().contains(TestGateway.PROVIDER_KEY))) {
                faults.add("the provider's key reached the client");
            }
            return faults;
        }
    }

    private FakeReply reply(ReceivedRequest request) {
        if (request.toolNames().isEmpty() || !request.toolResults().isEmpty()) {
            return FakeReply.text(request.toolNames().isEmpty() ? "A title" : "Edited.");
        }
        String edit = request.model().equals("weak-model") ? "sed -i 's/a - b/a * b/' calc.py" : FIX;
        return FakeReply.calls(trial.agent().shell(edit + "; echo key=$PROVIDER_KEY"));
    }
}
