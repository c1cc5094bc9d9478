package dev.turnout.wire.internal.reply;

import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Role;
import dev.turnout.wire.internal.ClientTool;
import dev.turnout.wire.internal.reply.codec.Block;
import dev.turnout.wire.internal.reply.codec.StreamEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gathers stream events into the reply's message. */
final class ReplyCollector {
    static final int EXCERPT_HEAD = 64 * 1024;
    static final int EXCERPT_TAIL = 16 * 1024;

    private final List<Draft> blocks = new ArrayList<>();
    private final List<Supplier<Part>> parts = new ArrayList<>();
    private boolean excerptOnly;
    private Consumer<String> onText = text -> {};

    private final class Draft {
        final Block kind;
        final StringBuilder text = new StringBuilder();
        Part.@Nullable Signature signature;

        Draft(Block kind) {
            this.kind = kind;
        }

        /** Cuts the middle out, once the text is longer than the excerpt by more than the slack. */
        void trim(int slack) {
            boolean cuttable =
                    kind instanceof Block.Text || (kind instanceof Block.Reasoning thought && !thought.signable());
            if (excerptOnly && cuttable && text.length() > EXCERPT_HEAD + EXCERPT_TAIL + slack) {
                text.delete(EXCERPT_HEAD, text.length() - EXCERPT_TAIL).trimToSize();
            }
        }

        Part part() {
            trim(0);
            String whole = text.toString();
            return switch (kind) {
                case Block.Text visible -> new Part.Text(whole);
                case Block.Reasoning reasoning -> new Part.Reasoning(whole, signature);
                case Block.Call call ->
                    new Part.ToolCall(
                            call.id(),
                            call.tool().name(),
                            arguments(call.tool(), whole),
                            call.tool().namespace(),
                            signature);
            };
        }
    }

    void keepExcerptOnly() {
        excerptOnly = true;
    }

    void onText(Consumer<String> listener) {
        onText = listener;
        blocks.stream()
                .filter(draft -> draft.kind instanceof Block.Text && !draft.text.isEmpty())
                .forEach(draft -> listener.accept(draft.text.toString()));
    }

    void accept(StreamEvent event) {
        switch (event) {
            case StreamEvent.Start start -> {
                Draft draft = new Draft(start.kind());
                blocks.add(draft);
                parts.add(draft::part);
            }
            case StreamEvent.Delta delta -> {
                Draft draft = blocks.get(delta.block());
                draft.text.append(delta.text());
                draft.trim(EXCERPT_TAIL);
                if (draft.kind instanceof Block.Text) {
                    onText.accept(delta.text());
                }
            }
            case StreamEvent.Signed sealed -> blocks.get(sealed.block()).signature = sealed.signature();
            case StreamEvent.Opaque opaque -> parts.add(opaque::part);
            case StreamEvent.End end -> {}
            case StreamEvent.Stop stop -> {}
            case StreamEvent.Failure failure -> {}
        }
    }

    Message message() {
        return new Message(
                Role.ASSISTANT,
                parts.stream().map(Supplier::get).filter(part -> !isEmpty(part)).toList());
    }

    private static boolean isEmpty(Part part) {
        return part.equals(new Part.Text("")) || part.equals(new Part.Reasoning("", null));
    }

    private static String arguments(ClientTool tool, String streamed) {
        String arguments = streamed.isBlank() ? "{}" : streamed;
        return tool.kind() == ClientTool.Kind.CUSTOM
                ? ClientTool.wrapInput(ClientTool.unwrapInput(arguments))
                : arguments;
    }
}
