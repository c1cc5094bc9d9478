package dev.turnout.gateway.internal.turn;

import dev.turnout.engine.internal.call.LiveReply;
import dev.turnout.engine.internal.plan.UsageWindow;
import dev.turnout.gateway.internal.http.Caller;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Receipt;
import dev.turnout.wire.internal.Texts;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** The response headers of a turn. */
final class TurnHeaders {
    static final String RECEIPT_ID = "x-turnout-receipt-id";

    private static final int MAX_MODEL_LENGTH = 512;
    private static final Pattern UNPRINTABLE = Pattern.compile("[^!-~]+");

    private TurnHeaders() {}

    /** For a stream, whose cost is not yet known. */
    static Map<String, String> of(LiveReply reply, String receiptId, Caller caller) {
        Map<String, String> headers = common(reply.headers(), receiptId, caller.responseHeaders());
        String model = UNPRINTABLE.matcher(reply.model()).replaceAll(" ").strip();
        headers.put("x-model-router-selected-model", Texts.start(model, MAX_MODEL_LENGTH));
        return headers;
    }

    static Map<String, String> of(LiveReply reply, Receipt receipt, Caller caller) {
        return withCost(of(reply, receipt.id(), caller), receipt);
    }

    /** For a decision or a compaction, which relay no answer. */
    static Map<String, String> of(Receipt receipt, Caller caller) {
        return withCost(common(Map.of(), receipt.id(), caller.responseHeaders()), receipt);
    }

    static Map<String, String> of(CallException failure, Receipt receipt, Caller caller) {
        boolean upstreamPlan =
                failure.status() == 402 && failure.headers().keySet().stream().anyMatch(TurnHeaders::gauge);
        return common(failure.headers(), receipt.id(), upstreamPlan ? Map.of() : caller.responseHeaders());
    }

    private static Map<String, String> withCost(Map<String, String> headers, Receipt receipt) {
        if (receipt.costUsd() != null) {
            headers.put("x-turnout-cost-usd", receipt.costUsd().toPlainString());
        }
        return headers;
    }

    private static boolean gauge(String header) {
        return header.startsWith(UsageWindow.HEADERS);
    }

    /** A response has room for one plan's gauges, and the caller's own come first. */
    private static Map<String, String> common(Map<String, String> relayed, String receiptId, Map<String, String> own) {
        Map<String, String> headers = new HashMap<>(relayed);
        if (!own.isEmpty()) {
            headers.keySet().removeIf(TurnHeaders::gauge);
            headers.putAll(own);
        }
        headers.put(RECEIPT_ID, receiptId);
        return headers;
    }
}
