package dev.turnout.gateway.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.delegation.Delegation;
import dev.turnout.lab.internal.present.AxisUnit;
import dev.turnout.lab.internal.present.BarChart;
import dev.turnout.lab.internal.present.Finding;
import dev.turnout.lab.internal.present.SavedResults;
import dev.turnout.routing.Receipt;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.Gate;
import dev.turnout.wire.internal.Json;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The pages that report, and who may see them. */
class PagesTest extends InBrowser {
    private static final String MARKUP = "<img src=x onerror=alert(1)></td><b id=planted>";

    @Test
    void theOverviewAddsUpAndFilters() throws Exception {
        start(Scene.ROUTES);
        open("/ui");
        browser.see(".empty", "No turns to show");
        scene.escalate("old", "it loops");
        scene.gateway.advance(Duration.ofHours(3));
        for (int i = 0; i < 3; i++) {
            scene.turn("auto", "new");
        }
        scene.provider.enqueue("local-model", FakeReply.error(503, "asleep"));
        scene.turn("spare", "other");

        open("/ui?route=auto");
        browser.see("#spend", "$1.66", "judging $0.060");
        browser.see("#saving", "Estimated saving $4.34", "72.3% less");
        browser.see(
                "#shares",
                "weak-model 85.7% 36.1% $0.60",
                "strong-model 14.3% 60.2% $1.00",
                "judge-model (judge) – 3.6%");
        browser.see("#breakeven", "Clears the line", "real 83.3%", "break-even 1.1%");
        assertThat(browser.count("#over-time canvas")).isOne();

        browser.choose("[name=period]", "1h");
        browser.see("#spend", "$0.33");
        browser.choose("[name=route]", "spare");
        browser.see("#trouble", "1 fallback, 0 failed");
        browser.press("#over-time", "As a table");
        browser.see("#over-time td", "1 $0.10");
        browser.click("#troubles a");
        browser.see("dialog", "fallback", "local-model", "503");

        browser.driver.navigate().back();
        browser.seeCount("dialog", 0);
        scene.provider.enqueue("weak-model", FakeReply.text("ok").noUsage());
        scene.turn("auto", "new");
        browser.choose("[name=route]", "auto");
        browser.see("#spend", "at least $0.34", "1 call of unknown cost");
        assertThat(
                        browser.run(
                                "return performance.getEntries().map(each => each.name).filter(name => name.startsWith('http') && !name.startsWith(origin))"))
                .isEqualTo(List.of());
    }

    @Test
    void aSessionGrowsLiveAndIsReadAndResetByKeyboard() throws Exception {
        start(Scene.ROUTES);
        open("/ui");
        browser.see("h1", "Overview");
        browser.keys(Keys.TAB, Keys.TAB, Keys.TAB, Keys.TAB, Keys.ENTER);
        browser.see(".empty", "No sessions to show");

        Receipt escalated = scene.escalate("a/b?c", "it loops");
        browser.see(".line", "1 $0.11 2 $0.22 3 $1.33");
        browser.see(
                ".notes",
                "Turn 2 Strike strike 1 of 2: it loops",
                "Turn 3 Escalated strike 2 of 2: it still loops",
                "Turn 3 Switch from weak-model to strong-model; about 10,000 cached tokens lost");

        browser.keys(Keys.TAB.toString().repeat(9), Keys.HOME, Keys.ARROW_RIGHT, Keys.ARROW_RIGHT, Keys.ENTER);
        browser.see("dialog", escalated.id(), "$1.11", "discarded weak-model", "answer strong-model");
        browser.keys(Keys.ESCAPE);
        browser.seeCount("dialog", 0);
        assertThat(browser.driver.switchTo().activeElement().getAccessibleName())
                .startsWith("Turn 3, strong-model");

        assertThat(scene.turn("auto", "a/b?c").label()).isEqualTo("strong");
        browser.find(".session header button").sendKeys(Keys.ENTER);
        browser.see(".session", "Reset. Its next turn");
        assertThat(scene.turn("auto", "a/b?c").label()).isEqualTo("weak");
    }

