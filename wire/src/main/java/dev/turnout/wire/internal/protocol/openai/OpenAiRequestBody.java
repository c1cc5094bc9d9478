package dev.turnout.wire.internal.protocol.openai;

import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.request.codec.Quirk;
import dev.turnout.wire.internal.request.codec.Recipient;
import dev.turnout.wire.internal.request.codec.RequestBody;
import dev.turnout.wire.internal.request.codec.SettingTable;
import dev.turnout.wire.internal.request.codec.ToolChoice;
import java.util.Locale;
import java.util.stream.Stream;

/** The settings that OpenAI's two formats spell alike. */
public abstract class OpenAiRequestBody extends RequestBody {
    protected OpenAiRequestBody(Node root, Recipient target) {
        super(root, target);
    }

    @Override
    public boolean mayBeTrimmed() {
        return root.text("truncation").equals("auto")
                || !root.get("transforms").elements().isEmpty()
                || root.get("context_management").isArray();
    }

    @Override
    public boolean set(SettingTable.Kind kind, Node field) {
        return (kind == SettingTable.Kind.SAMPLING || (kind == SettingTable.Kind.OPENAI && target.has(Quirk.OPENAI)))
                && copy(field);
    }

    @Override
    public void setToolChoice(ToolChoice choice) {
        if (choice.name() != null) {
            root.put("tool_choice", forcedTool(choice.name()));
        } else if (choice.mode() != ToolChoice.Mode.UNSTATED) {
            root.put("tool_choice", choice.mode().name().toLowerCase(Locale.ROOT));
        }
        if (choice.serial()) {
            root.put("parallel_tool_calls", false);
        }
    }

    /** Fits the effort to the model, whoever asked for it. */
    protected final void fitEffort() {
        String asked = effort();
        if (asked != null && !asked.equals(target.destination().traits().nearestEffort(asked, false))) {
            setEffort(noting(asked, target.destination().traits().nearestEffort(asked, false)));
        }
    }

    protected abstract Node forcedTool(String name);

    protected final boolean mentionsJson() {
        return history().json().toLowerCase(Locale.ROOT).contains("json");
    }

    /** OpenAI's reasoning models take sampling settings only with reasoning off. */
    protected final void fitSampling() {
        if (target.has(Quirk.OPENAI_REASONER) ? !NO_EFFORT.equals(effort()) : target.has(Quirk.NO_SAMPLING)) {
            Stream.of("temperature", "top_p")
                    .filter(field -> root.get(field).number() != 1)
                    .forEach(field -> target.changes()
                            .drop(
                                    root,
                                    field,
                                    target.has(Quirk.OPENAI_REASONER)
                                            ? "this model refuses it while it reasons"
                                            : REFUSED));
        }
    }
}
