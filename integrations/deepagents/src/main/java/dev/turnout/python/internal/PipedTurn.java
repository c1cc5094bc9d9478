package dev.turnout.python.internal;

import dev.turnout.routing.CallException;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.internal.integration.ChatModelCall;
import dev.turnout.routing.internal.integration.ChatModelRoute;
import dev.turnout.routing.internal.integration.ChatModelTurn;
import dev.turnout.routing.internal.integration.FrameworkRequest;
import dev.turnout.wire.internal.Json;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.util.RawValue;

/** A turn whose calls the parent makes. Replies and their tokens stay there; a call's number stands for them. */
final class PipedTurn {
    private final Consumer<ObjectNode> parent;
    private final ChatModelTurn<Integer, Integer> turn;
    private final List<ChatModelCall<Integer, Integer>> calls = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Receipt> complete = new CompletableFuture<>();

    PipedTurn(ChatModelRoute host, FrameworkRequest incoming, Consumer<ObjectNode> parent) {
        this.parent = parent;
        this.turn = host.begin(incoming, this::start, complete::complete);
    }

    /** Returns when the receipt is complete. */
    void run() {
        ChatModelTurn.Ending<Integer> ending =
                turn.run(call -> parent.accept(message("serve").put("call", call)));
        ObjectNode end = switch (ending) {
            case ChatModelTurn.Served<Integer> served -> message("served").put("call", served.response());
            case ChatModelTurn.Said<Integer> said -> message("said").put("text", said.text());
            case ChatModelTurn.Failed<Integer> failed ->
                message("failed")
                        .put("call", calls.indexOf(failed.call()))
                        .put("message", failed.cause().getMessage());
        };
        parent.accept(with(end, ending.receipt()));
        if (!ending.receipt().complete()) {
            parent.accept(with(message("receipt"), complete.join()));
        }
    }

    void abandon() {
        turn.abandon();
    }

    void take(JsonNode message) {
        String op = message.path("op").asString();
        if (op.equals("abandon")) {
            abandon();
            return;
        }
        int number = message.path("call").intValue();
        ChatModelCall<Integer, Integer> call = calls.get(number);
        switch (op) {
            case "output" -> call.emit(number, true);
            case "reply" -> {
                message.path("changes").forEach(change -> call.change(change.asString()));
                call.complete(number, Messages.reply(message));
            }
            case "http_error" ->
                call.refuse(
                        message.path("status").intValue(), message.path("text").asString(), null);
            case "error" ->
                call.fail(CallException.Kind.valueOf(message.path("kind").asString()));
            default -> throw new IllegalArgumentException("unknown operation " + op);
        }
    }

    private void start(ChatModelCall<Integer, Integer> call) {
        calls.add(call);
        int number = calls.indexOf(call);
        ObjectNode order = message("call")
                .put("call", number)
                .put("target", call.target().name())
                .put("judge", call.judge());
        parent.accept(order.setAll(Messages.ask(call.ask())));
        call.onCancel(() -> parent.accept(message("cancel").put("call", number)));
    }

    private static ObjectNode message(String op) {
        return Json.object().put("op", op);
    }

    private static ObjectNode with(ObjectNode message, Receipt receipt) {
        return message.putRawValue("receipt", new RawValue(receipt.toJson()));
    }
}
