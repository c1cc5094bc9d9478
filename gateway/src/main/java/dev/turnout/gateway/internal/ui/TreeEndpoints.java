package dev.turnout.gateway.internal.ui;

import dev.turnout.delegation.internal.settings.Home;
import dev.turnout.delegation.internal.tree.TreeReader;
import dev.turnout.delegation.progress.Subagent;
import dev.turnout.engine.internal.Engine;
import dev.turnout.gateway.internal.http.ApiException;
import dev.turnout.ledger.internal.ReceiptFilter;
import dev.turnout.ledger.internal.Receipts;
import dev.turnout.routing.Receipt;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The delegations of every process that shares the ledger. */
record TreeEndpoints(Engine engine, Home home) {
    private static final int LONGEST_DIFF = 256 * 1024;
    private static final int MOST_TREES = 100;
    private static final int MOST_CHILDREN = 200;
    private static final int MOST_TURNS = 2000;
    private static final int LONGEST_MESSAGE = 10_000;

    JsonNode latest(RequestParameters query) throws ApiException {
        int wanted = query.count("trees", 5, MOST_TREES);
        List<String> ids = trees().latest(null, wanted + 1);
        ObjectNode answer = Json.object().put("more", ids.size() > wanted && wanted < MOST_TREES);
        answer.putArray("trees")
                .addAll(ids.stream().limit(wanted).map(this::tree).toList());
        return answer;
    }

    /** Without a {@code child}, the whole tree. */
    JsonNode stop(RequestParameters query) throws ApiException {
        JsonNode body = query.body(List.of("tree", "child"));
        return asked(
                trees().stop(RequestParameters.text(body, "tree"), RequestParameters.textOrNull(body, "child")),
                "interrupt_requested");
    }

    JsonNode steer(RequestParameters query) throws ApiException {
        JsonNode body = query.body(List.of("tree", "child", "message"));
        String message = RequestParameters.text(body, "message");
        if (message.length() > LONGEST_MESSAGE) {
            throw RequestParameters.invalidBody("the message is longer than 10,000 characters; shorten it");
        }
        return asked(
                trees().steer(RequestParameters.text(body, "tree"), RequestParameters.text(body, "child"), message),
                "queued");
    }

    /** A checked task's attempts, its check's output and its diff. Those two quote the user's files. */
    JsonNode work(RequestParameters query) throws ApiException {
        String id = query.required("child");
        Subagent child = trees().children(query.required("tree")).stream()
                .filter(each -> each.id().equals(id) && each.checked() != null)
                .findFirst()
                .orElseThrow(() -> ApiException.notFound(
                        "task_not_found", "there is no such checked task; they are kept for seven days"));
        Subagent.Checked checked = Objects.requireNonNull(child.checked());
        ObjectNode work = Json.object()
                .put("verification", checked.verification())
                .put("command", checked.command())
                .put("output", checked.output())
                .put("applied", checked.applied())
                .put("diff_file", checked.diff())
                .put("diff", checked.diff() == null ? null : diff(Path.of(checked.diff())));
        engine.ledger()
                .receipts()
                .find(child.receiptId())
                .ifPresent(receipt -> work.set(
                        "attempts",
                        Json.MAPPER
                                .readTree(receipt.toJson())
                                .at("/task")
                                .path("attempts")
                                .valueStream()
                                .collect(work::arrayNode, ArrayNode::add, ArrayNode::addAll)));
        return work;
    }

    /** Null unless it is a patch of moderate size in this home. The ledger may be shared with other machines. */
    private @Nullable String diff(Path file) {
        try {
            Path real = file.toRealPath();
            boolean shown = real.startsWith(home.folder().toRealPath())
                    && real.toString().endsWith(".patch")
                    && Files.size(real) <= LONGEST_DIFF;
            return shown ? new String(Files.readAllBytes(real), StandardCharsets.UTF_8) : null;
        } catch (IOException gone) {
            return null;
        }
    }

    /** A killed process may have stored turns after its last word about the child, and may have been in a call. */
    private Subagent withStoredCost(Subagent child) {
        if (!child.status().equals("unknown")) {
            return child;
        }
        List<Receipt> turns =
                engine
                        .ledger()
                        .receipts()
                        .newest(ReceiptFilter.ALL.withParent(child.receiptId()), null, MOST_TURNS)
                        .stream()
                        .filter(part -> !Receipts.isTask(part))
                        .toList();
        return new Subagent(
                child.id(),
                child.treeId(),
                child.parentId(),
                child.taskIndex(),
                child.receiptId(),
                child.goal(),
                child.status(),
                child.activity(),
                child.label(),
                child.model(),
                turns.size(),
                null,
                child.started(),
                child.ended(),
                child.transcript(),
                turns.stream().map(Receipt::knownCostUsd).reduce(BigDecimal.ZERO, BigDecimal::add),
                child.messagesRead(),
                null);
    }

    private ObjectNode tree(String id) {
        List<Subagent> children =
                trees().children(id).stream().map(this::withStoredCost).toList();
        ObjectNode tree = Json.object()
                .put("id", id)
                .put(
                        "started",
                        children.isEmpty()
                                ? null
                                : children.getFirst().started().toString())
                .put("count", children.size())
                .put("running", children.stream().filter(Subagent::running).count())
                .put("unpriced", children.stream().anyMatch(child -> child.costUsd() == null))
                .put(
                        "known_cost_usd",
                        children.stream().map(Subagent::knownCostUsd).reduce(BigDecimal.ZERO, BigDecimal::add));
        // Of a huge tree, those that still run or went wrong matter most.
        Set<Subagent> shown = children.stream()
                .sorted(Comparator.comparingInt(
                        child -> child.running() ? 0 : child.status().equals("completed") ? 2 : 1))
                .limit(MOST_CHILDREN)
                .collect(Collectors.toSet());
        tree.putArray("children")
                .addAll(children.stream()
                        .filter(shown::contains)
                        .map(this::child)
                        .toList());
        return tree;
    }

    private ObjectNode child(Subagent child) {
        return Json.object()
                .put("id", child.id())
                .put("parent", child.parentId())
                .put("receipt", child.receiptId())
                .put("goal", child.goal())
                .put("status", refused(child) ? "refused" : child.status())
                .put("activity", child.activity())
                .put("label", child.label())
                .put("model", child.model())
                .put("turns", child.apiCalls())
                .put("cost_usd", child.costUsd())
                .put("known_cost_usd", child.knownCostUsd())
                .put("messages_read", child.messagesRead())
                .put(
                        "verification",
                        child.checked() == null ? null : child.checked().verification())
                .put(
                        "seconds",
                        child.elapsed(engine.providers().clock().instant()).toSeconds());
    }

    /** A refusal and a crash share their status, and only the receipt tells them apart. */
    private boolean refused(Subagent child) {
        return child.status().equals("error")
                && engine.ledger()
                        .receipts()
                        .find(child.receiptId())
                        .filter(receipt -> receipt.outcome() == Receipt.Result.REFUSED)
                        .isPresent();
    }

    private static JsonNode asked(boolean running, String status) throws ApiException {
        if (!running) {
            throw ApiException.invalid(409, "not_running", "it is no longer running, so nothing was sent");
        }
        return Json.object().put("status", status);
    }

    private TreeReader trees() {
        return new TreeReader(engine.ledger());
    }
}
