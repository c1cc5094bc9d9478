package dev.turnout.python.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.routing.ConfigException;
import dev.turnout.routing.Price;
import dev.turnout.routing.internal.integration.ChatModelRoute;
import dev.turnout.wire.internal.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Runs routers for the parent process, which makes the model calls. Each line on standard input and output is the
 * number of a route or turn, a space and a JSON object. It ends when its input does, and so with its parent.
 */
public final class Child {
    private final PrintStream out;
    private final Map<String, ChatModelRoute> routes = new HashMap<>();
    private final Map<String, PipedTurn> turns = new ConcurrentHashMap<>();

    private Child(PrintStream out) {
        this.out = out;
    }

    public static void main(String[] args) throws IOException {
        Child child = new Child(System.out);
        System.setOut(System.err);
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8), 1 << 16);
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            int space = line.indexOf(' ');
            String id = line.substring(0, space);
            try {
                child.take(id, Json.MAPPER.readTree(line.substring(space + 1)));
            } catch (RuntimeException e) {
                child.refuse(id, e);
            }
        }
        Runtime.getRuntime().halt(0);
    }

    private void take(String id, JsonNode message) {
        switch (message.path("op").asString()) {
            case "route" -> route(id, message);
            case "drop" -> routes.remove(id);
            case "turn" -> {
                ChatModelRoute host =
                        Objects.requireNonNull(routes.get(message.path("route").asString()), "unknown route");
                PipedTurn turn = new PipedTurn(host, Messages.incoming(message), reply -> send(id, reply));
                turns.put(id, turn);
                Thread.ofVirtual()
                        .uncaughtExceptionHandler((thread, e) -> refuse(id, e))
                        .start(() -> {
                            turn.run();
                            turns.remove(id);
                        });
            }
            default -> {
                PipedTurn turn = turns.get(id);
                if (turn != null) {
                    turn.take(message);
                }
            }
        }
    }

    private void route(String id, JsonNode message) {
        List<ChatModelRoute.Model> models =
                message.path("models").valueStream().map(Child::model).toList();
        ObjectNode ready = Json.object().put("op", "ready");
        ArrayNode warnings = ready.putArray("warnings");
        routes.put(id, new ChatModelRoute(table(message.path("settings")), models, warnings::add));
        send(id, ready);
    }

    private static ChatModelRoute.Model model(JsonNode model) {
        String name = model.path("name").asString();
        String provider = model.path("provider").asString();
        Price price =
                model.hasNonNull("price") ? ChatModelRoute.price(name, table(model.path("price")), provider) : null;
        return new ChatModelRoute.Model(name, model.path("model").stringValue(null), provider, price);
    }

    private static Map<String, Object> table(JsonNode object) {
        return Json.MAPPER.convertValue(object, new TypeReference<>() {});
    }

    private void refuse(String id, Throwable fault) {
        PipedTurn turn = turns.remove(id);
        send(
                id,
                Json.object()
                        .put("op", "refused")
                        .put("message", fault instanceof ConfigException ? fault.getMessage() : fault.toString()));
        if (turn != null) {
            turn.abandon();
        }
    }

    private void send(String id, ObjectNode message) {
        byte[] json = Json.MAPPER.writeValueAsBytes(message);
        byte[] head = (id + " ").getBytes(UTF_8);
        byte[] line = Arrays.copyOf(head, head.length + json.length + 1);
        System.arraycopy(json, 0, line, head.length, json.length);
        line[line.length - 1] = '\n';
        out.write(line, 0, line.length);
        out.flush();
    }
}
