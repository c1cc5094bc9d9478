package dev.turnout.acceptance.sdk;

import com.openai.client.OpenAIClient;
import com.openai.client.okhttp.OpenAIOkHttpClient;
import com.openai.core.JsonValue;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;

/** What the two APIs of OpenAI's SDK share. */
abstract class OpenAiConversation implements SdkConversation {
    static final Map<String, JsonValue> SCHEMA =
            Map.of("type", JsonValue.from("object"), "properties", JsonValue.from(PROPERTIES));

    final OpenAIClient client;

    OpenAiConversation(String origin) {
        client = OpenAIOkHttpClient.builder()
                .baseUrl(origin + "/v1")
                .apiKey("dummy")
                .maxRetries(0)
                .responseValidation(true)
                .build();
    }

    static Call call(String id, String name, String arguments) {
        return new Call(
                id, name, JsonMapper.shared().readTree(arguments).get("city").asString());
    }

    @Override
    public void close() {
        client.close();
    }
}
