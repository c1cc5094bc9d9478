package dev.turnout.gateway.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.delegation.Delegation;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.openqa.selenium.interactions.Actions;
import tools.jackson.databind.JsonNode;

/** The editors of the delegation settings. */
class SettingsTest extends InBrowser {
    private static final String NEW = "#model_map fieldset:last-child ";

    private static final String THREE_OPTIONS = Scene.CONFIG + """
                    - {name: second, description: b, model: m, base_url: "BASE_URL", api_key: sk-0123456789}
                    - {name: third, description: c, model: m, base_url: "BASE_URL", api_key: sk-0123456789}
                  default: second
            """;

    private void edit(String config) throws IOException {
        start(Scene.ROUTES);
        scene.writeConfig(config);
        open("/ui/settings#token=" + scene.token());
    }

    private void save(String section) {
        browser.press(section, "Save");
        browser.see(section + " .done", "Saved.");
    }

    private JsonNode delegate(String fields) throws IOException {
        try (Delegation delegation = scene.delegation()) {
            String result = delegation
                    .call("{\"tasks\": [{\"goal\": \"Say something\"" + fields + "}]}")
                    .json();
            return Json.MAPPER.readTree(result).at("/results/0/route");
        }
    }

    @Test
    void aSavedRouteIsUsedByTheNextDelegationAndTheFileKeepsItsCommentsAndKeys() throws IOException {
        start(Scene.ROUTES);
        scene.writeConfig(Scene.CONFIG);
        List<String> before = scene.config().lines().toList();
        open("/ui/settings");
        browser.type("[name=secret]", "tnt_guess" + Keys.ENTER);
        browser.see("[role=alert]", "neither an admin's key nor the settings token");
        browser.type("[name=secret]", scene.token() + Keys.ENTER);

        assertThat(browser.find("#model_map [name=api_key]").getDomProperty("value"))
                .isEqualTo("********");
        assertThat(browser.find("#default_model [name=model]").isEnabled()).isFalse();
        browser.press("#model_map", "Add a model route");
        browser.keys("deep", Keys.TAB, "Hard bugs.", Keys.TAB, "big-model", Keys.ENTER);
        browser.see("#model_map [role=alert]", "needs a provider or a base_url");
        assertThat(scene.config().lines()).containsExactlyElementsOf(before);

        browser.choose(NEW + "[name=reasoning_effort]", "high");
        browser.click(NEW + "summary");
        browser.type(NEW + "[name=base_url]", scene.provider.baseUrl());
        browser.type(NEW + "[name=api_key]", "sk-deep-0123456789");
        browser.type(NEW + "[name=input]", "0.05");
        browser.type(NEW + "[name=output]", "2");
        browser.choose("#model_map [name=default]", "deep");
        browser.see("#preview", "with your edits", "fast: Lookups. deep: Hard bugs.", "names none gets `deep`");
        save("#model_map");

        assertThat(scene.config().lines()).containsSubsequence(before);
        assertThat(scene.config()).contains("input: 0.05");
        assertThat(browser.find(NEW + "[name=api_key]").getDomProperty("value")).isEqualTo("********");
        assertThat(delegate("").toString()).contains("\"label\":\"deep\"", "\"reasoning_effort\":\"high\"");
        assertThat(scene.provider.takeRequest("big-model").header("authorization"))
                .isEqualTo("Bearer sk-deep-0123456789");
        try (Delegation delegation = scene.delegation()) {
            assertThat(browser.find("#preview pre:not([class])").getDomProperty("textContent"))
                    .isEqualTo(delegation.tool().description());
            assertThat(Json.MAPPER.readTree(browser.find("#preview .schema").getDomProperty("textContent")))
                    .isEqualTo(Json.MAPPER.readTree(delegation.tool().schema()));
        }

        browser.find(NEW + "[name=api_key]").sendKeys("sk-next");
        assertThat(browser.find(NEW + "[name=api_key]").getDomProperty("value")).isEqualTo("sk-next");
        browser.press(NEW, "Remove");
        save("#model_map");
        assertThat(scene.config().lines()).containsExactlyElementsOf(before);
    }

    @Test
    void aProfileIsListedAndItsModeChosen() throws IOException {
        Path profile = Files.createDirectories(folder.resolve("coder"));
        start(Scene.ROUTES);
        scene.writeConfig(Scene.CONFIG.replace("parent-model", "coder-model"));
        Files.move(scene.home.resolve("config.yaml"), profile.resolve("config.yaml"));
        Files.move(
                profile, Files.createDirectory(scene.home.resolve("profiles")).resolve("coder"));
        open("/ui/settings#token=" + scene.token());

        browser.see("#profile_routes", "hands its keys and its terminal to this agent", "coder coder-model");
        assertThat(browser.find("[value=profile_routes]").isEnabled()).isFalse();
        browser.click("[name=coder]");
        browser.type("#profile_routes [name=description]", "Writes code.");
        save("#profile_routes");
        browser.click("[value=profile_routes]");
        browser.see("#preview", "coder: Writes code.");
        save("#backend");
        assertThat(delegate(", \"profile\": \"coder\"").path("model").asString())
                .isEqualTo("coder-model");

        browser.choose("[name=profile]", "coder");
        browser.see("#preview", "fast: Lookups.");
    }