    @Test
    void sessionsAndTheirTurnsArePaged() throws Exception {
        start(Scene.ROUTES);
        Receipt first = scene.turn("auto", "long");
        for (int i = 1; i < 65; i++) {
            String copy = first.toJson().replace(first.id(), first.id() + "_" + (100 + i));
            scene.gateway
                    .ledger
                    .receipts()
                    .record(Receipt.fromJson(i < 45 ? copy : copy.replace("\"long\"", "\"short" + (i + 1) / 2 + "\"")));
        }
        open("/ui/sessions");
        browser.seeCount(".session", 10);
        assertThat(browser.text(".session h2")).startsWith("short32").doesNotContain("long");

        browser.press("main", "More sessions");
        browser.see(".session", "long", "45 turns", "6 $0.66 7 $0.77", "45 $4.95");
        browser.seeCount(".stop", 40);
        browser.press("main", "Earlier turns");
        browser.see(".line", "1 $0.11 2 $0.22");
        browser.press("main", "First page");
        browser.seeCount(".session", 10);
    }

    @Test
    void childrenAreWatchedSteeredAndStopped() throws Exception {
        start(Scene.ROUTES);
        scene.writeConfig(Scene.CONFIG);
        Gate steered = new Gate();
        scene.provider.script("weak-model", request -> {
            String goal = String.join(" ", request.userTexts());
            if (!request.toolResults().isEmpty()) {
                return FakeReply.text("heard " + String.join(" ", request.texts()) + request.toolResults())
                        .usage(10, 1000);
            }
            return goal.contains("Wait for ever")
                    ? FakeReply.text("never").stall(new Gate())
                    : FakeReply.call("delegate_task", "{\"tasks\": [{\"goal\": \"A grandchild's errand\"}]}")
                            .usage(10, 1000)
                            .stall(steered);
        });
        open("/ui/delegations");
        browser.see(".empty", "No delegations to show");
        try (Delegation delegation = scene.delegation()) {
            CompletableFuture<Delegation.Result> result = CompletableFuture.supplyAsync(() -> delegation.call("""
                    {"tasks": [{"goal": "Hand something on", "option": "fast"}, {"goal": "Wait for ever", "option": "fast"},
                               {"goal": "Something impossible", "option": "genius"}]}"""));
            browser.see(
                    ".tree",
                    "running Hand something on",
                    "fast weak-model",
                    "refused Something impossible",
                    "use one of: fast");

            browser.press(".children li:nth-child(1)", "Steer");
            browser.type(".steer input", "Look in the cellar" + Keys.ENTER);
            browser.type("dialog input", scene.token() + Keys.ENTER);
            browser.see(".tree", "Sent.");
            // Wishes are carried out in order, so the message has arrived once this has.
            browser.press(".children li:nth-child(2)", "Stop");
            browser.see(".tree", "interrupted Wait for ever");
            steered.open();

            assertThat(result.get().json()).contains("Look in the cellar");
            browser.see(".children .children", "completed A grandchild's errand");
            browser.see(".tree", "completed Hand something on fast weak-model 2 turns", "$0.20");
        }
        browser.choose("[name=period]", "all");
        browser.see("#options", "fast Lookups. 2 ", "at least $0.20 1 0 ");
        browser.press(".tree", "Hand something on");
        browser.see("dialog", "delegate_task (model_map)", "Latest turns and sub-tasks");
    }

    @Test
    void aKeyOpensWhatItsHolderMaySee() throws Exception {
        start(Scene.ROUTES + Scene.KEYS);
        scene.turn("auto", "s", "x-api-key", Scene.MEMBER);
        scene.turn("auto", "s", "x-api-key", Scene.ADMIN);
        open("/ui/usage");
        browser.type("[name=secret]", "wrong" + Keys.ENTER);
        browser.see("[role=alert]", "not one of the gateway's");
        browser.type("[name=secret]", " " + Scene.MEMBER + " " + Keys.ENTER);

        browser.see("[aria-label=team]", "Today 5% used", "$0.11 of $2.00", "Resets in ");
        browser.see("#models", "local-model Free", "judge-model Small", "weak-model Medium", "strong-model Large");
        assertThat(browser.count("[aria-label=boss]")).isZero();
        browser.find("[role=switch][aria-checked=false]").sendKeys(Keys.SPACE);
        browser.seeCount("[role=switch][aria-checked=true]", 1);
        assertThat(scene.client
                        .get("/api/oauth/account", "x-api-key", Scene.MEMBER)
                        .json()
                        .at("/usage_window/keep_going_on_credits")
                        .asBoolean())
                .isTrue();

        browser.press("aside", "Evidence");
        browser.type("[name=secret]", Scene.ADMIN + Keys.ENTER);
        browser.see("aside", "boss");
        browser.press("aside", "Overview");
        browser.see("#spend", "$0.22");
        browser.choose("[name=key]", "team");
        browser.see("#spend", "$0.11");
        browser.press("aside", "Usage");
        browser.see("[aria-label=boss]", "This month <1% used");
        browser.press("aside", "Sign out");
        browser.see("main", "This page is locked");
    }

