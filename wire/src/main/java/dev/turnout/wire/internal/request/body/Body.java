package dev.turnout.wire.internal.request.body;

import dev.turnout.wire.internal.request.json.Node;
import dev.turnout.wire.internal.request.translate.Effort;
import dev.turnout.wire.internal.request.translate.OutputFormat;
import dev.turnout.wire.internal.request.translate.Quirk;
import dev.turnout.wire.internal.request.translate.Target;
import java.util.List;
import java.util.Locale;

/** A request body in the provider's format, open for edits. What no edit touches keeps its bytes. */
public abstract sealed class Body permits ChatBody, ResponsesBody, MessagesBody {
    static final String REFUSED = "this model refuses it";

    final Node root;
    final Target target;

    Body(Node root, Target target) {
        this.root = root;
        this.target = target;
    }

    public static Body of(Node root, Target target) {
        return switch (target.format()) {
            case OPENAI_CHAT -> new ChatBody(root, target);
            case OPENAI_RESPONSES -> new ResponsesBody(root, target);
            case ANTHROPIC_MESSAGES -> new MessagesBody(root, target);
        };
    }

    public final Node root() {
        return root;
    }

    /** The array of messages or items. */
    public Node history() {
        return root.get("messages");
    }

    /** The models' answers in the history, in order. */
    public abstract List<Step> steps();

    /** The calls and their results, in order. */
    public abstract List<CallMention> callMentions();

    public abstract void prependInstructions(String text);

    public abstract void setOutput(OutputFormat output);

    public abstract void setEffort(String effort);

    /** Repairs what another model, or a client written for one, left in the history. */
    public abstract void fitHistory();

    /** Drops or respells the client's settings that this model refuses. */
    public abstract void fitSettings();

    /** Settles what depends on the final settings. It adds no field that the target omits. */
    public abstract void finish(List<String> omitted);

    /** The fields that hold an output limit, the one to write first. */
    public abstract List<String> limitFields();

    /** Adds text to the final message if that is a user's, or else as a new one. */
    public final void appendNote(String text) {
        List<Node> entries = history().elements();
        if (entries.isEmpty() || !entries.getLast().text("role").equals("user")) {
            history().add(Node.object().put("role", "user").put("content", text));
            return;
        }
        Node last = entries.getLast();
        if (last.get("content").isArray()) {
            last.get("content").add(textBlock(text));
        } else {
            last.put("content", paragraphs(last.text("content"), text));
        }
    }

    Node textBlock(String text) {
        return Node.typed("text").put("text", text);
    }

    /** Puts text before what a field holds, whether that is a string, blocks or nothing. */
    final void prepend(Node holder, String field, String text) {
        if (holder.get(field).isArray()) {
            holder.get(field).addFirst(textBlock(text));
        } else {
            holder.put(field, paragraphs(text, holder.text(field)));
        }
    }

    static String paragraphs(String first, String second) {
        return first.isEmpty() || second.isEmpty() ? first + second : first + "\n\n" + second;
    }

    final boolean mentionsJson() {
        return history().json().toLowerCase(Locale.ROOT).contains("json");
    }

    final void demote(Node instruction) {
        instruction.put("role", "user");
        target.changes().add("sent a later system message as user text: this model takes none there");
    }

    /** OpenAI's reasoning models take sampling settings only with reasoning off. */
    final void fitOpenAiSampling() {
        if (target.has(Quirk.OPENAI_REASONER) && !Effort.NONE.equals(Effort.of(target.format(), root))) {
            for (String field : List.of("temperature", "top_p")) {
                if (root.get(field).number() != 1) {
                    target.changes().drop(root, field, "this model refuses it while it reasons");
                }
            }
        }
    }
}
