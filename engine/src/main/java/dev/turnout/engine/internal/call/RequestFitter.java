package dev.turnout.engine.internal.call;

import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.routing.CallException;
import dev.turnout.wire.Request;
import dev.turnout.wire.internal.UnsupportedRequestException;
import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.error.ProviderError;
import dev.turnout.wire.internal.request.CallOptions;
import dev.turnout.wire.internal.request.OptionalSettings;
import dev.turnout.wire.internal.request.ReasoningCache;
import dev.turnout.wire.internal.request.TokenEstimate;
import dev.turnout.wire.internal.request.UpstreamRequest;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Builds the body of each attempt of one call, and changes it where a provider's refusal says how. */
final class RequestFitter {
    private static final int MOST_DROPPED_SETTINGS = 4;

    private final ModelTarget target;
    private final Request request;
    private final boolean judge;
    private final CallOptions.Mode mode;
    private final HttpModelCaller caller;
    private final ProviderHealth health;
    private final Set<OptionalSettings.Setting> refused = new HashSet<>();
    private CallOptions.Signatures signatures;
    private Map<String, String> rejectedSignatures = Map.of();

    RequestFitter(ModelTarget target, Request request, boolean judge, boolean streams, HttpModelCaller caller) {
        this.target = target;
        this.request = request;
        this.judge = judge;
        this.mode = streams ? CallOptions.Mode.STREAMED : CallOptions.Mode.BUFFERED;
        this.caller = caller;
        this.health = caller.providers().health(target.client());
        this.signatures = caller.signatures();
    }

    UpstreamRequest build(CallOptions.Caps caps) throws CallException {
        Set<OptionalSettings.Setting> without = new HashSet<>(health.refusedBy(target.model()));
        without.addAll(refused);
        CallOptions options = new CallOptions(
                mode, signatures, target.defaultOutputLimit(caller.spending().payer() != null), caps, without);
        try {
            return UpstreamRequest.build(
                    request, judge ? target.judging() : target.answering(), options, caller.cache());
        } catch (UnsupportedRequestException e) {
            throw e.tooLong()
                    ? new CallException(
                            CallException.Kind.OVERFLOW, 400, "context_length_exceeded", String.valueOf(e.getMessage()))
                    : new CallException(
                            CallException.Kind.UNSUPPORTED,
                            400,
                            "invalid_request_error",
                            String.valueOf(e.getMessage()));
        } catch (WireException e) {
            throw new CallException(
                    CallException.Kind.REJECTED, 400, "invalid_request_error", String.valueOf(e.getMessage()));
        }
    }

    /** A body that avoids what the provider has refused in another, if there is one. */
    Optional<UpstreamRequest> avoiding(ProviderError error, UpstreamRequest sent) throws CallException {
        if (error.kind() == ProviderError.Kind.BAD_SIGNATURE && signatures != CallOptions.Signatures.NONE) {
            signatures = CallOptions.Signatures.NONE;
            rejectedSignatures = ReasoningCache.rejected(sent.reasoning());
        } else if (!learnsWindow(error, sent)
                && !(refused.size() < MOST_DROPPED_SETTINGS
                        && OptionalSettings.blamedBy(error, sent.body())
                                .filter(refused::add)
                                .isPresent())) {
            return Optional.empty();
        }
        return Optional.of(build(CallOptions.Caps.NONE)).filter(other -> !Arrays.equals(other.body(), sent.body()));
    }

    /** The changes have helped, so later calls make them at once. */
    void succeeded() {
        refused.forEach(setting -> health.rememberRefusal(target.model(), setting));
        caller.cache().remember(rejectedSignatures);
    }

    /** A server that counts the output limit against its window names that window when it refuses. */
    private boolean learnsWindow(ProviderError error, UpstreamRequest sent) {
        Optional<Integer> window = error.status() < 500
                        && target.contextWindow().isEmpty()
                        && sent.output().limit() != null
                ? error.window()
                : Optional.empty();
        window.filter(tokens -> judge || TokenEstimate.of(request.conversation()) < tokens)
                .ifPresent(target::discovered);
        return window.isPresent() && target.contextWindow().isPresent();
    }
}
