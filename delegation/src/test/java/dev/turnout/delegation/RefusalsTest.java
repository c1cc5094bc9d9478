package dev.turnout.delegation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.delegation.internal.tree.DelegationSession;
import dev.turnout.testkit.FakeReply;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** What fails a whole call, and what refuses one task while its siblings run. */
class RefusalsTest extends Nursery {
    private static final String OPTIONS = """
            delegation:
              backend: model_map
              backends:
                model_map:
                  options:
                    - {name: effort, description: d, model: m, AT, reasoning_effort: heroic}
                    - {name: tier, description: d, model: m, AT, service_tier: warp}
                    - {name: unoffered, description: d, model: m, AT, service_tier: fast}
                    - {name: nobody, description: d, model: m, provider: nobody}
                    - {name: keyless, description: d, model: m, provider: deepseek}
                    - {name: login, description: d, model: m, provider: openai-codex}
                    - {name: routeless, description: d, route: auto}
            """;
    private static final String PROFILES = """
            delegation:
              backend: profile_routes
              max_spawn_depth: 2
              backends: {profile_routes: {profiles: [{name: ghost}, {name: bare}, {name: coder}]}}
            """;

    @Test
    void aBadCallStartsNothing() throws IOException {
        configure("delegation: {max_concurrent_children: 2}");
        """
        {'action': 'launch'} => Unknown action `launch`
        {} => There are no tasks
        {'tasks': []} => There are no tasks
        {'tasks': [ => not valid JSON at line 1
        [] => must be a JSON object
        {'tasks': [{'goal': 'The first task'}, {'goal': 'The second task'}, {'goal': 'The third task'}]} => max_concurrent_children is 2
        {'goal': '  '} => goal is missing or blank
        {'tasks': [{'goal': 'The first task'}, {'context': 'c'}]} => tasks[1].goal is missing
        {'tasks': [{'goal': 'Count', 'output_schema': {'type': 7}}]} => tasks[0].output_schema
        {'goal': 'Look', 'images': ['absent.png']} => absent.png) is missing
        {'goal': 'Look', 'images': ['a', 'a', 'a', 'a', 'a', 'a', 'a', 'a', 'a']} => up to 8
        {'tasks': [{'goal': 'TODO'}]} => placeholder
        {'tasks': [{'goal': 'task 3'}]} => placeholder
        {'tasks': [{'goal': 'Read <file_name> now'}]} => template marker `<file_name>`
        {'tasks': [{'goal': 'Read {file path} now'}]} => template marker `{file path}`
        {'tasks': [{'goal': 'The first task'}, {'goal': 'Fix it'}]} => tasks[1].goal is too short
        {'action': 'steer', 'subagent_id': 'sa-0-00000000'} => needs `message`
        {'action': 'stop', 'subagent_id': 'sa-0-00000000'} => No child of yours
        """.lines().map(line -> line.split(" => ", 2)).forEach(
                row -> assertThat(fields(call(row[0]), "error")).as(row[0]).contains(row[1]));
        assertThat(events).isEmpty();
        assertThat(provider.requestCount()).isZero();
    }

    @Test
    void takesWhatIsOddButLegal() {
        provider.always("main", FakeReply.text("done"));
        Stream.of(
                        "{'tasks': '[{\\'goal\\': \\'Fix it\\'}]'}",
                        "{'goal': 'todo', 'role': 'leaf', 'background': true, 'max_iterations': 0, 'toolsets': ['web']}",
                        "{'tasks': [{'goal': 'The same vector<size_t>'}, {'goal': 'The same vector<size_t>', 'context': null}]}")
                .forEach(arguments -> assertThat(each(call(arguments), "status"))
                        .as(arguments)
                        .containsOnly("completed"));
    }

    @Test
    void whileSpawningIsPaused() {
        provider.always("main", FakeReply.text("done"));
        root().pause(true);
        assertThat(fields(call(tasks(1)), "error")).contains("paused");
        root.pause(false);
        assertThat(fields(run(), "status")).isEqualTo("completed");
    }

