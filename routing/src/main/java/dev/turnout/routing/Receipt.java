package dev.turnout.routing;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.turnout.wire.Usage;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What ran for one turn, why, and what it cost. It holds no secret, and no conversation text beyond a judge's short
 * reason. {@code docs/api.md} describes each field.
 * @param refusal the reason and the remedy that the client of a refused turn or task was given
 * @param shadowCostUsd in shadow mode, an estimate of what the turn would have cost as the router chose
 * @param sparedSubscription on a route with a target on a subscription, whether another target answered
 */
public record Receipt(
        int version,
        String id,
        Instant time,
        @Nullable String key,
        @Nullable String session,
        @Nullable String agent,
        @Nullable String parentId,
        String routeId,
        String backend,
        Result outcome,
        boolean complete,
        @Nullable String label,
        @Nullable String provider,
        @Nullable String model,
        @Nullable String reasoningEffort,
        String serviceTier,
        boolean fallbackActivated,
        List<Decision> decisions,
        List<Attempt> calls,
        List<String> changes,
        @Nullable BigDecimal costUsd,
        BigDecimal knownCostUsd,
        @Nullable BigDecimal baselineCostUsd,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String error,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Task task,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable BigDecimal shadowCostUsd,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Boolean sparedSubscription,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String refusal) {

    /** The version of the format that this release writes. */
    public static final int VERSION = 1;

    public Receipt {
        decisions = List.copyOf(decisions);
        calls = List.copyOf(calls);
        changes = List.copyOf(changes);
    }

    /**
     * What a checked task adds to its own receipt and to those of its turns.
     *
     * @param option on a turn, the rung that it ran on
     * @param verification on the task, as in its result
     */
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record Task(
            @Nullable String option,
            @Nullable String verification,
            @JsonSetter(nulls = Nulls.AS_EMPTY) List<Rung> attempts) {
        public Task {
            attempts = List.copyOf(attempts);
        }
    }

    /** A task's attempt on one option. {@code passed} is null where no check gave a verdict. */
    public record Rung(
            @Nullable String label,
            @Nullable String model,
            @Nullable BigDecimal costUsd,
            @Nullable Boolean passed) {}

    /** How a turn ended. */
    public enum Result {
        ANSWERED,
        FAILED,
        CANCELLED,
        REFUSED
    }

    /** What came of a call. */
    public enum Purpose {
        ANSWER,
        JUDGE,
        DISCARDED,
        FAILED
    }

    /** Where a call's cost comes from. */
    public enum CostSource {
        CONFIG,
        PROVIDER,
        CATALOGUE,
        BUILTIN,
        SUBSCRIPTION,
        /** The request never reached the provider, or was turned away before any work. */
        UNBILLED
    }

    /** One request to a provider: each retry is its own. The status is null when no response arrived. The estimated cost is what an allowance or a budget counted in place of a cost that is unknown. */
    public record Attempt(
            Purpose purpose,
            String label,
            String provider,
            String model,
            @Nullable Integer status,
            long latencyMs,
            @Nullable Usage usage,
            @Nullable BigDecimal costUsd,
            @Nullable CostSource costSource,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String error,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String spendSource,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            BigDecimal estimatedCostUsd,

            @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
            List<Extra> extras) {
        public Attempt {
            extras = List.copyOf(extras);
        }
    }

    /**
     * A part of a call's cost beyond the text tokens of its answer: a provider's tool, or a run of another model. The
     * cost is null if it is unknown, and then so is the call's.
     */
    public record Extra(
            String item,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Long count,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String model,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Usage usage,

            @Nullable BigDecimal costUsd) {}

    /** Reads what {@link #toJson} wrote, in this release or an earlier one. */
    public static Receipt fromJson(String json) {
        return ReceiptJson.read(json);
    }

    /** This receipt as a part of a task, with another baseline. */
    public Receipt within(@Nullable String taskId, @Nullable BigDecimal baseline, @Nullable Task part) {
        return new Receipt(
                version,
                id,
                time,
                key,
                session,
                agent,
                taskId,
                routeId,
                backend,
                outcome,
                complete,
                label,
                provider,
                model,
                reasoningEffort,
                serviceTier,
                fallbackActivated,
                decisions,
                calls,
                changes,
                costUsd,
                knownCostUsd,
                baseline,
                error,
                part,
                shadowCostUsd,
                sparedSubscription,
                refusal);
    }

    /** The receipt as one line of JSON. */
    public String toJson() {
        return ReceiptJson.write(this);
    }
}
