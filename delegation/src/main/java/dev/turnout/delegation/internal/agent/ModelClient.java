package dev.turnout.delegation.internal.agent;

import dev.turnout.engine.internal.Engine;
import dev.turnout.engine.internal.EngineRequest;
import dev.turnout.engine.internal.call.SpendingLimit;
import dev.turnout.engine.internal.config.RouteConfig;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.internal.session.ClientIdentity;
import dev.turnout.routing.internal.turn.FinishedTurn;
import dev.turnout.routing.internal.turn.HostCall;
import dev.turnout.routing.internal.turn.RealTurn;
import dev.turnout.routing.internal.turn.TurnResult;
import dev.turnout.wire.Conversation;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Request;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An agent's way to its model.
 *
 * @param session shared by a conversation and all its children
 * @param agent a child's id; null for the agent that the user talks to
 * @param key the name of the key that pays
 * @param parentId the receipt of the task that the turns belong to
 * @param spending gives each turn its own
 * @param onText hears answers as they stream; with null, a reply that breaks halfway can be tried again
 * @param onProgress hears how many bytes of a reply have arrived
 * @param onTurn is given each turn's receipt when its answer has ended or failed, and what completes after its judges
 */
public record ModelClient(
        Engine engine,
        RouteConfig routeConfig,
        String session,
        @Nullable String agent,
        @Nullable String key,
        @Nullable String parentId,
        Supplier<SpendingLimit> spending,
        @Nullable Consumer<String> onText,
        LongConsumer onProgress,
        BiConsumer<Receipt, CompletableFuture<FinishedTurn>> onTurn) {

    /** One turn. */
    public Reply ask(Conversation conversation, CancellationToken cancellation) throws CallException {
        return run(conversation, false, cancellation);
    }

    /** Asks for something that is no part of the work, so that it earns no strike and is not shown. */
    Reply askAside(Conversation conversation, CancellationToken cancellation) throws CallException {
        return run(conversation, true, cancellation);
    }

    private Reply run(Conversation conversation, boolean aside, CancellationToken cancellation) throws CallException {
        Consumer<String> listener = aside ? null : onText;
        RealTurn<HostCall> turn = engine.newTurn(
                new EngineRequest(
                        listener == null ? EngineRequest.Kind.GATHERED : EngineRequest.Kind.STREAMED,
                        routeConfig,
                        Request.of(conversation),
                        ClientIdentity.of(session, agent, agent != null, aside),
                        key,
                        parentId,
                        spending.get(),
                        Map.of()),
                listener,
                onProgress);
        CancellationToken.Hook hook = cancellation.onCancel(turn::cancel);
        // A judge may outlive the answer, and has to stop with the agent too.
        var unused = turn.finished().thenRun(hook::close);
        TurnResult<HostCall> result = turn.execute();
        onTurn.accept(result.receipt(), turn.finished());
        return result.replyOrThrow();
    }
}
