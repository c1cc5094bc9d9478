package dev.turnout.testkit;

import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Takes each HTTP request from its bytes to the start of its answer. */
record RequestHandler(Consumer<ReceivedRequest> rules, Scripts scripts, RequestLog traffic)
        implements Handler<HttpServerRequest> {

    @Override
    public void handle(HttpServerRequest http) {
        Optional<Endpoint> endpoint = Endpoint.at(Objects.requireNonNullElse(http.path(), ""));
        if (endpoint.isEmpty() || !http.method().equals(HttpMethod.POST)) {
            String message = "Invalid URL (" + http.method() + " " + http.path() + ")";
            traffic.refused(message);
            http.response()
                    .setStatusCode(404)
                    .putHeader("content-type", "application/json")
                    .end(new ChatReplies().errorBody(FakeError.of(404, message)).toString());
            return;
        }
        http.body().onSuccess(body -> {
            byte[] bytes = body.getBytes();
            answer(http, new ReceivedRequest(endpoint.get(), http.uri(), http.headers(), bytes, parse(bytes)));
        });
    }

    private void answer(HttpServerRequest http, ReceivedRequest request) {
        // Chosen before the request is announced, so that a test that has seen it can change the script safely.
        FakeReply reply = replyTo(request);
        ResolvedReply answer = new ResolvedReply(request, reply, traffic.began(request));
        new ResponsePlayer(Objects.requireNonNull(Vertx.currentContext()), http.response(), traffic, answer).start();
    }

    private FakeReply replyTo(ReceivedRequest request) {
        try {
            RuleViolation.unless(request.json().isObject(), "The request body is not a valid JSON object.");
            rules.accept(request);
            return Objects.requireNonNull(scripts.replyTo(request), "it returned null");
        } catch (RuleViolation refusal) {
            return refuse(request, refusal.error);
        } catch (RuntimeException | AssertionError e) {
            return refuse(request, FakeError.of(500, "The fake provider's script failed: " + e));
        }
    }

    private FakeReply refuse(ReceivedRequest request, FakeError error) {
        traffic.refused(request + ": " + error.status() + " " + error.message());
        return FakeReply.error(error);
    }

    private static JsonNode parse(byte[] bytes) {
        try {
            return Json.MAPPER.readTree(bytes);
        } catch (JacksonException malformed) {
            return Json.MAPPER.missingNode();
        }
    }
}
