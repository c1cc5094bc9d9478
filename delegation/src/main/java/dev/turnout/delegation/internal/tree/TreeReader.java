package dev.turnout.delegation.internal.tree;

import dev.turnout.delegation.progress.Subagent;
import dev.turnout.ledger.internal.Delegations;
import dev.turnout.ledger.internal.Ledger;
import dev.turnout.wire.internal.Json;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The trees of every process that shares a ledger, as an onlooker sees and steers them. */
public record TreeReader(Ledger ledger) {
    /** The latest trees' ids, newest first: those of one key, or with null everyone's. */
    public List<String> latest(@Nullable String key, int limit) {
        return ledger.delegations().trees(key, limit);
    }

    /** A tree's children at every depth, as they were at most a moment ago. */
    public List<Subagent> children(String treeId) {
        return ledger.delegations().children(treeId).stream()
                .map(TreeReader::read)
                .sorted(Comparator.comparing(Subagent::started).thenComparingInt(Subagent::taskIndex))
                .toList();
    }

    /** Asks for a child, or with null a whole tree, to be stopped. False if that is not running. */
    public boolean stop(String treeId, @Nullable String childId) {
        return ask(new Delegations.Wish(treeId, childId, null));
    }

    public boolean steer(String treeId, String childId, String message) {
        return ask(new Delegations.Wish(treeId, childId, message));
    }

    private boolean ask(Delegations.Wish wish) {
        return children(wish.treeId()).stream()
                        .anyMatch(child -> child.running()
                                && (wish.childId() == null || child.id().equals(wish.childId())))
                && ledger.delegations().request(wish);
    }

    private static Subagent read(Delegations.Child row) {
        ObjectNode state = (ObjectNode) Json.MAPPER.readTree(row.body());
        // Rows of schema 4 have neither.
        state.putIfAbsent("messagesRead", state.numberNode(0));
        state.putIfAbsent("knownCostUsd", state.numberNode(state.path("costUsd").decimalValue(BigDecimal.ZERO)));
        if (!row.running() && state.path("ended").isNull()) {
            state.put("status", "unknown")
                    .put("activity", "its process ended first")
                    .set("ended", state.get("started"));
        }
        return Json.MAPPER.treeToValue(state, Subagent.class);
    }
}
