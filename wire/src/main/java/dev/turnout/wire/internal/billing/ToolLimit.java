package dev.turnout.wire.internal.billing;

import dev.turnout.wire.internal.json.Node;
import java.util.Set;
import java.util.function.Consumer;

/**
 * How often a provider may run one of its own tools, where its API takes such a limit.
 *
 * @param items what one use may be billed as
 * @param advisor whether each use runs another model
 * @param uses the request's own limit, or else the one that it is given when its cost needs a bound
 */
public record ToolLimit(Set<BilledItem> items, boolean advisor, int uses) {
    private static final int DEFAULT_USES = 30;
    private static final int DEFAULT_ADVISOR_USES = 3;
    private static final int MOST_USES = 1000;

    /** The field of a body that sets a limit, or would. */
    public record Field(Node holder, String name, ToolLimit limit) {
        public static Field of(Node holder, String name, Set<BilledItem> items, boolean advisor) {
            Node own = holder.get(name);
            int uses = own.isNumber()
                    ? (int) Math.clamp(own.number(), 0, MOST_USES)
                    : advisor ? DEFAULT_ADVISOR_USES : DEFAULT_USES;
            return new Field(holder, name, new ToolLimit(items, advisor, uses));
        }

        /** Writes the limit, at no more than {@code most}. */
        public void cap(int most, Consumer<String> changes) {
            int uses = Math.min(limit.uses, most);
            if (holder.get(name).number() != uses) {
                holder.put(name, uses);
                changes.accept(
                        "set " + name + " to " + uses + ": the spending limit needs a bound on the provider's tools");
            }
        }
    }
}
