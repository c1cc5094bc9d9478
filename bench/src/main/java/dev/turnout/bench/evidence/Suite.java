package dev.turnout.bench.evidence;

import dev.turnout.cli.internal.Main;
import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.cli.internal.init.StarterRoutes;
import dev.turnout.routing.internal.recording.RecordedTask;
import dev.turnout.routing.internal.recording.Recordings;
import dev.turnout.wire.Tool;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.Resources;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A recording and two of its models, with a folder for its routes files. It runs the commands that a user would. */
record Suite(String name, String weak, String strong, Path runs, Path folder) {
    private static final String READING_TOOL = "(get|find|list|search|read|check|calculate).*";

    private static final String ROUTES = """
            [routes]
            auto = { id = "auto", type = "auto", TIERS }
            stage = { id = "stage", type = "auto", TIERS, TOOLS }
            eager = { id = "eager", type = "auto", confidence_threshold = 0.4, TIERS, TOOLS }
            random = { id = "random", type = "random", targets = ["weak", "strong"], seed = 1 }
            capable-first = { id = "capable-first", type = "stage_router", picker = "capable_first", confidence_threshold = 0.4, TIERS, TOOLS }
            plan = { id = "plan", type = "plan_execute", TIERS, TOOLS }
            escalation = { id = "escalation", type = "llm_classifier", JUDGED, escalation = {} }
            capability = { id = "capability", type = "llm_classifier", JUDGED, TRIGGER }
            composite = { id = "composite", type = "composite", classifier = { target = "judge", TRIGGER }, stage = { TIERS, TOOLS } }
            """;

    Path file() {
        return runs.resolve(name + ".jsonl.gz");
    }

    /** Writes the routes file. A tool whose name begins with a reading verb observes, and any other mutates. */
    void prepare() throws IOException {
        Map<Boolean, List<String>> tools = Recordings.readAll(file()).stream()
                .flatMap(task -> task.tools().stream())
                .map(Tool::name)
                .filter(tool -> !List.of("read_file", "search_files", "create_file", "bash")
                        .contains(tool))
                .distinct()
                .sorted()
                .collect(Collectors.partitioningBy(tool -> tool.matches(READING_TOOL)));
        String semantics = "tool_semantics = { observe = %s, mutate = %s }"
                .formatted(
                        Json.MAPPER.writeValueAsString(tools.get(true)),
                        Json.MAPPER.writeValueAsString(tools.get(false)));
        Files.writeString(
                Files.createDirectories(folder).resolve(name + ".toml"),
                targets()
                        + withTargets(ROUTES)
                                .replace("TRIGGER", "base_threshold = 0.5, classify_trigger = \"new_session\"")
                                .replace("TOOLS", semantics));
    }

    /** Writes the routes of {@code turnout init} instead, and its stage router without the rule on steps down. They need the weak model's price. */
    void prepareInit(String weakPrice) throws IOException {
        Files.writeString(
                folder.resolve(name + ".toml"),
                targets().replaceFirst("weak = \\{", "$0 price = " + weakPrice + ",")
                        + initRoute("stage", "init-stage", StarterRoutes.PAYBACK)
                        + initRoute("stage", "init-stage-no-payback", "")
                        + initRoute("escalation", "init-escalation", StarterRoutes.PAYBACK));
    }

    private static String initRoute(String template, String id, String payback) {
        return Resources.text(StarterRoutes.class, template + ".toml")
                .replace("routes.auto", "routes." + id)
                .replace("id = \"auto\"", "id = \"" + id + "\"")
                .replace("{judge}", "classifier_target = \"judge\"")
                .replace("{shadow}", "")
                .replace("{payback}", payback);
    }

    private static String withTargets(String routes) {
        return routes.replace("TIERS", "capable_target = \"strong\", efficient_target = \"weak\"")
                .replace("JUDGED", "weak_target = \"weak\", strong_target = \"strong\", classifier_target = \"judge\"");
    }

    JsonNode replay(String route, String... flags) {
        return replay(file(), folder.resolve(name + ".toml"), route, flags);
    }

    JsonNode ladder(List<String> flags) {
        return Json.MAPPER.readTree(turnout(Stream.concat(
                        Stream.of("replay", file().toString(), "--json", "--ladder", weak + "," + strong),
                        flags.stream())
                .toList()));
    }

    /** Trains a prefill router on every other task, and sweeps its tolerance on the rest. */
    JsonNode prefill() throws IOException {
        List<RecordedTask> tasks = Recordings.readAll(file());
        Path seen = everyOther(tasks, 0, "train");
        Path unseen = everyOther(tasks, 1, "test");
        turnout(List.of(
                "train",
                seen.toString(),
                "--models",
                weak + "," + strong,
                "--out",
                folder.resolve(name + "-router").toString()));
        Path routes = Files.writeString(folder.resolve(name + "-prefill.toml"), targets() + """
                [routes.prefill]
                id = "prefill"
                type = "prefill_router"
                targets = ["weak", "strong"]
                checkpoint = "%s-router"
                cache_dir = "cache"
                encoder_timeout_ms = 120000
                """.formatted(name));
        return replay(unseen, routes, "prefill", "--sweep", "tolerance=0:0.4:0.1");
    }

    private String targets() {
        Path catalogue = runs.resolve("genai-prices.json").toAbsolutePath();
        String prices =
                Files.exists(catalogue) ? "prices = " + Json.MAPPER.writeValueAsString(catalogue.toString()) : "";
        return """
                schema_version = 1
                %s

                [llm_clients.unused]
                format = "openai_chat"
                base_url = "https://provider.invalid/v1"

                [targets]
                weak = { id = "%s", llm_client = "unused" }
                strong = { id = "%s", llm_client = "unused" }
                judge = { id = "judge", llm_client = "unused", price = { input = 0.05, output = 0.4 } }
                """.formatted(prices, weak, strong);
    }

    private Path everyOther(List<RecordedTask> tasks, int first, String use) throws IOException {
        Path file = folder.resolve(name + "-" + use + ".jsonl");
        try (OutputStream out = Files.newOutputStream(file)) {
            for (int task = first; task < tasks.size(); task += 2) {
                out.write(Recordings.line(tasks.get(task)));
            }
        }
        return file;
    }

    private JsonNode replay(Path recording, Path routes, String route, String... flags) {
        List<String> arguments = new ArrayList<>(List.of("replay", recording.toString(), "--json", "--no-judge"));
        arguments.addAll(List.of("--weak", weak, "--strong", strong, "--config", routes.toString(), "--route", route));
        arguments.addAll(List.of(flags));
        return Json.MAPPER.readTree(turnout(arguments));
    }

    private String turnout(List<String> arguments) {
        Map<String, String> environment = new HashMap<>(System.getenv());
        environment.put("TURNOUT_HOME", folder.toString());
        StringWriter out = new StringWriter();
        int status = Main.commandLine(new ProcessEnvironment(environment))
                .setOut(new PrintWriter(out, true))
                .execute(arguments.toArray(String[]::new));
        if (status != 0) {
            throw new IllegalStateException("failed: turnout " + String.join(" ", arguments));
        }
        return out.toString();
    }
}
