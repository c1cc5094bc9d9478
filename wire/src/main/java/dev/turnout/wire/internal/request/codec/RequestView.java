package dev.turnout.wire.internal.request.codec;

import dev.turnout.wire.internal.billing.BillingOptions;
import dev.turnout.wire.internal.billing.ToolLimit;
import dev.turnout.wire.internal.json.Node;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads what a request body asks for, without decoding its conversation. */
public abstract class RequestView {
    public static final String NO_EFFORT = "none";

    /**
     * A block that holds more than its bytes say.
     *
     * @param data its content in Base64 or its address; empty if only the provider has it
     */
    public record Attachment(boolean image, String data) {}

    protected final Node root;

    protected RequestView(Node root) {
        this.root = root;
    }

    public final Node root() {
        return root;
    }

    public String historyField() {
        return "messages";
    }

    /** The reasoning effort that it asks for; null if it leaves that to the model. */
    public @Nullable String effort() {
        return null;
    }

    public boolean asksForReasoning() {
        return effort() != null && !NO_EFFORT.equals(effort());
    }

    /** Null for plain text. */
    public @Nullable OutputFormat outputFormat() {
        return null;
    }

    /** Null for any other block. */
    public @Nullable Attachment attachment(Node block) {
        return null;
    }

    public final boolean hasImage() {
        return hasImage(root.get(historyField()));
    }

    public BillingOptions billing() {
        return BillingOptions.of(
                root, toolLimits().stream().map(ToolLimit.Field::limit).toList());
    }

    /** The fields that limit the provider's own tools, whether or not they are set. */
    public List<ToolLimit.Field> toolLimits() {
        return List.of();
    }

    /** Whether it continues a history or uses a prompt that the provider holds. */
    public boolean refersToStoredPrompt() {
        return false;
    }

    /** Whether the provider may leave out parts of the prompt. */
    public boolean mayBeTrimmed() {
        return false;
    }

    /** Whether a block may differ from turn to turn, or be left out of the prompt. */
    public boolean isTransient(Node block) {
        return block.get("defer_loading").isTrue();
    }

    private boolean hasImage(Node value) {
        Attachment attachment = value.isObject() ? attachment(value) : null;
        if (attachment != null) {
            return attachment.image();
        }
        return (value.isObject() ? value.members() : value.elements())
                .stream()
                        .anyMatch(inner -> (inner.isArray() || inner.isObject())
                                && !inner.key().equals("input")
                                && hasImage(inner));
    }
}
