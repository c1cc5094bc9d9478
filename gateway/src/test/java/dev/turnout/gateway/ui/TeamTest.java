package dev.turnout.gateway.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.delegation.Delegation;
import dev.turnout.delegation.progress.Subagent;
import dev.turnout.lab.internal.report.Group;
import dev.turnout.lab.internal.report.Grouping;
import dev.turnout.lab.internal.report.Report;
import dev.turnout.ledger.internal.Delegations;
import dev.turnout.ledger.internal.Totals;
import dev.turnout.routing.Receipt;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.Gate;
import dev.turnout.wire.internal.Json;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.openqa.selenium.interactions.Actions;

/** Who spent what, the way from a number to its cause, and keys. */
class TeamTest extends InBrowser {
    @Test
    void aKeysHolderSeesTheirOwnAndIsToldWhyCallsAreRefused() throws Exception {
        start(Scene.ROUTES + Scene.KEYS.replace("window = \"day\", usd = 2", "window = \"session\", usd = 1.5"));
        Receipt others = scene.turn("auto", "secret-plan", "x-api-key", Scene.ADMIN);
        scene.turn("auto", "mine", "x-api-key", Scene.MEMBER);
        open("/ui?key=boss");
        browser.type("[name=secret]", Scene.MEMBER + Keys.ENTER);
        browser.see("#turns", "Turns 1 ");
        browser.press("aside", "Sessions");
        browser.see("#single-turns", "mine");
        assertThat(browser.text("main")).doesNotContain("secret-plan");
        assertThat(scene.client
                        .get("/api/ui/receipt?id=" + others.id(), "x-api-key", Scene.MEMBER)
                        .status())
                .isEqualTo(404);
        assertThat(scene.client.get("/api/ui/keys", "x-api-key", Scene.MEMBER).status())
                .isEqualTo(403);
        browser.press("aside", "Usage");
        browser.see("[aria-label=team]", "$0.11 this month", "Latest session (mine) 7% used");

        scene.turn("auto:strong", "mine", "x-api-key", Scene.MEMBER);
        Receipt refused = scene.turn("auto:strong", "mine", "x-api-key", Scene.MEMBER);
        browser.see("[aria-label=team]", "Calls are being refused", "An admin can grant the key credit");
        assertThat(browser.count(".gauge .good")).isZero();
        browser.click("[aria-label=team] .alert a");
        browser.see("dialog", refused.id(), "The session allowance of key team");
        browser.press("dialog", "Close");
        browser.seeCount("dialog", 0);
        browser.driver.navigate().back();
        browser.see("h1", "Sessions");
        assertThat(browser.count("dialog")).isZero();
    }

    @Test
    void anAdminCreatesChangesCreditsAndRevokesAKey() throws Exception {
        start(Scene.ROUTES);
        open("/ui/keys#token=" + scene.token());
        browser.press("main", "Create a key");
        browser.type("dialog [name=name]", "ana");
        browser.type("dialog [name=day]", "5" + Keys.ENTER);
        String secret = browser.find("#secret").getText();
        browser.press("dialog", "Close");
        assertThat(scene.turn("auto", "s", "x-api-key", secret).key()).isEqualTo("ana");

        browser.press("#keys", "Change");
        browser.type("dialog [name=month]", "40" + Keys.ENTER);
        browser.see("#keys", "$5.00 a day; $40.00 a month");
        browser.press("#keys", "Credit");
        browser.type("dialog [name=usd]", "2.5" + Keys.ENTER);
        browser.see("#keys", "$2.50");
        browser.press("#keys", "Revoke");
        browser.press("dialog", "Revoke");
        browser.see(".empty", "No keys are in use");
        assertThat(scene.client.get("/v1/models", "x-api-key", secret).status()).isEqualTo(401);
    }

    @Test
    void costsAreComparedWithThePeriodBeforeAndLeadToTheirSessions() throws Exception {
        start(Scene.ROUTES);
        scene.turn("auto", "earlier");
        scene.gateway.advance(Duration.ofMinutes(90));
        scene.escalate("=loop", "it loops");
        scene.turn("auto", "calm");

        open("/ui/costs?period=1h");
        browser.see("#costs", "(no key) 4 ", "$1.44 100.0% $0.11 +$1.33");
        browser.press("#costs", "Link to these dates");
        scene.gateway.advance(Duration.ofDays(2));
        browser.choose("[name=by]", "model");
        browser.press("#costs", "strong-model");
        browser.see(".session h2", "=loop");
        browser.seeCount(".session", 1);
        browser.click(".chip");
        browser.type("[name=search]", "CAL" + Keys.ENTER);
        browser.see(".session h2", "calm");
        browser.seeCount(".session", 1);
        assertThat(scene.client
                        .get("/api/ui/costs/csv?by=session")
                        .json()
                        .path("csv")
                        .asString())
                .startsWith("session,turns,")
                .contains("\"'=loop\",3,4,");

        open("/ui?period=all");
        browser.press("#turns", "1 escalation");
        browser.see("#receipts", "=loop", "Escalated strike 2 of 2");
        open("/ui/nowhere");
        browser.see("h1", "No such page");
    }

    @Test
    void aTrackShowsResetsFailedJudgesAndAnOldEscalation() throws Exception {
        start(Scene.ROUTES);
        scene.escalate("long", "it loops");
        for (int i = 0; i < 41; i++) {
            scene.turn("auto", "long");
        }
        scene.escalate("other", "it loops");
        open("/ui/sessions");
        browser.see(".earlier", "Escalated strike 2 of 2: it still loops");

        new Actions(browser.driver)
                .moveToElement(browser.find(".session header button"))
                .perform();
        scene.gateway.advance(Duration.ofSeconds(1));
        scene.turn("auto", "long");
        browser.see("main", "45 turns");
        new Actions(browser.driver).click().perform();
        browser.see("[aria-label='Session other']", "Its next turn is routed", "Turn 3 Reset");

        scene.provider.always("judge-model", FakeReply.error(400, "no such model"));
        scene.turn("auto", "other");
        browser.see("[aria-label='Session other']", "Turn 3 Reset", "Turn 4 Judge failed");
        assertThat(browser.text("main")).doesNotContain("Its next turn is routed");
        browser.press("aside", "Overview");
        browser.see("#trouble", "1 judge failure");
    }

