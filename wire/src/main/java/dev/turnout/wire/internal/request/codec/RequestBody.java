package dev.turnout.wire.internal.request.codec;

import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.json.SafeNames;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A request body in the provider's format, open for edits. What no edit touches keeps its bytes. */
public abstract class RequestBody extends RequestView {
    public static final String REFUSED = "this model refuses it";

    protected final Recipient target;

    protected RequestBody(Node root, Recipient target) {
        super(root);
        this.target = target;
    }

    /** The array of messages or items. */
    public Node history() {
        return root.get(historyField());
    }

    /** The models' answers in the history, in order. */
    public List<AssistantStep> steps() {
        return List.of();
    }

    /** The calls and their results, in order. */
    public List<ToolCallRef> toolCalls() {
        return List.of();
    }

    /** Whether a past call may keep this id. */
    public boolean takesCallId(String id) {
        return SafeNames.isPlain(id, 64);
    }

    /** Whether a call may have the id of one in an earlier step. */
    public boolean callIdsMayRepeat() {
        return false;
    }

    /** A valid id in place of another, given a digest to make it from. */
    public String newCallId(String id, String digest) {
        return (id.isEmpty() ? "call" : SafeNames.plain(id, 23)) + "_" + digest.substring(0, 16);
    }

    /** The entries that stand for earlier history, and that only their issuer can read. */
    public List<Node> compactions() {
        return List.of();
    }

    /** Whether signed reasoning is only a reference to something that the provider was told not to store. */
    public boolean lacksContent(Node signature) {
        return false;
    }

    public void setModel(String model) {
        root.put("model", model);
    }

    public void setStream(boolean streamed) {
        if (root.get("stream").isTrue() != streamed) {
            root.put("stream", streamed);
        }
    }

    /** Sets a field of a client of another format, and says whether this format has a place for it. */
    public abstract boolean set(SettingTable.Kind kind, Node field);

    public abstract void setToolChoice(ToolChoice choice);

    /** Asks for a readable summary of the reasoning, where a client of another format did. */
    public void showReasoningSummary() {}

    /** Sets the effort of a client of another format. */
    public final void carryEffort(String asked) {
        if (!target.has(Quirk.REASONS) && !target.has(Quirk.NO_REASONING)) {
            target.changes().add("dropped the reasoning effort: this model is not known to take one");
        } else if (!target.has(Quirk.NO_REASONING) || !NO_EFFORT.equals(asked)) {
            setEffort(noting(asked, sureEffort(asked)));
        }
    }

    /** The nearest effort that the model is sure to take. */
    protected String sureEffort(String asked) {
        return target.destination().traits().nearestEffort(asked, true);
    }

    protected final String noting(String asked, String sent) {
        if (!asked.equals(sent)) {
            target.changes().add("sent reasoning effort " + SafeNames.shown(asked) + " as " + sent);
        }
        return sent;
    }

    /** Asks a model that cannot continue its own message to go on in a new one. */
    protected final void answerPrefill() {
        List<Node> entries = history().elements();
        if (target.has(Quirk.NO_PREFILL)
                && !entries.isEmpty()
                && entries.getLast().text("role").equals("assistant")) {
            appendNote("Continue your last message from exactly where it stops, and repeat none of it.");
            target.changes().add("asked the model to continue the last message: it takes no prefill");
        }
    }

    public abstract void prependInstructions(String text);

    public abstract void setOutput(OutputFormat output);

    public abstract void setEffort(String effort);

    /** Repairs what another model, or a client written for one, left in the history. */
    public void fitHistory() {}

    /** Drops or respells the client's settings that this model refuses. */
    public void fitSettings() {}

    /** Settles what depends on the final settings. It adds no field that the target omits. */
    public void finish() {}

    /** The fields that hold an output limit, the one to write first. */
    public abstract List<String> limitFields();

    /** The output limit of a request that has none, if this format needs one. */
    public @Nullable Integer requiredLimit() {
        return null;
    }

    public int lowestLimit() {
        return 0;
    }

    /** The object that holds the output limit and the sampling settings. */
    public Node settings() {
        return root;
    }

    /** Adds text to the final message if that is a user's, or else as a new one. */
    public final void appendNote(String text) {
        addNote(text, null);
    }

    /** The same for the history as it stood before an entry. */
    public final void addNote(String text, @Nullable Node before) {
        List<Node> entries = history().elements();
        int end = before == null ? entries.size() : entries.indexOf(before);
        if (end > 0 && entries.get(end - 1).text("role").equals("user")) {
            addText(entries.get(end - 1), text);
        } else if (before == null) {
            history().add(userEntry(text));
        } else {
            before.insertBefore(userEntry(text));
        }
    }

    protected Node userEntry(String text) {
        return Node.object().put("role", "user").put("content", text);
    }

    protected void addText(Node entry, String text) {
        if (entry.get("content").isArray()) {
            entry.get("content").add(textBlock(text));
        } else {
            entry.put("content", paragraphs(entry.text("content"), text));
        }
    }

    public Node textBlock(String text) {
        return Node.typed("text").put("text", text);
    }

    /** Puts text before what a field holds, whether that is a string, blocks or nothing. */
    protected final void prepend(Node holder, String field, String text) {
        if (holder.get(field).isArray()) {
            holder.get(field).addFirst(textBlock(text));
        } else {
            holder.put(field, paragraphs(text, holder.text(field)));
        }
    }

    public static String paragraphs(String first, String second) {
        return first.isEmpty() || second.isEmpty() ? first + second : first + "\n\n" + second;
    }

    public final void demote(Node instruction) {
        instruction.put("role", "user");
        target.changes().add("sent a later system message as user text: this model takes none there");
    }

    protected final boolean copy(Node field) {
        root.put(field.key(), field);
        return true;
    }
}
