package dev.turnout.wire.internal.reply;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventStreamParserTest {
    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r"})
    void eventsAreTheSameWhereverTheBytesAreSplit(String lineEnd) {
        byte[] bytes =
                "\uFEFFdata: €\n\n: ping\n\nevent: lost\n\nevent:two\nid: 1\ndata:a\ndata\ndata:  b\ndatum: c\n\ndata: last"
                        .replace("\n", lineEnd)
                        .getBytes(UTF_8);
        for (int split = 0; split <= bytes.length; split++) {
            List<String> events = new ArrayList<>();
            EventStreamParser parser =
                    new EventStreamParser((name, data) -> events.add(name + "|" + new String(data, UTF_8)));
            parser.feed(Arrays.copyOfRange(bytes, 0, split));
            parser.feed(Arrays.copyOfRange(bytes, split, bytes.length));
            assertThat(events).containsExactly("|€", "two|a\n\n b");
            parser.flush();
            assertThat(events).hasSize(3).endsWith("|last");
        }
    }

    @Test
    void aCharacterSplitBetweenEventsArrivesWhole() {
        Upstream upstream = Upstream.chat(
                Upstream.delta("{'content':'a\\ud83d'}"), Upstream.delta("{'content':'\\ude00b'}"), Upstream.DONE);
        for (Trip trip : upstream.toEveryClient()) {
            assertThat(trip.seen().text())
                    .isEqualTo("a😀b")
                    .isEqualTo(trip.reply().text());
        }
    }
}
