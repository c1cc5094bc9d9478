package dev.turnout.delegation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.delegation.internal.host.AgentRuntime;
import dev.turnout.delegation.internal.route.Routing;
import dev.turnout.delegation.internal.settings.Home;
import dev.turnout.delegation.internal.tree.CallResult;
import dev.turnout.delegation.internal.tree.DelegationSession;
import dev.turnout.delegation.progress.SubagentEvent;
import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.ReceivedRequest;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** A home, a project, a scripted provider and a clock that can be put forward. */
abstract class Nursery {
    static final String KEY = "sk-launcher-0123456789";
    static final String GOAL = "Count the open tickets";

    @TempDir
    Path folder;

    Path home;
    Path project;
    FakeProvider provider;
    AgentRuntime host;
    DelegationSession root;
    final Map<String, String> environment = new HashMap<>();
    final List<String> warnings = new CopyOnWriteArrayList<>();
    final List<SubagentEvent> events = new CopyOnWriteArrayList<>();
    private final AtomicLong skippedSeconds = new AtomicLong();
    final InstantSource clock = () -> Instant.now().plusSeconds(skippedSeconds.get());

    @BeforeEach
    void plant() throws IOException {
        home = Files.createDirectory(folder.toRealPath().resolve("home"));
        project = Files.createDirectory(folder.toRealPath().resolve("project"));
        provider = FakeProvider.builder().strict().start();
        environment.putAll(Map.of("PATH", System.getenv("PATH"), "HOME", folder.toString(), "MAIN_KEY", KEY));
        configure("");
    }

    @AfterEach
    void leavesNothing() {
        try (FakeProvider closing = provider) {
            shutDown();
            closing.awaitIdle();
            assertThat(closing.refusals()).isEmpty();
        }
    }

    void shutDown() {
        if (root != null) {
            root.close();
            host.close();
            root = null;
        }
    }

    /** The launcher runs on {@code main}, at $1 and $10 a million tokens. AT stands for the provider's address and key. */
    void configure(String yaml) throws IOException {
        String all = "model: {default: main, AT, price: {input: 1, output: 10}}\nagent: {api_max_retries: 0}\n" + yaml;
        write(home.resolve("config.yaml"), all.replace("AT", "base_url: 'URL', key_env: MAIN_KEY"));
    }

    Path write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text.replace("URL", provider.baseUrl()));
    }

    AgentRuntime openHost() {
        return AgentRuntime.open(
                new AgentRuntime.Setup(new Home(home, environment), null, null, project, false, clock, warnings::add));
    }

    DelegationSession root() {
        if (root == null) {
            host = openHost();
            root = new DelegationSession(host, "test");
        }
        return root;
    }

    /** Single quotes stand for double ones. */
    JsonNode call(String arguments, DelegationSession.Delivery delivery) {
        DelegationSession calling = root();
        Routing routing = host.routing();
        CallResult result = calling.call(
                json(arguments), new DelegationSession.Caller(routing, routing.root(), delivery, events::add));
        JsonNode answer = Json.MAPPER.readTree(result.json());
        assertThat(result.error()).isEqualTo(answer.has("error"));
        return answer;
    }

    JsonNode call(String arguments) {
        return call(arguments, DelegationSession.Delivery.JOINED);
    }

    /** The result of one task. */
    JsonNode run() {
        return only(call("{'goal': '" + GOAL + "'}"));
    }

    CompletableFuture<JsonNode> start(String arguments) {
        root();
        return CompletableFuture.supplyAsync(() -> call(arguments), Thread::startVirtualThread);
    }

    CompletableFuture<JsonNode> start() {
        return start("{'goal': '" + GOAL + "'}").thenApply(Nursery::only);
    }

    void skip(long seconds) {
        skippedSeconds.addAndGet(seconds);
    }

    String soleChild() {
        assertThat(root.children()).hasSize(1);
        return root.children().getFirst().id();
    }

    static JsonNode only(JsonNode answer) {
        assertThat(answer.path("results").size()).as(answer.toString()).isOne();
        return answer.path("results").get(0);
    }

    static String json(String singleQuoted) {
        return singleQuoted.replace('\'', '"');
    }

    static String tasks(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> "{'goal': 'Look at part " + i + "'}")
                .collect(Collectors.joining(", ", "{'tasks': [", "]}"));
    }

    static FakeReply shell(String command) {
        return FakeReply.call("terminal", Json.object().put("command", command).toString());
    }

    /** A command that says when it has begun, and then waits until {@link #release} or its death. */
    static FakeReply blockedShell() {
        return shell("touch begun; until [ -e released ]; do sleep 0.02; done; echo released");
    }

    void awaitShell() {
        await(() -> Files.exists(project.resolve("begun")));
    }

    void release() throws IOException {
        write(project.resolve("released"), "");
    }

    /** For what offers nothing to block on. The test's own timeout ends a wait in vain. */
    static void await(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            LockSupport.parkNanos(5_000_000);
            assertThat(Thread.currentThread().isInterrupted()).isFalse();
        }
    }

    /** Some fields of an object, with a space between them. */
    static String fields(JsonNode node, String... paths) {
        return Stream.of(paths)
                .map(path -> node.at("/" + path))
                .map(value -> value.isString() ? value.stringValue() : value.isMissingNode() ? "-" : value.toString())
                .collect(Collectors.joining(" "));
    }

    static List<String> each(JsonNode answer, String... paths) {
        return answer.path("results")
                .valueStream()
                .map(entry -> fields(entry, paths))
                .toList();
    }

    static String lastResult(ReceivedRequest request) {
        return request.toolResults().getLast().text();
    }
}
