package dev.turnout.gateway.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.gateway.TestClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The dashboard's endpoints, as a program sees them. */
class EndpointsTest {
    private static final List<String> REPORTS = Stream.of(
                    "filters", "overview", "options", "evidence", "finding", "sessions", "session?session=s", "trees")
            .map(name -> "/api/ui/" + name)
            .toList();
    private static final List<String> CHANGES = List.of(
            "GET /api/delegation/routing",
            "POST /api/delegation/preview",
            "PUT /api/delegation/backend",
            "PUT /api/delegation/backends/model_map",
            "PUT /api/delegation/backends/profile_routes",
            "PUT /api/delegation/default_model",
            "PUT /api/delegation/limits",
            "PUT /api/delegation/plugin",
            "PUT /api/delegation/ladder",
            "GET /api/ui/keys",
            "POST /api/ui/keys",
            "PUT /api/ui/keys",
            "POST /api/ui/keys/revoke",
            "GET /api/ui/trees/work",
            "POST /api/ui/trees/stop",
            "POST /api/ui/trees/steer");

    @TempDir
    Path home;

    @AutoClose
    Scene scene;

    private TestClient.Response send(String request, String body, String key) {
        String[] parts = request.split(" ", 2);
        return scene.client.send(parts[0], parts[1], body, "x-turnout-key", key);
    }

    @Test
    void withoutKeysReportsAreOpenOnLoopbackAndChangesAreNot() {
        scene = new Scene(home, Scene.ROUTES);
        assertThat(REPORTS).allMatch(path -> scene.client.get(path).status() == 200);
        assertThat(CHANGES).allMatch(change -> send(change, "", "tnt_guess").status() == 403);
        assertThat(scene.client.get("/api/ui/overview").header("cache-control")).isEqualTo("no-store");
    }

    @Test
    void withKeysOnlyThePagesFilesAreOpenAndNothingReachesTheProxy() {
        scene = new Scene(home, Scene.ROUTES + Scene.KEYS);
        assertThat(scene.client.get("/ui/sessions").header("content-security-policy"))
                .startsWith("default-src 'none'")
                .doesNotContain("unsafe", "*", "http");
        List<String> all = Stream.concat(
                        Stream.concat(REPORTS.stream().map(path -> "GET " + path), CHANGES.stream()),
                        Stream.of("GET /api/ui/receipt?id=x", "POST /api/ui/session/reset"))
                .toList();
        assertThat(all).allMatch(request -> send(request, "", "wrong").status() == 401);
        assertThat(all)
                .filteredOn(request -> send(request, "", Scene.MEMBER).status() != 403)
                .containsExactly(
                        "GET /api/ui/filters",
                        "GET /api/ui/overview",
                        "GET /api/ui/sessions",
                        "GET /api/ui/session?session=s",
                        "GET /api/ui/receipt?id=x",
                        "POST /api/ui/session/reset");
        assertThat(send("GET /api/ui/usage", "", "wrong").status()).isEqualTo(401);
        assertThat(List.of(
                        "/ui/Dashboard.class", "/ui/../ui/app.js", "/ui/nothing.js", "/api/ui/x", "/api/delegation/x"))
                .allMatch(path -> send("GET " + path, "", Scene.ADMIN).status() == 404);
        assertThat(scene.provider.requests()).isEmpty();
    }

    @Test
    void aBadEditIsRefusedWithItsCauseAndChangesNothing() throws IOException {
        scene = new Scene(home, Scene.ROUTES);
        scene.writeConfig(Scene.CONFIG);
        String saved = scene.config();
        String option = "{\"name\": \"a\", \"description\": \"d\", \"model\": \"m\", \"provider\": \"deepseek\"}";
        List.of(
                        List.of("backend", "{\"backend\": \"model_mop\"}", "did you mean `model_map`"),
                        List.of("backend", "{\"backend\": \"profile_routes\"}", "no entries"),
                        List.of("backend", "{", "not JSON"),
                        List.of("backends/model_map", "{}", "`options` must be a list"),
                        List.of("backends/model_map", "{\"options\": [7]}", "options"),
                        List.of("backends/model_map", "{\"options\": [{\"model\": \"m\"}]}", "name"),
                        List.of("backends/model_map", "{\"options\": [%s, %1$s]}".formatted(option), "listed twice"),
                        List.of(
                                "backends/model_map",
                                "{\"options\": [%s], \"default\": \"b\"}".formatted(option),
                                "`b` is not listed"),
                        List.of(
                                "backends/model_map",
                                "{\"options\": [%s]}".formatted(option.replace("}", ", \"api_key\": \"********\"}")),
                                "enter the key again"),
                        List.of(
                                "backends/profile_routes",
                                "{\"profiles\": [{\"name\": \"ghost\"}]}",
                                "no profile `ghost`"),
                        List.of(
                                "default_model",
                                "{\"model\": \"m\", \"provider\": \"deapseek\"}",
                                "did you mean `deepseek`"),
                        List.of("default_model", "{\"api_key\": \"********\"}", "enter the key again"),
                        List.of("limits", "{\"max_iterations\": 0}", "max_iterations"),
                        List.of("limits", "{\"subagent_auto_approve\": true}", "no fields but"),
                        List.of("limits?profile=..", "{}", "no profile `..`"))
                .forEach(edit -> {
                    TestClient.Response refusal =
                            send("PUT /api/delegation/" + edit.get(0), edit.get(1), scene.token());
                    assertThat(refusal.status()).as(edit.get(1)).isEqualTo(400);
                    assertThat(refusal.error().path("message").asString()).contains(edit.get(2));
                });
        assertThat(scene.config()).isEqualTo(saved);
    }

    @Test
    void whatWasReadCanBeSavedBackWithoutChangingAByte() throws IOException {
        scene = new Scene(home, Scene.ROUTES);
        scene.writeConfig(
                "\uFEFF" + (Scene.CONFIG + "  provider: ''\n  api_key: sk-pinned-0123456789\n").replace("\n", "\r\n"));
        String saved = scene.config();
        TestClient.Response read = send("GET /api/delegation/routing", "", scene.token());
        assertThat(read.body()).doesNotContain("0123456789");
        assertThat(read.json().propertyNames())
                .contains("configured", "blocked_reason", "backends", "model_map", "profile_routes", "profiles");

        for (String path : List.of("backends/model_map", "default_model", "limits")) {
            String section = read.json().path(path.replace("backends/", "")).toString();
            assertThat(send("PUT /api/delegation/" + path, section, scene.token())
                            .body())
                    .isEqualTo(read.body());
        }
        assertThat(scene.config()).isEqualTo(saved);
    }

    @Test
    void aBadQuestionIsRefusedWithTheRemedy() {
        scene = new Scene(home, Scene.ROUTES);
        assertThat(scene.client.get("/api/ui/overview?since=soon").body()).contains("write one such as 7d");
        assertThat(scene.client.get("/api/ui/session?session=s&turns=2001").body())
                .contains("from 1 to 2000");
        assertThat(scene.client.get("/api/ui/finding?id=../config").status()).isEqualTo(404);
        assertThat(send("POST /api/ui/trees/stop", "{\"tree\": \"deleg_0\"}", scene.token())
                        .status())
                .isEqualTo(409);
    }
}