    @Test
    void markupFromModelsAndClientsStaysTextOnEveryPage() throws Exception {
        start(Scene.ROUTES.replace("strong-model", MARKUP));
        scene.writeConfig(Scene.CONFIG.replace("Lookups.", MARKUP));
        scene.escalate(MARKUP, MARKUP);
        try (Delegation delegation = scene.delegation()) {
            delegation.call("{\"tasks\": [{\"goal\": \"Mind %s\", \"option\": \"fast\"}]}"
                    .formatted(MARKUP.replace("<img src=x onerror=alert(1)>", "")));
        }
        BarChart bars =
                new BarChart(MARKUP, AxisUnit.USD, List.of(MARKUP), List.of(new BarChart.Series(MARKUP, List.of(1.0))));
        new SavedResults(scene.home, InstantSource.system())
                .save("replay", new Finding("Replay of " + MARKUP, List.of(bars), List.of("It pays.")), Json.object());

        open("/ui#token=" + scene.token());
        seeAsText("#shares", MARKUP);
        browser.press("aside", "Sessions");
        seeAsText(".session", "strike 1 of 2: " + MARKUP, "to " + MARKUP);
        browser.press(".notes", "Turn 2");
        seeAsText("dialog", "Session " + MARKUP, "strike 1 of 2: " + MARKUP);
        browser.press("dialog", "Close");
        browser.press("aside", "Delegations");
        seeAsText("main", "fast " + MARKUP, "Mind </td><b id=planted>");
        browser.press("aside", "Usage");
        seeAsText("#models", MARKUP);
        browser.press("aside", "Delegation settings");
        seeAsText("#preview", "fast: " + MARKUP);
        browser.press("aside", "Evidence");
        seeAsText(".finding", "Report:", MARKUP);
        assertThat(browser.count(".finding svg")).isGreaterThan(2);
        browser.press(".evidence", "Replay of");
        seeAsText(".finding", "Replay of " + MARKUP, "It pays.");
        assertThat(browser.find(".finding svg rect").getCssValue("fill")).isNotEqualTo("rgb(0, 0, 0)");
    }

    private void seeAsText(String selector, String... texts) {
        browser.see(selector, texts);
        assertThat(browser.count("#planted, img[src=x]")).isZero();
    }

    @Test
    void anotherSiteCanNeitherReadNorChangeAnything() throws Exception {
        start(Scene.ROUTES);
        scene.writeConfig(Scene.CONFIG);
        String saved = scene.config();
        scene.escalate("s", "it loops");
        open("/ui#token=" + scene.token());
        browser.see("#spend", "$1.33");
        assertThat(browser.driver.getCurrentUrl()).endsWith("/ui");

        // Any page of the fake provider will do as the other site, which here even knows the token.
        browser.driver.get(scene.provider.url() + "/");
        Object outcomes = browser.driver.executeAsyncScript("""
                const [gateway, token, done] = arguments;
                const tried = (path, options) => fetch(gateway + path, options).then((r) => r.text()).then((text) => text || "nothing", () => "nothing");
                const framed = new Promise((resolve) => {
                  const frame = Object.assign(document.createElement("iframe"), { src: gateway + "/ui" });
                  frame.onload = () => resolve(frame.contentDocument ? "framed" : "nothing");
                  document.documentElement.append(frame);
                });
                Promise.all([
                  framed,
                  tried("/api/ui/overview"),
                  tried("/api/ui/sessions", { mode: "no-cors" }),
                  tried("/api/ui/session/reset", { method: "POST", mode: "no-cors", body: new Blob(['{"session": "s"}']) }),
                  tried("/api/delegation/routing", { headers: { "x-turnout-key": token } }),
                  tried("/api/delegation/backend", { method: "PUT", headers: { "x-turnout-key": token }, body: '{"backend": "default"}' }),
                ]).then(done);""", scene.gateway.origin.toString(), scene.token());
        assertThat((List<?>) outcomes).hasSize(6).allMatch("nothing"::equals);
        assertThat(String.join("\n", browser.complaints())).contains("frame-ancestors", "CORS");

        // A site whose name has been pointed at this machine.
        browser.driver.get("http://rebound.test:" + scene.gateway.origin.getPort() + "/api/ui/overview");
        browser.see("body", "foreign_host");

        assertThat(scene.config()).isEqualTo(saved);
        assertThat(scene.turn("auto", "s").label()).isEqualTo("strong");
        browser.complaints();
        open("/ui/usage");
    }
}
