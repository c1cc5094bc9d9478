package dev.turnout.engine.internal.platform;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.wire.internal.protocol.Protocol;
import java.net.URLEncoder;
import org.jspecify.annotations.Nullable;

/**
 * Azure OpenAI. A target's id is the name of its deployment.
 *
 * @param apiVersion null for the v1 API, which has none
 */
public record Azure(@Nullable String apiVersion) implements Platform {
    @Override
    public String path(Protocol protocol, Protocol.Operation operation, String basePath, String model) {
        String root = basePath.replaceFirst("/openai(/v1)?$", "") + "/openai";
        String path = Platform.super.path(protocol, operation, "", model);
        if (apiVersion == null) {
            return root + "/v1" + path;
        }
        return root + (path.startsWith("/chat") ? "/deployments/" + URLEncoder.encode(model, UTF_8) : "") + path
                + "?api-version=" + URLEncoder.encode(apiVersion, UTF_8);
    }

    /** A key has a header of its own. A caller's forwarded token stays where it is. */
    @Override
    public Call prepare(Call call, Protocol.Operation operation, String model) {
        String key = call.headers().getOrDefault("authorization", "").replaceFirst("^Bearer ", "");
        if (!key.isEmpty() && !key.startsWith("eyJ")) {
            call.headers().remove("authorization");
            call.headers().put("api-key", key);
        }
        return call;
    }
}
