package dev.turnout.gateway.internal.monitoring;

import dev.turnout.routing.internal.turn.CallRecord;
import dev.turnout.wire.internal.Json;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.node.ObjectNode;

/** Calls and tokens by model, either of the answers or of all other calls. */
final class CallTotals {
    private static final class Model {
        final Latencies callLatency = new Latencies();
        final Latencies totalLatency = new Latencies();
        TokenCounts tokens = TokenCounts.NONE;
        long calls;
        long errors;
        long largestContext;
        double cacheable;
    }

    private final Map<String, Model> models = new TreeMap<>();
    private TokenCounts tokens = TokenCounts.NONE;
    private long requests;
    private long errors;

    /** Counts a call that kept someone waiting this long, and of whose prompt this share could have been cached. */
    void add(CallRecord call, Duration wait, double cacheableShare) {
        Model model = model(call.last().model());
        requests++;
        if (call.failed()) {
            errors++;
            model.errors++;
            return;
        }
        TokenCounts used = TokenCounts.of(call.last());
        tokens = tokens.plus(used);
        model.calls++;
        model.tokens = model.tokens.plus(used);
        model.largestContext = Math.max(model.largestContext, used.total());
        model.cacheable += cacheableShare * used.prompt();
        model.callLatency.add(call.latency());
        model.totalLatency.add(wait);
    }

    /** Counts an answer that no model made. */
    void addUncalled(String model, Duration wait) {
        model(model).totalLatency.add(wait);
    }

    ObjectNode toJson() {
        ObjectNode json = Json.object().put("total_requests", requests).put("total_errors", errors);
        json.putObject("total_tokens")
                .put("prompt", tokens.prompt())
                .put("completion", tokens.completion())
                .put("cached", tokens.cached())
                .put("cache_creation", tokens.cacheCreation())
                .put("reasoning", tokens.reasoning())
                .put("total", tokens.total());
        ObjectNode byModel = json.putObject("models");
        models.forEach((id, model) -> byModel.set(id, toJson(model)));
        return json;
    }

    private ObjectNode toJson(Model model) {
        TokenCounts used = model.tokens;
        ObjectNode json = Json.object()
                .put("calls", model.calls)
                .put("errors", model.errors)
                .put("request_pct", Rounding.fraction(100.0 * model.calls, requests));
        used.putInto(json)
                .put("reasoning_tokens", used.reasoning())
                .put("total_tokens", used.total())
                .put("max_observed_context_tokens", model.largestContext)
                .put("token_pct", Rounding.fraction(100.0 * used.total(), tokens.total()))
                .put("avg_prompt_tokens", Rounding.fraction((double) used.prompt(), model.calls))
                .put("avg_completion_tokens", Rounding.fraction((double) used.completion(), model.calls))
                .put("cache_hit_rate", Rounding.rate((double) used.cached(), used.prompt()))
                .put("theoretical_cache_hit_rate", Rounding.rate(model.cacheable, used.prompt()));
        json.set("model_call_latency", model.callLatency.toJson());
        json.set("total_latency", model.totalLatency.toJson());
        return json;
    }

    private Model model(String id) {
        return models.computeIfAbsent(id, unused -> new Model());
    }
}
