package dev.turnout.engine.internal;

import dev.turnout.engine.internal.call.Feed;
import dev.turnout.engine.internal.call.ProviderCall;
import dev.turnout.engine.internal.call.Spending;
import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.engine.internal.config.Offering;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.internal.session.Identity;
import dev.turnout.wire.Conversation;
import dev.turnout.wire.Format;
import dev.turnout.wire.Part;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Request;
import dev.turnout.wire.internal.request.Feature;
import io.vertx.core.Context;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One turn of an agent in this process. Nobody is there to mend a key or ask again, so beyond the gateway's reasons
 * to fall back, a 401, a 404 and replies that stay empty do too.
 */
public final class LocalTurn {
    /** The code of the failure that repeatedly empty replies end in. */
    public static final String EMPTY_REPLY = ProviderCall.EMPTY_REPLY;

    /**
     * A turn to run.
     *
     * @param offering a route of the routes file, or one made in code
     * @param caller the name of the key that pays
     * @param parentId the receipt of the task that the turn is part of
     * @param onText hears the answer's text as it arrives, on an event loop. Without it the reply is buffered, which
     *     lets a reply that breaks halfway be tried again
     */
    public record Order(
            Offering offering,
            Request request,
            Identity identity,
            @Nullable String caller,
            @Nullable String parentId,
            Spending spending,
            @Nullable Consumer<String> onText) {}

    private final Job job;
    private final Asking asking;
    private volatile @Nullable Receipt receipt;

    LocalTurn(Job job, Asking asking) {
        this.job = job;
        this.asking = asking;
    }

    /** Routes, calls and waits for the whole reply. Call it exactly once. */
    public Reply run() throws CallException {
        try {
            Job.Delivery delivery = job.answer(job.route());
            Consumer<String> onText = asking.order().onText();
            if (onText != null) {
                asking.context().runOnContext(unused -> listen(delivery.feed(), onText));
            }
            Reply reply = job.awaitEnding(delivery).reply();
            if (onText != null) {
                awaitListener();
            }
            receipt = job.complete(delivery);
            return reply;
        } catch (CallException | RuntimeException e) {
            CallException failure = job.explain(e);
            receipt = job.fail(failure);
            throw failure;
        }
    }

    /** The receipt as it stood when {@link #run} returned or threw. A background judge may still be out. */
    public Receipt receipt() {
        return Objects.requireNonNull(receipt, "the turn has not ended");
    }

    /** The receipt once every call has ended. */
    public CompletableFuture<Receipt> completeReceipt() {
        return job.completeReceipt();
    }

    /** Cancels every call, a background judge's too. Any thread may. */
    public void cancel() {
        job.stop();
    }

    private static void listen(Feed feed, Consumer<String> onText) {
        feed.relay().onText(onText);
        feed.onData(() -> feed.relay().drain());
    }

    /** A reply can be whole before the event loop has got round to its listener. */
    private void awaitListener() {
        CompletableFuture<Boolean> reached = new CompletableFuture<>();
        asking.context().runOnContext(unused -> reached.complete(true));
        reached.join();
    }

    record Asking(Order order, Context context) implements Asker {
        /** The first target's own, in which its replies need no translation. */
        @Override
        public Format format() {
            List<ModelTarget> targets = order.offering().answerers();
            return targets.isEmpty()
                    ? Format.OPENAI_CHAT
                    : targets.getFirst().client().format();
        }

        @Override
        public boolean stream() {
            return order.onText() != null;
        }

        @Override
        public boolean includeUsage() {
            return true;
        }

        @Override
        public Set<Feature> features() {
            Conversation conversation = order.request().conversation();
            Set<Feature> features = new HashSet<>();
            if (!conversation.tools().isEmpty()) {
                features.add(Feature.TOOLS);
            }
            if (conversation.messages().stream()
                    .anyMatch(message -> !message.parts(Part.Image.class).isEmpty())) {
                features.add(Feature.VISION);
            }
            return features;
        }

        @Override
        public Identity identity() {
            return order.identity();
        }

        @Override
        public Map<String, String> headers() {
            return Map.of();
        }

        @Override
        public @Nullable String caller() {
            return order.caller();
        }

        @Override
        public @Nullable String parentId() {
            return order.parentId();
        }

        @Override
        public Spending spending() {
            return order.spending();
        }
    }
}