    @Test
    void everyScreenAddsUpToTheReportWithRunningKilledCancelledAndUnpricedWork() throws Exception {
        start(Scene.ROUTES);
        scene.writeConfig(Scene.CONFIG);
        Receipt turn = scene.turn("auto", "s");
        scene.provider.enqueue("weak-model", FakeReply.text("ok").noUsage());
        scene.turn("auto", "s");
        // What a killed process leaves: a turn whose task never got a receipt, and a child under a lease that has
        // lapsed.
        scene.gateway
                .ledger
                .receipts()
                .record(Receipt.fromJson(
                        turn.within("killed", null, null).toJson().replace(turn.id(), "orphan")));
        Instant now = turn.time();
        Subagent killed = new Subagent(
                "sa-0",
                "dead",
                null,
                0,
                "killed",
                "Be killed",
                "running",
                "",
                "fast",
                null,
                0,
                BigDecimal.ZERO,
                now,
                null,
                null,
                BigDecimal.ZERO,
                0,
                null);
        scene.gateway
                .ledger
                .delegations()
                .publish(
                        new Delegations.Root("root", "c", null),
                        true,
                        List.of(new Delegations.Child(
                                "killed", "dead", now, true, Json.MAPPER.writeValueAsString(killed))),
                        List.of());
        scene.provider.script(
                "weak-model",
                request -> request.toolResults().isEmpty()
                        ? FakeReply.call("search_files", "{\"pattern\": \"x\"}").usage(10, 1000)
                        : FakeReply.text("never").stall(new Gate()));

        open("/ui/delegations?period=all#token=" + scene.token());
        try (Delegation delegation = scene.delegation()) {
            CompletableFuture<?> call = CompletableFuture.runAsync(
                    () -> delegation.call(
                            "{\"tasks\": [{\"goal\": \"Be stopped\", \"option\": \"fast\"}, {\"goal\": \"Keep running\", \"option\": \"fast\"}]}"));
            browser.eventually(() -> assertThat(scene.provider.requests().stream()
                            .filter(request -> !request.toolResults().isEmpty()))
                    .hasSize(2));
            browser.press(".tree:has(.running)", "Steer");
            browser.type(".steer input", "Wait" + Keys.ENTER);
            browser.press(".tree:has(.running) li", "Stop");
            browser.see(
                    ".tree",
                    "Too late",
                    "interrupted Be stopped",
                    "at least $0.10",
                    "unknown Be killed",
                    "at least $0.11");
            browser.see("#options", "(task not ended) 0 – $0.21", "fast Lookups. 1 at least $0.10 at least $0.10");

            Group total = Report.read(scene.gateway.ledger.totals(), Totals.Scope.ALL, Grouping.ROUTE, 20)
                    .total();
            assertThat(total.spendInWords()).isEqualTo("at least $0.43");
            browser.press("aside", "Overview");
            browser.press("#over-time", "As a table");
            browser.see("#spend", total.spendInWords());
            browser.see("#over-time td", "at least");
            browser.press("aside", "Evidence");
            browser.see(".finding", total.spendInWords());
            browser.press("aside", "Costs");
            for (Grouping by : Grouping.values()) {
                browser.choose("[name=by]", by.word());
                browser.see("#costs h2", total.spendInWords() + " by " + by.word());
                assertThat(scene.client
                                .get("/api/ui/costs?by=" + by.word())
                                .json()
                                .path("groups")
                                .valueStream()
                                .map(row -> row.path("known_cost_usd").decimalValue())
                                .reduce(BigDecimal.ZERO, BigDecimal::add))
                        .isEqualByComparingTo(total.knownCost());
            }
            browser.press("aside", "Sessions");
            browser.see(".session header strong", "at least $0.23", "at least $0.20");
            browser.press("aside", "Delegations");
            browser.press("main", "Stop all");
            call.get();
        }
    }

    @Test
    void aCheckedTaskShowsItsAttemptsOutputAndDiffAndARefusedOneItsRemedy() throws Exception {
        start(Scene.ROUTES);
        scene.writeConfig(Scene.CONFIG + "terminal: {backend: local}\n");
        scene.provider.script(
                "weak-model",
                request -> (request.toolResults().isEmpty()
                                ? FakeReply.call("write_file", "{\"path\": \"note\", \"content\": \"<b>done\"}")
                                : FakeReply.text("Written."))
                        .usage(10, 1000));
        try (Delegation delegation = scene.delegation()) {
            delegation.call(
                    "{\"tasks\": [{\"goal\": \"Write it down\", \"option\": \"fast\", \"check\": \"grep done note\"}, {\"goal\": \"Be refused\", \"option\": \"genius\"}]}");
        }

        open("/ui/delegations?period=all#token=" + scene.token());
        browser.see("#options", "fast Lookups. 1 $0.20 $0.20 0 0 2.0 100.0% $0.20", "(no option) 0 – $0.00 0 1");
        browser.press(".tree", "Show the work");
        browser.see("dialog", "Verified applied", "fast weak-model passed $0.20", "last printed <b>done", "+<b>done");
        browser.press("dialog", "Close");
        browser.press(".tree", "Be refused");
        browser.see("dialog .alert", "genius", "fast");
    }
}
