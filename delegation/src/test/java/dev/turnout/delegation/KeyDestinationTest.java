package dev.turnout.delegation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which key a provider really receives. */
class KeyDestinationTest extends Nursery {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            base_url: 'OTHER'                          |
            base_url: 'OTHER', key_env: OWN_KEY        | Bearer sk-own-0123456789
            base_url: 'OTHER', provider: xai           | Bearer sk-xai-0123456789
            base_url: 'URL'                            | Bearer sk-launcher-0123456789
            base_url: 'URL', provider: xai             | Bearer sk-xai-0123456789
            """)
    void aKeyGoesOnlyToTheHostThatItWasGivenFor(String option, String expected) throws IOException {
        environment.putAll(Map.of(
                "OPENAI_API_KEY",
                "sk-openai-0123456789",
                "XAI_API_KEY",
                "sk-xai-0123456789",
                "OWN_KEY",
                "sk-own-0123456789"));
        try (FakeProvider other = FakeProvider.start()) {
            FakeProvider asked = option.contains("OTHER") ? other : provider;
            asked.enqueue("m", FakeReply.text("done"));
            configure(
                    "delegation: {backend: model_map, backends: {model_map: {default: x, options: [{name: x, description: d, model: m, %s}]}}}"
                            .formatted(option.replace("OTHER", other.baseUrl())));

            assertThat(fields(run(), "status")).isEqualTo("completed");
            assertThat(asked.requests().getFirst().header("authorization")).isEqualTo(expected);
        }
    }

    @Test
    void aFallbackElsewhereGetsNoKey() throws IOException {
        environment.put("OPENAI_API_KEY", "sk-openai-0123456789");
        try (FakeProvider other = FakeProvider.start()) {
            provider.enqueue("main", FakeReply.error(401, "no"));
            other.enqueue("m", FakeReply.text("done"));
            configure("fallback_providers: [{model: m, base_url: '" + other.baseUrl() + "'}]");

            assertThat(fields(run(), "status")).isEqualTo("completed");
            assertThat(other.requests().getFirst().header("authorization")).isNull();
        }
    }
}
