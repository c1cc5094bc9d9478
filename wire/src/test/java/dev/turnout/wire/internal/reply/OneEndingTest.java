package dev.turnout.wire.internal.reply;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.wire.Format;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Reply;
import dev.turnout.wire.Role;
import dev.turnout.wire.StopReason;
import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.ReplyShape;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Whatever a provider sends, and wherever it stops, a client gets exactly one ending. */
class OneEndingTest {
    private static final List<String> WORDS = List.of("a", "€ 😀", "line\nbreak", "\"{", "\\", "data: x\n\n");
    private static final List<JsonNode> ODD_VALUES = Stream.of(
                    "null",
                    "0",
                    "1",
                    "-1",
                    "2147483647",
                    "1e400",
                    "true",
                    "''",
                    "'x'",
                    "'error'",
                    "[]",
                    "{}",
                    "[{}]",
                    "[null]")
            .map(json -> Json.MAPPER.readTree(Upstream.json(json)))
            .toList();

    @Property(seed = "1", tries = 150)
    void aReplySurvivesEveryPairOfFormats(@ForAll long seed) {
        Random random = new Random(seed);
        Reply reply = anyReply(random);
        ReplyShape client = any(random, Trip.clients());
        Trip trip = Trip.of(Upstream.of(reply, any(random, Trip.clients())), client, () -> 1 + random.nextInt(90));
        assertThat(trip.reply())
                .usingRecursiveComparison()
                .ignoringFieldsMatchingRegexes(".*signature")
                .isEqualTo(reply);
        Seen seen = trip.seen();
        assertThat(seen.text()).isEqualTo(reply.text());
        assertThat(seen.calls())
                .containsExactlyElementsOf(reply.message().parts(Part.ToolCall.class).stream()
                        .map(call -> call.id() + " " + call.name() + " " + call.arguments())
                        .toList());
    }

    @Property(seed = "2", tries = 300)
    void aResponseCutBeforeItsEndingNeverSucceeds(@ForAll long seed) {
        Random random = new Random(seed);
        Upstream whole = Upstream.of(anyReply(random), any(random, Trip.clients()));
        int ending = whole.streams() && whole.format().equals(Format.OPENAI_CHAT)
                ? whole.text().indexOf("\"finish_reason\":\"")
                : whole.text().lastIndexOf('}');
        Upstream cut =
                new Upstream(whole.format(), whole.streams(), whole.text().substring(0, random.nextInt(ending)));
        Trip trip = cut.to(any(random, Trip.clients()));
        assertThat(trip.relay().ending()).isEqualTo(new ReplyEnding.Cut());
        assertThat(trip.seen().succeeded()).isFalse();
    }

    @Property(seed = "3", tries = 1500)
    void aDamagedResponseHasOneEnding(@ForAll long seed) {
        Random random = new Random(seed);
        Upstream healthy = Upstream.of(anyReply(random), any(random, Trip.clients()));
        List<String> pieces = new ArrayList<>(
                healthy.streams()
                        ? healthy.text()
                                .lines()
                                .filter(line -> line.startsWith("data: "))
                                .map(line -> line.substring(6))
                                .toList()
                        : List.of(healthy.text()));
        for (int faults = 1 + random.nextInt(4); faults > 0 && !pieces.isEmpty(); faults--) {
            damage(pieces, random);
        }
        String text = pieces.stream()
                .map(piece -> healthy.streams() ? "data: " + piece + "\n\n" : piece)
                .collect(Collectors.joining());
        ReplyFuzzer.checkRelay(
                healthy.format(), healthy.streams(), text.getBytes(UTF_8), any(random, Trip.clients()), 7);
    }

    private static void damage(List<String> events, Random random) {
        int at = random.nextInt(events.size());
        switch (random.nextInt(7)) {
            case 0 -> events.remove(at);
            case 1 -> events.add(random.nextInt(events.size()), events.get(at));
            case 2 -> Collections.swap(events, at, random.nextInt(events.size()));
            default -> {
                if (!events.get(at).equals(Upstream.DONE)) {
                    JsonNode event = Json.MAPPER.readTree(events.get(at));
                    replaceAnyValue(event, random);
                    events.set(at, event.toString());
                }
            }
        }
    }

    private static void replaceAnyValue(JsonNode node, Random random) {
        List<JsonNode> inner = node.valueStream()
                .filter(value -> value.isContainer() && !value.isEmpty())
                .toList();
        if (!inner.isEmpty() && (node.isArray() || random.nextInt(3) > 0)) {
            replaceAnyValue(any(random, inner), random);
        } else if (node instanceof ObjectNode object) {
            object.set(any(random, List.copyOf(object.propertyNames())), any(random, ODD_VALUES));
        }
    }

    private static Reply anyReply(Random random) {
        List<Part> parts = new ArrayList<>();
        if (random.nextBoolean()) {
            parts.add(new Part.Reasoning(any(random, WORDS), null));
        }
        if (random.nextBoolean()) {
            parts.add(new Part.Text(any(random, WORDS) + any(random, WORDS)));
        }
        int calls = random.nextInt(3);
        for (int call = 0; call < calls; call++) {
            parts.add(new Part.ToolCall(
                    "id" + call,
                    "read",
                    Json.object().put("path", any(random, WORDS)).toString()));
        }
        StopReason normal = calls > 0 ? StopReason.TOOL_CALLS : StopReason.END_TURN;
        StopReason reason = any(random, List.of(normal, normal, StopReason.LENGTH, StopReason.REFUSAL));
        Usage usage =
                new Usage(1 + random.nextInt(99), random.nextInt(99), random.nextInt(99), 0, 50, random.nextInt(50));
        return new Reply(new Message(Role.ASSISTANT, parts), reason, usage);
    }

    private static <T> T any(Random random, List<T> options) {
        return options.get(random.nextInt(options.size()));
    }
}