    @Test
    void aModeThatCannotRunIsAnnouncedAndMendedAndTheDefaultModelThenApplies() throws IOException {
        edit(Scene.CONFIG + "plugins:\n  disabled: [advanced-delegation]\n");
        browser.see("#blocked", "model_map cannot run", "its plugin is disabled");
        browser.press("#backend", "Enable the plugin");
        browser.seeCount("#blocked", 0);

        browser.click("[name=backend][value=default]");
        browser.type("#default_model [name=model]", "pinned-model");
        save("#default_model");
        save("#backend");
        assertThat(delegate("").path("model").asString()).isEqualTo("pinned-model");
    }

    @Test
    void limitsAreCheckedAndAFileThatChangedMeanwhileIsNotOverwritten() throws IOException {
        edit(Scene.CONFIG);
        browser.type("[name=child_timeout_seconds]", "5" + Keys.ENTER);
        browser.see("#limits [role=alert]", "child_timeout_seconds", "at least 30");
        browser.press("#limits", "Discard");

        browser.type("[name=max_concurrent_children]", "3");
        scene.writeConfig(Scene.CONFIG + "  max_iterations: 7\n");
        String theirs = scene.config();
        browser.press("#limits", "Save");
        browser.see("#limits [role=alert]", "changed since it was read, so nothing was saved");
        assertThat(scene.config()).isEqualTo(theirs);

        browser.press("#limits", "Read the file again");
        browser.eventually(
                () -> assertThat(browser.find("[name=max_iterations]").getDomProperty("value"))
                        .isEqualTo("7"));
        browser.type("[name=max_spawn_depth]", "");
        browser.type("[name=max_cost_usd]", "0.5");
        browser.click("[name=worktree_isolation]");
        browser.press("aside", "Usage");
        browser.driver.switchTo().alert().dismiss();
        save("#limits");
        assertThat(scene.config())
                .contains("max_iterations: 7", "max_cost_usd: 0.5", "worktree_isolation: true")
                .doesNotContain("max_spawn_depth", "max_concurrent_children");
    }

    @Test
    void theDefaultFollowsItsOptionAndADoubleClickRemovesOne() throws IOException {
        edit(THREE_OPTIONS);
        browser.type("#model_map fieldset:nth-child(2) [name=name]", "fast-two");
        new Actions(browser.driver)
                .doubleClick(browser.find("#model_map .remove"))
                .perform();
        save("#model_map");

        assertThat(scene.config()).contains("default: fast-two", "name: third").doesNotContain("Lookups.");
    }

    @Test
    void whatCouldNotRunIsRefusedAtItsField() throws IOException {
        edit(Scene.CONFIG);
        browser.click("#model_map summary");
        browser.type("#model_map [name=output]", "");
        browser.click("#model_map summary");
        browser.press("#model_map", "Save");
        browser.seeCount("#model_map details[open] [name=output]:invalid:focus", 1);

        browser.press("#model_map", "Remove");
        browser.press("#model_map .saving", "Save");
        browser.see("#model_map [role=alert]", "it needs an entry");
    }

    @Test
    void theLadderIsSavedAfterARestartHasChangedTheToken() throws IOException {
        edit(THREE_OPTIONS);
        browser.choose("#ladder label:nth-child(1)", "fast");
        browser.choose("#ladder label:nth-child(2)", "third");
        browser.run("sessionStorage.setItem('turnout-key', 'tnt_of_the_last_start')");
        browser.press("#ladder", "Save");
        browser.type("dialog input", scene.token() + Keys.ENTER);
        browser.see("#ladder .done", "Saved.");

        assertThat(scene.config().replaceAll("\\s+", " ")).containsPattern("ladder: (\\[fast, third]|- fast - third)");
    }

    @Test
    void backAsksBeforeItDropsEdits() throws IOException {
        edit(Scene.CONFIG.replace("backend: model_map", "backend: default"));
        browser.press("aside", "Usage");
        browser.press("aside", "Delegation settings");
        browser.see("#model_map", "These are inactive");
        browser.type("#model_map [name=description]", "Unsaved.");
        browser.see("#preview", "with your edits");
        browser.run("window.confirm = (question) => void (document.title = question); history.back()");

        browser.eventually(() -> assertThat(browser.driver.getTitle()).startsWith("Leave without saving"));
        assertThat(browser.driver.getCurrentUrl()).endsWith("/ui/settings");
        assertThat(browser.find("#model_map [name=description]").getDomProperty("value"))
                .isEqualTo("Unsaved.");
        browser.press("#model_map", "Discard");
    }
}
