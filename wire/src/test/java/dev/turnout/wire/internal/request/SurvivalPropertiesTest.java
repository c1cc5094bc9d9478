package dev.turnout.wire.internal.request;

import static dev.turnout.wire.internal.request.Trip.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.wire.Conversation;
import dev.turnout.wire.Format;
import dev.turnout.wire.Formats;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Request;
import dev.turnout.wire.Role;
import dev.turnout.wire.Tool;
import dev.turnout.wire.internal.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class SurvivalPropertiesTest {
    private static final List<String> WORDS = List.of(
            "plain", "\"quoted\"", "back\\slash", "line\nbreak", "€日本😀", "\u0001", "{\"a\": [1]}", "</x>", ", ");

    @Property(tries = 60, seed = "20261225")
    void aConversationSurvivesEveryFormatPair(@ForAll long seed) {
        Conversation original = conversation(new Random(seed));
        for (Format from : Formats.ALL) {
            ClientRequest client = sentAs(from, Request.of(original));
            for (Format to : Formats.ALL) {
                Conversation arrived = sentAs(to, Request.from(client)).conversation();

                assertThat(Gist.of(arrived)).as("%s to %s", from, to).isEqualTo(Gist.of(original));
                assertThat(arrived.messages().getFirst().role()).isEqualTo(Role.SYSTEM);
                assertThat(callNames(arrived)).isEqualTo(callNames(original));
                assertThat(arrived.tools().stream().map(SurvivalPropertiesTest::comparable))
                        .containsExactlyElementsOf(original.tools());
            }
        }
    }

    private static ClientRequest sentAs(Format format, Request request) {
        return ClientRequest.parse(
                format, new Trip(request).to(format).request().body());
    }

    private static Tool comparable(Tool tool) {
        return new Tool(tool.name(), tool.description(), tool.schema(), Boolean.TRUE.equals(tool.strict()), null);
    }

    private static List<String> callNames(Conversation conversation) {
        return conversation.messages().stream()
                .flatMap(message -> message.parts(Part.ToolCall.class).stream())
                .map(Part.ToolCall::name)
                .toList();
    }

    private static Conversation conversation(Random random) {
        List<Tool> tools = new ArrayList<>();
        for (int i = random.nextInt(1, 4); i > 0; i--) {
            String schema = json("{'type':'object','properties':{'z':{'maximum':1e" + i + "},'a':{}}}");
            tools.add(new Tool("tool_" + i, text(random), schema, random.nextBoolean(), null));
        }
        List<Message> messages = new ArrayList<>(List.of(Message.of(Role.SYSTEM, text(random)), user(random)));
        for (int step = random.nextInt(6); step > 0; step--) {
            List<Part> answer = new ArrayList<>();
            List<Part> results = new ArrayList<>();
            int calls = random.nextInt(4);
            if (calls == 0 || random.nextBoolean()) {
                answer.add(new Part.Text(text(random)));
            }
            for (int i = 0; i < calls; i++) {
                String id = "call_" + step + "_" + i;
                String arguments = Json.object()
                        .put("a", text(random))
                        .put("z", random.nextLong())
                        .toString();
                answer.add(new Part.ToolCall(
                        id, tools.get(random.nextInt(tools.size())).name(), arguments));
                results.add(new Part.ToolResult(id, text(random)));
            }
            messages.add(new Message(Role.ASSISTANT, answer));
            messages.add(calls == 0 ? user(random) : new Message(Role.USER, results));
            if (random.nextInt(4) == 0) {
                messages.add(Message.of(random.nextBoolean() ? Role.DEVELOPER : Role.USER, text(random)));
            }
        }
        return new Conversation(messages, tools);
    }

    private static Message user(Random random) {
        List<Part> parts = new ArrayList<>();
        for (int i = random.nextInt(1, 4); i > 0; i--) {
            parts.add(
                    switch (random.nextInt(6)) {
                        case 0 -> new Part.Image("https://example.com/" + i + ".png", null);
                        case 1 -> new Part.Image("data:image/webp;base64,AAA" + i, null);
                        case 2 -> new Part.Document("data:application/pdf;base64,AAA" + i, "a.pdf");
                        default -> new Part.Text(text(random));
                    });
        }
        return new Message(Role.USER, parts);
    }

    private static String text(Random random) {
        return random.ints(random.nextInt(1, 5), 0, WORDS.size())
                .mapToObj(WORDS::get)
                .collect(Collectors.joining(" "));
    }
}
