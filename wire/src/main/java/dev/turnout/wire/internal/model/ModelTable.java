package dev.turnout.wire.internal.model;

import dev.turnout.wire.internal.Json;
import java.util.Objects;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** The data file of vendors, models and prices that ships with this release. {@code docs/providers.md} describes it. */
public final class ModelTable {
    private static final JsonNode TABLE =
            Json.MAPPER.readTree(Objects.requireNonNull(ModelTable.class.getResourceAsStream("models.json")));

    private ModelTable() {}

    /** Matches the start of an id or of a part of it, as in {@code us.anthropic.claude-} and {@code openai/gpt-}. */
    public static Pattern modelPattern(JsonNode row) {
        return Pattern.compile("(?i)(?:^|[/.:])(?:" + row.path("model").asString("") + ")");
    }

    /** One top-level section. It is shared, so callers must not change it. */
    public static JsonNode section(String name) {
        return TABLE.required(name);
    }

    /** The thinking tokens that stand for an effort. An unknown word counts as {@code medium}. */
    public static int thinkingBudget(String effort) {
        JsonNode budgets = section("thinking_budgets");
        return budgets.required(budgets.has(effort) ? effort : "medium").intValue();
    }
}
