package dev.turnout.wire.internal.reply;

import dev.turnout.wire.StopReason;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.WireException;
import dev.turnout.wire.internal.json.JsonProgress;
import dev.turnout.wire.internal.reply.codec.Block;
import dev.turnout.wire.internal.reply.codec.ReplyCodec;
import dev.turnout.wire.internal.reply.codec.StreamEvent;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Feeds an encoder one block at a time, holding back the fragments of blocks that overlap the open one. */
final class BlockSequencer {
    private final ReplyCodec.Encoder encoder;
    private final List<Turn> turns = new ArrayList<>();
    private int current;

    /** A block's turn at the encoder. */
    private static final class Turn {
        final Block kind;
        final JsonProgress arguments = new JsonProgress();
        StringBuilder held = new StringBuilder();
        boolean shown;
        boolean ended;

        Turn(Block kind) {
            this.kind = kind;
        }
    }

    BlockSequencer(ReplyCodec.Encoder encoder) {
        this.encoder = encoder;
    }

    void accept(StreamEvent event, @Nullable Usage usage) {
        switch (event) {
            case StreamEvent.Start start -> start(start.kind());
            case StreamEvent.Delta delta -> delta(delta.block(), delta.text());
            case StreamEvent.End end -> end(end.block());
            case StreamEvent.Stop stop -> stop(stop.reason(), usage);
            case StreamEvent.Signed sealed -> {}
            case StreamEvent.Opaque opaque -> {}
            case StreamEvent.Failure failure -> {}
        }
    }

    private void start(Block kind) {
        turns.add(new Turn(kind));
        advance();
    }

    private void delta(int block, String text) {
        Turn turn = turns.get(block);
        if (block < current) {
            if (!text.isBlank()) {
                throw new WireException("a tool call's arguments went on after their end");
            }
            return;
        }
        if (turn.kind instanceof Block.Call) {
            turn.arguments.add(text);
        }
        turn.held.append(text);
        advance();
    }

    private void end(int block) {
        turns.get(block).ended = true;
        advance();
    }

    private void stop(StopReason reason, @Nullable Usage usage) {
        boolean cutShort = reason == StopReason.LENGTH || reason == StopReason.REFUSAL;
        for (; current < turns.size(); current++) {
            Turn turn = turns.get(current);
            show(turn);
            boolean unfinished = turn.kind instanceof Block.Call ? !turn.arguments.closed() : isLast();
            close(turn, cutShort && unfinished);
        }
        encoder.stop(reason, usage);
    }

    /** The last block stays open, because only the stop reason tells whether it was cut short. */
    private void advance() {
        for (; ; current++) {
            Turn turn = turns.get(current);
            show(turn);
            // Chat never ends a call, but arguments that have closed their bracket can take no more.
            if (isLast() || !(turn.ended || turn.arguments.closed())) {
                return;
            }
            close(turn, false);
        }
    }

    private boolean isLast() {
        return current == turns.size() - 1;
    }

    /** Text blocks start with their first words: Anthropic refuses an empty one when the client sends it back. */
    private void show(Turn turn) {
        if (!turn.shown && (turn.kind instanceof Block.Call || !turn.held.isEmpty())) {
            turn.shown = true;
            encoder.start(turn.kind);
        }
        if (!turn.held.isEmpty()) {
            encoder.delta(turn.held.toString());
            turn.held = new StringBuilder();
        }
    }

    private void close(Turn turn, boolean cutShort) {
        if (turn.kind instanceof Block.Call && turn.arguments.blank()) {
            encoder.delta("{}");
        }
        if (turn.shown) {
            encoder.end(cutShort);
        }
    }
}
