package dev.turnout.engine.internal.config;

import dev.turnout.routing.Settings;
import dev.turnout.routing.internal.config.Suggestions;
import dev.turnout.wire.internal.Digest;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.protocol.Protocol;
import dev.turnout.wire.internal.request.codec.Destination;
import dev.turnout.wire.internal.request.codec.ModelTraits;
import dev.turnout.wire.internal.request.codec.Quirk;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** One entry of {@code targets}. */
public final class ModelTarget extends PricedTarget {
    private final Provider client;
    private final Shaping shaping;
    private final ModelTraits traits;
    private final String issuer;
    private final ModelFacts facts;
    private final Map<Protocol.Operation, URI> endpoints = new ConcurrentHashMap<>();
    private volatile @Nullable Integer discoveredWindow;

    /** How its requests are changed. */
    public record Shaping(
            @Nullable String systemPrompt,
            @Nullable String reasoningEffort,
            ObjectNode extraBody,
            List<String> omitFields) {
        static Shaping read(Settings table) {
            return new Shaping(
                    text(table.get("system_prompt")),
                    text(table.get("reasoning_effort")),
                    ModelTarget.extraBody(table.get("extra_body")),
                    table.get("omit_body_fields").listOrEmpty().stream()
                            .map(Settings.Value::name)
                            .toList());
        }
    }

    public ModelTarget(String name, String model, Provider client, ModelFacts facts, Shaping shaping, Tariffs prices) {
        super(
                name,
                model,
                prices.tariff(
                        model,
                        client.baseUrl(),
                        client.name(),
                        facts,
                        client.protocol()
                                .requestView(Node.of(shaping.extraBody()))
                                .billing(),
                        client.protocol().has(Protocol.Trait.BILLS_CACHE_WRITES)),
                prices.clock());
        this.client = client;
        this.facts = facts;
        this.shaping = shaping;
        this.traits = prices.traits(model, client.baseUrl(), client.name());
        this.issuer = Digest.of(
                client.name(),
                client.endpoint(Protocol.Operation.GENERATE, model).toString(),
                model);
    }

    static ModelTarget read(String name, Settings table, Map<String, Provider> clients, Tariffs prices) {
        Provider client = named(table.get("llm_client"), clients);
        return new ModelTarget(
                name, table.get("id").name(), client, ModelFacts.read(table), Shaping.read(table), prices);
    }

    /** The client that a setting names. */
    static <T> T named(Settings.Value setting, Map<String, T> clients) {
        T client = clients.get(setting.name());
        if (client == null) {
            throw setting.error(
                    "unknown client `" + setting.name() + "`; " + Suggestions.remedy(setting.name(), clients.keySet()));
        }
        return client;
    }

    public Provider client() {
        return client;
    }

    public URI endpoint(Protocol.Operation operation) {
        return endpoints.computeIfAbsent(operation, unused -> client.endpoint(operation, model()));
    }

    public ModelFacts facts() {
        return facts;
    }

    /** How requests are shaped for this target's answers. */
    public Destination answering() {
        return destination(shaping.systemPrompt());
    }

    /** The same without the target's system prompt, which is never meant for a judge. */
    public Destination judging() {
        return destination(null);
    }

    /**
     * The limit for a request that has none, if it is to get one. Messages requires a limit, and a call that is paid
     * from a limited amount is held to the target's own.
     */
    public @Nullable Integer defaultOutputLimit(boolean spendingLimited) {
        Integer own = facts.maxOutputTokens();
        if (client.protocol().has(Protocol.Trait.NEEDS_OUTPUT_LIMIT)) {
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
        Integer window = ownWindow();
        return window != null
                ? OptionalInt.of(window)
                : tariff().contextWindow().map(OptionalInt::of).orElse(OptionalInt.empty());
    }

    @Override
    public boolean seesImages() {
        return traits.quirks().contains(Quirk.IMAGES);
    }

    private @Nullable Integer ownWindow() {
        return facts.contextWindow() == null ? discoveredWindow : facts.contextWindow();
    }

    private Destination destination(@Nullable String systemPrompt) {
        return new Destination(
                client.format(),
                model(),
                traits.within(ownWindow()),
                issuer,
                facts.maxOutputTokens(),
                systemPrompt,
                shaping.reasoningEffort(),
                shaping.extraBody(),
                shaping.omitFields(),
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
}
