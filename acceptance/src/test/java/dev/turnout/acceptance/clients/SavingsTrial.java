package dev.turnout.acceptance.clients;

import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.FakeUsage;
import dev.turnout.testkit.ReceivedRequest;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A real client works with a sub-agent, resumes and compacts. Its transcripts must add up to what the provider billed. */
record SavingsTrial(Trial trial) {
    List<String> run() throws IOException, InterruptedException {
        Path project = Files.createDirectories(trial.folder().resolve("project"));
        boolean claude = trial.agent() == Agent.CLAUDE;
        try (FakeProvider provider = FakeProvider.start().otherwise(this::reply)) {
            Map<String, String> environment = trial.quietEnvironment();
            environment.putAll(Map.of("ANTHROPIC_BASE_URL", provider.url(), "ANTHROPIC_API_KEY", "dummy"));
            Files.writeString(
                    Path.of(environment.get("HOME"), ".codex/config.toml"),
                    "model = 'gpt-4.1'\nmodel_provider = 'fake'\nmodel_providers.fake = { name = 'fake', base_url = '"
                            + provider.baseUrl() + "' }\n",
                    StandardOpenOption.APPEND);
            List<List<String>> runs = claude
                    ? List.of(
                            trial.agent().arguments("Delegate"),
                            List.of("claude", "-p", "--continue", "--fork-session", "Go on"),
                            List.of("claude", "-p", "--continue", "/compact"),
                            List.of("claude", "-p", "--continue", "Finish"))
                    : List.of(
                            trial.agent().arguments("Delegate"),
                            List.of("codex", "exec", "--skip-git-repo-check", "resume", "--last", "Go on"),
                            List.of(
                                    "codex",
                                    "-c",
                                    "model_auto_compact_token_limit=500",
                                    "exec",
                                    "--skip-git-repo-check",
                                    "resume",
                                    "--last",
                                    "Finish"));
            List<String> faults = new ArrayList<>();
            for (List<String> command : runs) {
                faults.addAll(Trial.finish(trial.start(
                        Stream.concat(Stream.of("env"), command.stream()).toList(), environment, project)));
            }
            faults.addAll(Trial.finish(
                    trial.start(List.of(trial.root() + "/turnout", "savings", "--json"), environment, project)));
            JsonNode found = Json.MAPPER.readTree(trial.output());
            JsonNode usage = found.at("/total/usage");
            FakeUsage counted = new FakeUsage(
                    usage.path("input").asLong(),
                    usage.path("cache_read").asLong(),
                    usage.path("cache_write").asLong(),
                    usage.path("cache_write_1h").asLong(),
                    usage.path("output").asLong(),
                    0);
            if (!counted.equals(provider.billed())) {
                faults.add("the transcripts hold " + counted + ", and the provider billed " + provider.billed());
            }
            if (found.path("by_agent").size() != 2) {
                faults.add("no sub-agent was found");
            }
            return faults;
        }
    }

    private FakeReply reply(ReceivedRequest request) {
        boolean delegates =
                request.userTexts().stream().anyMatch(text -> text.strip().equals("Delegate"))
                        && !request.userTexts().contains("Go on")
                        && !request.toolNames().isEmpty();
        int step = request.toolResults().size();
        FakeReply reply = delegates && step == 0
                ? FakeReply.text("Handing over.").andCall(trial.agent().spawn("Look around", request))
                : delegates && step == 1 && trial.agent() == Agent.CODEX
                        ? FakeReply.calls(Agent.awaitCodexChild(request))
                        : FakeReply.text("All done.");
        boolean claude = trial.agent() == Agent.CLAUDE;
        return reply.usage(
                new FakeUsage(request.bytes().length / 40, 1000, claude ? 200 : 0, claude ? 100 : 0, 30 + step, 0));
    }
}
