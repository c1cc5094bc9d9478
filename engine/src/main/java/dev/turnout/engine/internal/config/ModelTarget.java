package dev.turnout.engine.internal.config;

import dev.turnout.routing.Settings;
import dev.turnout.routing.internal.config.Spelling;
import dev.turnout.routing.internal.session.Digest;
import dev.turnout.wire.Format;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.request.Destination;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** One entry of {@code targets}. */
public final class ModelTarget extends PricedTarget {
    private final Provider client;
    private final Destination answering;
    private final Destination judging;
    private final @Nullable Integer configuredWindow;
    private final @Nullable UsageLevel declaredLevel;
    private volatile @Nullable Integer discoveredWindow;

    private ModelTarget(String name, Settings table, Provider client, PriceBook prices) {
        super(
                name,
                table.get("id").name(),
                prices.tariff(table, client.baseUrl(), client.name(), client.format()),
                prices.clock());
        this.client = client;
        this.configuredWindow = positive(table.get("context_window"));
        Settings.Value level = table.get("usage_level");
        this.declaredLevel = level.present() ? level.oneOf(UsageLevel.class) : null;
        this.judging = destination(table, client, null);
        this.answering = destination(table, client, text(table.get("system_prompt")));
    }

    static ModelTarget read(String name, Settings table, Map<String, Provider> clients, PriceBook prices) {
        return new ModelTarget(name, table, named(table.get("llm_client"), clients), prices);
    }

    /** The client that a setting names. */
    static <T> T named(Settings.Value setting, Map<String, T> clients) {
        T client = clients.get(setting.name());
        if (client == null) {
            throw setting.error(
                    "unknown client `" + setting.name() + "`; " + Spelling.remedy(setting.name(), clients.keySet()));
        }
        return client;
    }

    public Provider client() {
        return client;
    }

    @Nullable
    UsageLevel declaredLevel() {
        return declaredLevel;
    }

    /** How requests are shaped for this target's answers. */
    public Destination answering() {
        return answering;
    }

    /** The same without the target's system prompt, which is never meant for a judge. */
    public Destination judging() {
        return judging;
    }

    /**
     * The limit for a request that has none, if it is to get one. Messages requires a limit, and a call that is paid
     * from a limited amount is held to the target's own.
     */
    public @Nullable Integer defaultOutputLimit(boolean spendingLimited) {
        Integer own = answering.maxOutputTokens();
        if (client.format() == Format.ANTHROPIC_MESSAGES) {
            return own == null ? tariff().outputLimit().orElse(null) : own;
        }
        return spendingLimited && !free() ? own : null;
    }

    /** Takes the window that the server reports, which counts unless one is configured. */
    public void discovered(int contextWindow) {
        discoveredWindow = contextWindow;
    }

    @Override
    public String provider() {
        return client.name();
    }

    @Override
    public String vendor() {
        return client.vendor();
    }

    @Override
    public OptionalInt contextWindow() {
        Integer window = configuredWindow == null ? discoveredWindow : configuredWindow;
        return window != null
                ? OptionalInt.of(window)
                : tariff().contextWindow().map(OptionalInt::of).orElse(OptionalInt.empty());
    }

    private static Destination destination(Settings table, Provider client, @Nullable String systemPrompt) {
        String model = table.get("id").name();
        Settings.Value effort = table.get("reasoning_effort");
        if (effort.present() && client.format() == Format.ANTHROPIC_MESSAGES) {
            throw effort.error(
                    "Anthropic has no such field; use extra_body = { output_config = { effort = \"...\" } }");
        }
        List<String> omitted = table.get("omit_body_fields").listOrEmpty().stream()
                .map(Settings.Value::name)
                .toList();
        return new Destination(
                client.format(),
                model,
                Objects.requireNonNull(Connection.server(client.baseUrl())).host(),
                Digest.of(client.name(), client.endpoint("").toString(), model),
                positive(table.get("max_output_tokens")),
                systemPrompt,
                text(effort),
                extraBody(table.get("extra_body")),
                omitted,
                client.dropReasoning());
    }

    private static ObjectNode extraBody(Settings.Value value) {
        if (!value.present()) {
            return Json.object();
        }
        if (Json.MAPPER.readTree(value.json()) instanceof ObjectNode fields) {
            return fields;
        }
        throw value.error("must be a table of request fields");
    }

    private static @Nullable String text(Settings.Value value) {
        return value.present() ? value.text() : null;
    }

    private static @Nullable Integer positive(Settings.Value value) {
        return value.present() ? value.integer(1) : null;
    }
}
