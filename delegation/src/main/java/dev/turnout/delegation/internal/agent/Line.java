package dev.turnout.delegation.internal.agent;

import dev.turnout.engine.internal.Engine;
import dev.turnout.engine.internal.LocalTurn;
import dev.turnout.engine.internal.call.Spending;
import dev.turnout.engine.internal.config.Offering;
import dev.turnout.routing.CallException;
import dev.turnout.routing.internal.session.Identity;
import dev.turnout.routing.internal.store.StoreException;
import dev.turnout.wire.Conversation;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Request;
import java.util.function.Consumer;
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
 * @param onText hears answers as they stream; null has them buffered
 * @param onTurn hears of each turn when its answer has ended or failed
 */
public record Line(
        Engine engine,
        Offering offering,
        String session,
        @Nullable String agent,
        @Nullable String key,
        @Nullable String parentId,
        Supplier<Spending> spending,
        @Nullable Consumer<String> onText,
        Consumer<LocalTurn> onTurn) {

    /** One turn. */
    public Reply ask(Conversation conversation, Halt halt) throws CallException {
        return run(conversation, false, halt);
    }

    /** Asks for something that is no part of the work, so that it earns no strike and is not shown. */
    Reply askAside(Conversation conversation, Halt halt) throws CallException {
        return run(conversation, true, halt);
    }

    private Reply run(Conversation conversation, boolean aside, Halt halt) throws CallException {
        Identity identity =
                new Identity(session, agent, false, agent != null, aside, false, false, Identity.NONE.labels());
        LocalTurn turn = begin(new LocalTurn.Order(
                offering, Request.of(conversation), identity, key, parentId, spending.get(), aside ? null : onText));
        Halt.Hook hook = halt.onPull(turn::cancel);
        // A judge may outlive the answer, and has to stop with the agent too.
        var unused = turn.completeReceipt().thenRun(hook::close);
        try {
            return turn.run();
        } finally {
            onTurn.accept(turn);
        }
    }

    private LocalTurn begin(LocalTurn.Order order) throws CallException {
        try {
            return engine.begin(order);
        } catch (StoreException e) {
            throw new CallException(
                    CallException.Kind.UNAVAILABLE, 503, "store_unavailable", String.valueOf(e.getMessage()));
        }
    }
}
