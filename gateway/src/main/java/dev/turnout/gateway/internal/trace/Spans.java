package dev.turnout.gateway.internal.trace;

import dev.turnout.gateway.internal.monitoring.TokenCounts;
import dev.turnout.routing.Decision;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.internal.turn.CallRecord;
import dev.turnout.routing.internal.turn.FinishedTurn;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import java.time.Instant;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes a finished turn as spans in the GenAI conventions. A decision's reason may quote a judge, so it is left out. */
record Spans(Tracer tracer) {
    void write(FinishedTurn report, Context client) {
        Receipt receipt = report.receipt();
        Span turn = tracer.spanBuilder((report.asked().decisionOnly() ? "decide " : "route ") + receipt.routeId())
                .setParent(client)
                .setSpanKind(SpanKind.SERVER)
                .setStartTimestamp(receipt.time())
                .startSpan();
        if (turn.isRecording()) {
            describe(turn, report);
            for (CallRecord call : report.calls()) {
                call.tries().forEach(attempt -> write(attempt, receipt, client.with(turn)));
            }
        }
        turn.end(receipt.time().plus(report.total()));
    }

    /** Usage and cost stand on the calls alone, so that a sum over a trace counts them once. */
    private static void describe(Span span, FinishedTurn report) {
        Receipt receipt = report.receipt();
        put(span, "gen_ai.request.model", receipt.routeId());
        put(span, "gen_ai.response.model", receipt.model());
        put(span, "gen_ai.conversation.id", receipt.session());
        put(span, "gen_ai.agent.id", receipt.agent());
        put(span, "turnout.receipt.id", receipt.id());
        put(span, "turnout.backend", receipt.backend());
        put(span, "turnout.selected_model", report.selected());
        put(span, "turnout.outcome", receipt.outcome().name().toLowerCase(Locale.ROOT));
        span.setAttribute("turnout.fallback_activated", receipt.fallbackActivated());
        span.setAttribute(
                AttributeKey.stringArrayKey("turnout.decision.sources"),
                receipt.decisions().stream()
                        .map(Decision::source)
                        .filter(Objects::nonNull)
                        .toList());
        if (receipt.outcome() != Receipt.Result.CANCELLED) {
            fail(span, receipt.error());
        }
    }

    private void write(CallRecord.Try sent, Receipt receipt, Context turn) {
        Receipt.Attempt attempt = sent.attempt();
        Instant start = receipt.time().plus(sent.offset());
        Span span = tracer.spanBuilder("chat " + attempt.model())
                .setParent(turn)
                .setSpanKind(SpanKind.CLIENT)
                .setStartTimestamp(start)
                .startSpan();
        put(span, "gen_ai.operation.name", "chat");
        put(span, "gen_ai.provider.name", attempt.provider());
        put(span, "gen_ai.request.model", attempt.model());
        put(span, "gen_ai.conversation.id", receipt.session());
        put(span, "turnout.target", attempt.label());
        put(span, "turnout.purpose", attempt.purpose().name().toLowerCase(Locale.ROOT));
        put(
                span,
                "turnout.cost_usd",
                attempt.costUsd() == null ? null : attempt.costUsd().toPlainString());
        if (attempt.status() != null) {
            span.setAttribute("http.response.status_code", attempt.status().longValue());
        }
        if (attempt.usage() != null) {
            TokenCounts tokens = TokenCounts.of(attempt);
            span.setAttribute("gen_ai.usage.input_tokens", tokens.prompt())
                    .setAttribute("gen_ai.usage.output_tokens", tokens.completion())
                    .setAttribute("gen_ai.usage.cache_read.input_tokens", tokens.cached())
                    .setAttribute("gen_ai.usage.cache_creation.input_tokens", tokens.cacheCreation())
                    .setAttribute("gen_ai.usage.reasoning.output_tokens", tokens.reasoning());
        }
        fail(span, CallRecord.failed(attempt) ? attempt.error() : null);
        span.end(start.plusMillis(attempt.latencyMs()));
    }

    private static void fail(Span span, @Nullable String error) {
        if (error != null) {
            span.setStatus(StatusCode.ERROR).setAttribute("error.type", error);
        }
    }

    private static void put(Span span, String name, @Nullable String value) {
        if (value != null) {
            span.setAttribute(name, value);
        }
    }
}
