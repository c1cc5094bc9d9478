package dev.turnout.acceptance.sdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.acceptance.sdk.SdkConversation.Answer;
import dev.turnout.acceptance.sdk.SdkConversation.Call;
import dev.turnout.gateway.TestGateway;
import dev.turnout.testkit.Api;
import dev.turnout.testkit.FakeError;
import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import dev.turnout.testkit.FakeUsage;
import dev.turnout.testkit.ReceivedRequest;
import dev.turnout.testkit.ReceivedRequest.ToolResult;
import dev.turnout.wire.Format;
import dev.turnout.wire.Formats;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class OfficialSdksTest {
    private static final String MODEL = "weak-model";
    private static final String THOUGHT = "Two cities need two calls";
    private static final FakeReply CALLS = FakeReply.text("Let me look.")
            .reasoning(THOUGHT)
            .andCall("weather", "{\"city\":\"Oslo\"}")
            .andCall("weather", "{\"city\":\"Łódź\"}");
    private static final FakeReply CONCLUSION =
            FakeReply.text("Snow in both ❄").usage(new FakeUsage(20, 80, 0, 0, 7, 0));

    @TempDir
    Path folder;

    static Stream<Arguments> pairs() {
        return Arrays.stream(Api.values())
                .flatMap(sdk -> Formats.ALL.stream().map(provider -> Arguments.of(sdk, provider)));
    }

    @ParameterizedTest(name = "{0} SDK, {1} provider")
    @MethodSource("pairs")
    void completeAToolLoop(Api sdk, Format provider) {
        try (TestGateway gateway = TestGateway.start(folder, TestGateway.routes(provider))) {
            toolLoops(sdk, gateway.origin.toString(), "direct", gateway.provider);
        }
    }

    /** The fake is the oracle for everything else, so the SDKs vouch for it too. */
    @ParameterizedTest
    @EnumSource
    void acceptTheFakeProviderItself(Api sdk) {
        try (FakeProvider provider = FakeProvider.builder().strict().start()) {
            toolLoops(sdk, provider.url(), MODEL, provider);
        }
    }

    @ParameterizedTest(name = "{0} SDK, {1} provider")
    @MethodSource("pairs")
    void raiseOnAStreamThatDoesNotFinish(Api sdk, Format provider) {
        try (TestGateway gateway =
                        TestGateway.start(folder, TestGateway.routes(provider, "failure_cooldown_ms = 0", ""));
                SdkConversation conversation = SdkConversation.open(sdk, gateway.origin.toString(), "direct")) {
            FakeError overloaded = FakeError.of(503, "Overloaded");
            for (FakeReply broken :
                    List.of(CONCLUSION.cutAfter(2), CONCLUSION.endAfter(2), CONCLUSION.errorAfter(2, overloaded))) {
                gateway.provider.enqueue(MODEL, broken);

                assertThatThrownBy(conversation::drain)
                        .isInstanceOfAny(com.openai.errors.SseException.class, com.anthropic.errors.SseException.class);
            }
            assertThat(gateway.provider.requestCount()).isEqualTo(3);
        }
    }

    private static void toolLoops(Api sdk, String origin, String model, FakeProvider provider) {
        for (boolean streamed : List.of(false, true)) {
            provider.enqueue(MODEL, CALLS, CONCLUSION);
            try (SdkConversation conversation = SdkConversation.open(sdk, origin, model)) {
                Answer first = conversation.next(streamed);
                assertThat(first.text()).isEqualTo("Let me look.");
                assertThat(first.calls()).extracting(Call::name).containsExactly("weather", "weather");
                first.calls().forEach(call -> conversation.addResult(call, "Snow in " + call.city()));

                assertThat(conversation.next(streamed)).isEqualTo(new Answer("Snow in both ❄", List.of(), 100, 80, 7));
            }
            ReceivedRequest second = provider.requests().getLast();
            assertThat(second.toolResults())
                    .extracting(ToolResult::text)
                    .containsExactly("Snow in Oslo", "Snow in Łódź");
            if (second.api() != Api.CHAT) {
                assertThat(second.reasoning()).containsExactly(THOUGHT);
            }
            assertThat(provider.refusals()).isEmpty();
        }
    }
}
