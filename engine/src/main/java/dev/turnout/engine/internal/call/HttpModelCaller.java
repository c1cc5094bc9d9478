package dev.turnout.engine.internal.call;

import dev.turnout.engine.internal.config.DecisionTarget;
import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.engine.internal.config.Provider;
import dev.turnout.engine.internal.config.Secret;
import dev.turnout.engine.internal.config.Secrets;
import dev.turnout.engine.internal.http.OutgoingRequest;
import dev.turnout.engine.internal.platform.Platform;
import dev.turnout.routing.Call;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Question;
import dev.turnout.routing.Target;
import dev.turnout.routing.internal.turn.TurnHost;
import dev.turnout.wire.Format;
import dev.turnout.wire.Request;
import dev.turnout.wire.internal.ClientTool;
import dev.turnout.wire.internal.ReplyShape;
import dev.turnout.wire.internal.protocol.Protocol;
import dev.turnout.wire.internal.request.CallOptions;
import dev.turnout.wire.internal.request.ReplyCache;
import dev.turnout.wire.internal.request.TokenEstimate;
import io.vertx.core.Context;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes one turn's calls over HTTP, and holds what they share.
 *
 * @param context the event loop of the client's connection, on which replies are read
 * @param signatures how far signed reasoning of unknown origin is trusted
 * @param live whether output is passed on as it comes, after which no other attempt can take its place
 * @param progress hears how many bytes of output an attempt has had
 * @param unattended whether the asker is an agent of our own, for which an empty reply is no answer
 */
public record HttpModelCaller(
        ProviderClient providers,
        Context context,
        Client client,
        Secrets secrets,
        SpendingLimit spending,
        Supplier<String> session,
        ReplyCache cache,
        CallOptions.Signatures signatures,
        boolean unattended,
        boolean live,
        LongConsumer progress) {

    /** Who the answer is for. The format is null in this process, and header names are in lower case. */
    public record Client(@Nullable Format format, boolean stream, boolean includeUsage, Map<String, String> headers) {
        @Override
        public String toString() {
            return String.valueOf(format);
        }
    }

    public ProviderCall start(Target target, Request request, Call.Purpose purpose) {
        ProviderCall call = new ProviderCall((ModelTarget) target, request, purpose, this);
        call.start();
        return call;
    }

    /** An answer that runs on the thread of its turn, which must wait for it at once. */
    public ProviderCall startAwaited(Target target, Request request) {
        return new ProviderCall((ModelTarget) target, request, Call.Purpose.ANSWER, this);
    }

    public TurnHost.DecisionCall ask(Target target, Question question) {
        DecisionModelCall call = new DecisionModelCall((DecisionTarget) target, question, this);
        call.start();
        return call;
    }

    /** How the client wants an answer to a request that offered these tools. */
    public ReplyShape shape(Map<String, ClientTool> tools, Request request) {
        return new ReplyShape(
                client.format(),
                client.stream(),
                client.includeUsage(),
                tools,
                () -> TokenEstimate.of(request.conversation()));
    }

    /** The HTTP request for an operation on a target. {@code silence} is the longest one if the provider sets none. */
    OutgoingRequest request(
            ModelTarget target,
            Protocol.Operation operation,
            byte[] body,
            @Nullable Secret key,
            @Nullable Duration deadline,
            Duration silence)
            throws CallException {
        Provider provider = target.client();
        Platform.Call call = provider.platform()
                .prepare(
                        new Platform.Call(
                                target.endpoint(operation), ProxyHeaders.upstream(provider, key, client), body),
                        operation,
                        target.model());
        return new OutgoingRequest(
                "POST",
                call.address(),
                provider.connection(),
                call.headers(),
                call.body(),
                deadline,
                Objects.requireNonNullElse(provider.timeouts().idleTimeout(), silence));
    }

    /** What must be struck out of the response to a request. A cloud's tokens are not in the routes file, and neither are the keys of {@code config.yaml}. */
    Secrets secretsOf(ModelTarget target, OutgoingRequest request) {
        return target.client().platform().equals(Platform.DIRECT)
                        && target.client().keys().stream().allMatch(key -> secrets.holds(key.value()))
                ? secrets
                : secrets.andHeaders(request.headers().entrySet());
    }

    Instant now() {
        return providers.clock().instant();
    }
}
