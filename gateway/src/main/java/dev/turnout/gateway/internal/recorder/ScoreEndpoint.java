package dev.turnout.gateway.internal.recorder;

import dev.turnout.gateway.internal.http.Caller;
import dev.turnout.gateway.internal.http.Endpoint;
import dev.turnout.gateway.internal.http.Endpoints;
import dev.turnout.gateway.internal.http.Refusal;
import dev.turnout.gateway.internal.http.Visit;
import dev.turnout.wire.internal.Json;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Attaches an outcome to a recorded session. Someone else's looks as if it did not exist. */
public record ScoreEndpoint(@Nullable Recorder recorder) implements Endpoint {
    private static final System.Logger LOG = System.getLogger(ScoreEndpoint.class.getName());

    @Override
    public void handle(Visit visit, Caller caller) throws Refusal {
        String id = Endpoints.id(visit, "/score");
        double score = score(visit.jsonBody());
        if (recorder == null) {
            throw Refusal.invalid(
                    409, "not_recording", "a score is kept in a recording; start the gateway with --record DIR");
        }
        try {
            if (!recorder.score(caller.admin() ? Subject.prefix(id) : Subject.prefix(id, caller.name()), score)) {
                throw Refusal.notFound(
                        "session_not_found", "no turn of that session is recorded; take its id from a receipt");
            }
        } catch (CompletionException e) {
            LOG.log(System.Logger.Level.WARNING, "a score was not recorded: " + e.getMessage());
            throw new Refusal(
                    500, "server_error", "not_recorded", "the score was not saved; the gateway's log says why");
        }
        visit.json(Json.object().put("id", id).put("score", score));
    }

    private static double score(byte[] body) throws Refusal {
        try {
            JsonNode fields = Json.MAPPER.readTree(body);
            JsonNode score = fields.path("score");
            if (fields.size() == 1 && score.isNumber() && score.doubleValue() >= 0 && score.doubleValue() <= 1) {
                return score.doubleValue();
            }
        } catch (JacksonException | NumberFormatException notJson) {
            // The same advice serves.
        }
        throw Refusal.invalid(400, "invalid_body", "send {\"score\": N} and nothing else, with a number from 0 to 1");
    }
}