    @Test
    void pastTheOneShotBudget() {
        provider.always("main", FakeReply.text("done"));
        assertThat(fields(call(tasks(3), DelegationSession.Delivery.ONE_SHOT), "error"))
                .contains("oneshot_max_children");
        assertThat(each(call(tasks(2), DelegationSession.Delivery.ONE_SHOT), "status"))
                .containsExactly("completed", "completed");
        assertThat(fields(call(tasks(1), DelegationSession.Delivery.ONE_SHOT), "error"))
                .contains("has started 2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{}", "{max_spawn_depth: 3, orchestrator_enabled: false}"})
    void pastTheDepthLimit(String settings) throws IOException {
        configure("delegation: " + settings);
        provider.enqueue("main", FakeReply.call("delegate_task", json(tasks(1))), FakeReply.text("I did it myself."));
        run();
        assertThat(provider.takeRequest().toolNames())
                .containsExactlyInAnyOrder(
                        "read_file", "write_file", "patch", "search_files", "terminal", "skills_list", "skill_view");
        assertThat(lastResult(provider.takeRequest())).contains("depth limit");
    }

    @ParameterizedTest
    @ValueSource(strings = {"delegation: {backend: elsewhere}", OPTIONS + "plugins: {disabled: [advanced-delegation]}"})
    void aMissingOrDisabledBackendFailsTheCall(String settings) throws IOException {
        configure(settings);
        assertThat(fields(call(tasks(2)), "error"))
                .contains(
                        "`" + host.routing().backend() + "`",
                        "turnout plugins",
                        "/delegation default",
                        "turnout config set delegation.backend default");
        assertThat(events).isEmpty();
    }

    @Test
    void aTaskThatCannotBeRoutedIsRefusedAlone() throws IOException {
        configure(OPTIONS);
        assertRefusedAlone("'option': 'unlisted'", "unlisted");
        assertRefusedAlone("'profile': 'coder'", "profile");
        assertRefusedAlone("'model': 'other'", "cannot set `model`");
        assertRefusedAlone("'option': 'effort'", "heroic");
        assertRefusedAlone("'option': 'tier'", "warp");
        assertRefusedAlone("'option': 'unoffered'", "fast");
        assertRefusedAlone("'option': 'nobody'", "nobody");
        assertRefusedAlone("'option': 'keyless'", "DEEPSEEK_API_KEY");
        assertRefusedAlone("'option': 'login'", "openai-codex");
        assertRefusedAlone("'option': 'routeless'", "no routes file");
    }

    @Test
    void aProfileThatCannotRunIsRefusedAlone() throws IOException {
        configure(PROFILES);
        write(home.resolve("profiles/bare/config.yaml"), "model: {default: m}");
        assertRefusedAlone("'profile': 'ghost'", "no profile `ghost`");
        assertRefusedAlone("'profile': 'bare'", "no provider");
    }

    @Test
    void aProfileCannotHandWorkToAnother() throws IOException {
        configure(PROFILES);
        write(
                home.resolve("profiles/coder/config.yaml"),
                "model: {default: coding, base_url: 'URL', api_key: sk-coder}");
        provider.enqueue(
                "coding",
                FakeReply.call("delegate_task", json("{'goal': 'Go on', 'profile': 'bare'}")),
                FakeReply.text("done"));
        call("{'goal': 'Begin', 'profile': 'coder'}");
        assertThat(lastResult(provider.requests().getLast())).contains("cannot hand work to another");
    }

    @Test
    void whenAllAreRefusedTheCallFails() throws IOException {
        configure(OPTIONS);
        JsonNode answer = call(
                "{'tasks': [{'goal': 'The first task', 'option': 'keyless'}, {'goal': 'The second task', 'option': 'tier'}]}");
        assertThat(fields(answer, "error")).contains("Task 0", "DEEPSEEK_API_KEY", "Task 1", "warp");
        assertThat(provider.requestCount()).isZero();
    }

    private void assertRefusedAlone(String field, String reason) {
        provider.always("main", FakeReply.text("done"));
        JsonNode answer = call("{'tasks': [{'goal': 'The first task', " + field + "}, {'goal': 'The second task'}]}");
        assertThat(each(answer, "task_index", "status", "summary", "api_calls", "route/refused"))
                .as(field)
                .containsExactly("0 error null 0 true", "1 completed done 1 -");
        assertThat(fields(answer, "results/0/duration_seconds", "results/0/route/backend"))
                .isEqualTo("0 " + host.routing().backend());
        assertThat(fields(answer, "results/0/error")).contains(reason);
    }
}
