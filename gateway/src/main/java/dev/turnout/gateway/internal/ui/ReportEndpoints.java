package dev.turnout.gateway.internal.ui;

import dev.turnout.delegation.internal.advanced.ModelMap;
import dev.turnout.delegation.internal.advanced.ProfileRoutes;
import dev.turnout.delegation.internal.editor.DelegationEditor;
import dev.turnout.delegation.internal.settings.Home;
import dev.turnout.engine.internal.Engine;
import dev.turnout.gateway.internal.http.ApiException;
import dev.turnout.lab.internal.present.Finding;
import dev.turnout.lab.internal.present.HtmlPage;
import dev.turnout.lab.internal.present.SavedResults;
import dev.turnout.lab.internal.report.Breakdown;
import dev.turnout.lab.internal.report.Group;
import dev.turnout.lab.internal.report.Grouping;
import dev.turnout.lab.internal.report.Report;
import dev.turnout.ledger.internal.SumKey;
import dev.turnout.ledger.internal.Sums;
import dev.turnout.ledger.internal.Totals;
import dev.turnout.routing.ConfigException;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** What {@code turnout report} says, and what {@code replay} and {@code eval} have saved. */
record ReportEndpoints(Engine engine, Home home) {
    private static final int MOST_GROUPS = 50;
    private static final int MOST_CSV_ROWS = 100_000;

    /** The routes and keys that have receipts. */
    JsonNode filters(RequestParameters query) throws ApiException {
        List<SumKey> heads = engine
                .ledger()
                .totals()
                .byHead(new Totals.Scope(null, null, null, query.caller().admin() ? null : query.key()))
                .stream()
                .filter(entry -> entry.getValue().count(Sums.Count.TURNS) > 0)
                .map(Map.Entry::getKey)
                .toList();
        return Json.MAPPER.valueToTree(Map.of(
                "routes",
                names(heads, SumKey::route),
                "keys",
                names(heads, head -> head.key().isEmpty() ? Grouping.NO_KEY : head.key())));
    }

    JsonNode overview(RequestParameters query) throws ApiException {
        return report(query, Grouping.ROUTE).json();
    }

    JsonNode costs(RequestParameters query) throws ApiException {
        return breakdown(query, MOST_GROUPS)
                .json()
                .put("now", engine.now().toInstant().toString());
    }

    JsonNode csv(RequestParameters query) throws ApiException {
        return Json.object().put("csv", breakdown(query, MOST_CSV_ROWS).csv());
    }

    private Breakdown breakdown(RequestParameters query, int mostGroups) throws ApiException {
        return Breakdown.read(
                engine.ledger().totals(),
                query.scope(engine.now()),
                Objects.requireNonNullElse(query.choice("by", Grouping.class), Grouping.KEY),
                mostGroups,
                engine.now());
    }

    /** Delegated tasks by their option or profile, each with the description by which the model chooses it. */
    JsonNode options(RequestParameters query) throws ApiException {
        Map<String, String> descriptions = descriptions();
        ObjectNode answer = Json.object();
        ArrayNode options = answer.putArray("options");
        for (Group group : report(query, Grouping.OPTION).groups()) {
            if (!group.name().equals(Grouping.NOT_DELEGATED)) {
                options.add(group.json().put("name", group.name()).put("description", descriptions.get(group.name())));
            }
        }
        return answer;
    }

    JsonNode saved(RequestParameters query) {
        ObjectNode answer = Json.object();
        ArrayNode results = answer.putArray("results");
        try {
            for (SavedResults.Result result : results().all()) {
                results.addObject()
                        .put("id", result.id())
                        .put("command", result.command())
                        .put("time", result.time().toString())
                        .put("title", result.finding().title());
            }
        } catch (IOException e) {
            throw new ConfigException("cannot read the saved results in " + home.folder() + ": " + e, e);
        }
        return answer;
    }

    /** A saved result as HTML, or with no {@code id} the report. */
    JsonNode finding(RequestParameters query) throws ApiException {
        String id = query.optional("id");
        Finding finding = id == null
                ? report(query, Grouping.ROUTE).finding()
                : results()
                        .find(id)
                        .orElseThrow(() -> ApiException.notFound(
                                "result_not_found", "that result is no longer saved; choose one from the list"))
                        .finding();
        return Json.object().put("html", HtmlPage.article(finding));
    }

    private Report report(RequestParameters query, Grouping by) throws ApiException {
        return Report.read(engine.ledger().totals(), query.scope(engine.now()), by, MOST_GROUPS);
    }

    private SavedResults results() {
        return new SavedResults(home.folder(), engine.providers().clock());
    }

    private Map<String, String> descriptions() {
        Map<String, String> descriptions = new HashMap<>();
        try {
            DelegationEditor editor = new DelegationEditor(home);
            for (String backend : List.of(ProfileRoutes.NAME, ModelMap.NAME)) {
                editor.entries(backend)
                        .forEach(entry -> descriptions.put(
                                SumKey.option(entry.path("name").asString(""), backend),
                                entry.path("description").asString("")));
            }
        } catch (ConfigException unreadable) {
            // The costs are still true, and the page of settings names the fault.
        }
        return descriptions;
    }

    private static List<String> names(List<SumKey> heads, Function<SumKey, String> name) {
        return heads.stream()
                .map(name)
                .filter(each -> !each.isEmpty())
                .distinct()
                .sorted()
                .toList();
    }
}
