package dev.turnout.acceptance.entrances;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.Gate;
import dev.turnout.testkit.ReceivedRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * A home, a project and scripted models for six lookups and two hard problems. No child is answered before all eight
 * have asked, so the batch ends only if they run side by side.
 */
public final class SixAndTwo implements AutoCloseable {
    static final JsonMapper JSON = new JsonMapper();
    static final String KEY = "provider-key-of-the-launcher";

    public final FakeProvider provider = FakeProvider.builder().strict().start();
    public final Path home;
    public final Path project;
    private final Gate together = new Gate();
    private final AtomicInteger arrived = new AtomicInteger();

    private final Duration thought;

    SixAndTwo(Path folder) throws IOException {
        this(folder, Duration.ZERO);
    }

    /** @param thought how long the large model is silent before it answers */
    public SixAndTwo(Path folder, Duration thought) throws IOException {
        this.thought = thought;
        home = Files.createDirectories(folder.resolve("turnout-home"));
        project = Files.createDirectories(folder.resolve("project")).toRealPath();
        for (int i = 0; i < 6; i++) {
            Files.writeString(project.resolve("note-" + i + ".txt"), "fact-" + (i * 111) + "\n");
        }
        Files.writeString(home.resolve(".env"), "OPENAI_API_KEY=" + KEY + "\n");
        Files.writeString(home.resolve("config.yaml"), """
                model: {default: lead, base_url: '%1$s', key_env: OPENAI_API_KEY, price: {input: 1, output: 2}}
                delegation:
                  backend: model_map  # chosen by hand
                  backends:
                    model_map:
                      default: fast
                      options:
                        - {name: fast, description: Lookups., base_url: '%1$s', model: small, price: {input: 1, output: 2}}
                        - {name: deep, description: Hard work., base_url: '%1$s', model: large, price: {input: 10, output: 20},
                           api_mode: anthropic_messages}
                """.formatted(provider.baseUrl()));
        provider.script("small", this::lookUp).script("large", this::solve);
    }

    public static Map<String, Object> arguments() {
        return Map.of(
                "tasks",
                IntStream.range(0, 8)
                        .mapToObj(i -> i < 6
                                ? Map.of("goal", "Report the fact in note-" + i + ".txt")
                                : Map.of("goal", "Work out the square of " + i, "option", "deep"))
                        .toList());
    }

    public void configure(String yaml) throws IOException {
        Files.writeString(home.resolve("config.yaml"), Files.readString(home.resolve("config.yaml")) + yaml + "\n");
    }

    /** Checks a text that holds the results, and the files that the work left. */
    public void verify(String text) {
        JsonNode results = JSON.reader()
                .without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .readTree(text.substring(Math.max(0, text.indexOf('{'))))
                .path("results");
        assertThat(results).as(text).hasSize(8);
        for (int i = 0; i < 8; i++) {
            JsonNode result = results.get(i);
            assertThat(List.of("/status", "/route/backend", "/route/label", "/route/model"))
                    .map(field -> result.at(field).asString(""))
                    .as(result.toString())
                    .containsExactly("completed", "model_map", i < 6 ? "fast" : "deep", i < 6 ? "small" : "large");
            assertThat(result.path("summary").asString()).contains(i < 6 ? "fact-" + (i * 111) : "square=" + (i * i));
        }
        assertThat(project.resolve("square-7.txt")).hasContent("square=49");
        // The fake has no plan for /usage to ask about.
        assertThat(provider.refusals()).allMatch(refusal -> refusal.contains("/api/oauth/account"));
        assertThat(text).doesNotContain(KEY);
    }

    @Override
    public void close() {
        provider.close();
    }

    Map<String, String> environment() {
        return Map.of("TURNOUT_HOME", home.toString(), "PATH", System.getenv("PATH"));
    }

    /** Has the small model start a long command, and gives the file that names its process once it runs. */
    Path hang() {
        provider.always(
                "small",
                FakeReply.text("Starting the long job.")
                        .andCall(
                                "terminal",
                                json(Map.of("command", "sh -c 'echo $$ > pid.new; mv pid.new pid; exec sleep 600'"))));
        return project.resolve("pid");
    }

    static String json(Object value) {
        return JSON.writeValueAsString(value);
    }

    private FakeReply lookUp(ReceivedRequest request) {
        String goal = request.userTexts().getFirst();
        return request.toolResults().isEmpty()
                ? first(FakeReply.call("read_file", json(Map.of("path", goal.substring(goal.indexOf("note-"))))))
                : report(request);
    }

    private FakeReply solve(ReceivedRequest request) {
        String number = request.userTexts().getFirst().replaceAll("\\D", "");
        String script = "echo square=$((%1$s * %1$s)) | tee square-%1$s.txt\n".formatted(number);
        return switch (request.toolResults().size()) {
            case 0 -> first(FakeReply.call("write_file", json(Map.of("path", number + ".sh", "content", script))));
            case 1 ->
                FakeReply.call("terminal", json(Map.of("command", "sh " + number + ".sh")))
                        .usage(1000, 100);
            default -> report(request).delay(thought);
        };
    }

    private FakeReply first(FakeReply reply) {
        if (arrived.incrementAndGet() == 8) {
            together.open();
        }
        return reply.usage(1000, 100).stall(together);
    }

    private static FakeReply report(ReceivedRequest request) {
        return FakeReply.text("Found: " + request.toolResults().getLast().text())
                .usage(1000, 100);
    }
}
