package dev.turnout.gateway.internal.recorder;

import dev.turnout.gateway.internal.http.ApiException;
import dev.turnout.gateway.internal.http.Caller;
import dev.turnout.gateway.internal.http.Endpoint;
import dev.turnout.gateway.internal.http.Endpoints;
import dev.turnout.gateway.internal.http.HttpExchange;
import dev.turnout.wire.internal.Json;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Attaches an outcome to a recorded session. Someone else's looks as if it did not exist. */
public record ScoreEndpoint(@Nullable SessionRecorder recorder) implements Endpoint {
    private static final System.Logger LOG = System.getLogger(ScoreEndpoint.class.getName());

    @Override
    public void handle(HttpExchange exchange, Caller caller) throws ApiException {
        String id = Endpoints.id(exchange, "/score");
        double score = score(exchange.jsonBody());
        if (recorder == null) {
            throw ApiException.invalid(
                    409, "not_recording", "a score is kept in a recording; start the gateway with --record DIR");
        }
        try {
            if (!recorder.score(
                    caller.admin() ? RecordingKey.prefix(id) : RecordingKey.prefix(id, caller.name()), score)) {
                throw ApiException.notFound(
                        "session_not_found", "no turn of that session is recorded; take its id from a receipt");
            }
        } catch (CompletionException e) {
            LOG.log(System.Logger.Level.WARNING, "a score was not recorded: " + e.getMessage());
            throw new ApiException(
                    500, "server_error", "not_recorded", "the score was not saved; the gateway's log says why");
        }
        exchange.json(Json.object().put("id", id).put("score", score));
    }

    private static double score(byte[] body) throws ApiException {
        try {
            JsonNode fields = Json.MAPPER.readTree(body);
            JsonNode score = fields.path("score");
            if (fields.size() == 1 && score.isNumber() && score.doubleValue() >= 0 && score.doubleValue() <= 1) {
                return score.doubleValue();
            }
        } catch (JacksonException | NumberFormatException notJson) {
            // The same advice serves.
        }
        throw ApiException.invalid(
                400, "invalid_body", "send {\"score\": N} and nothing else, with a number from 0 to 1");
    }
}
