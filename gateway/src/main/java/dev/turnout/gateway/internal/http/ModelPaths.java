package dev.turnout.gateway.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.internal.net.RFC3986;
import java.net.URLDecoder;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Knows a model call under the other spellings that clients and providers accept, so that none passes as a raw call. */
final class ModelPaths {
    private static final Pattern CALL = Pattern.compile(
            ".*/(chat/completions)|(?:.*/v1)?/(messages(?:/count_tokens)?|responses(?:/input_tokens|/compact)?)");

    private ModelPaths() {}

    /** The path under {@code /v1} that a model call stands for. Any other path is returned as it is. */
    static String canonical(String method, String path) {
        if (!method.equals("POST")) {
            return path;
        }
        try {
            String decoded =
                    URLDecoder.decode(path, UTF_8).toLowerCase(Locale.ROOT).replaceAll(";[^/]*+", "");
            Matcher call = CALL.matcher(
                    RFC3986.removeDotSegments(decoded).replaceAll("/++", "/").replaceFirst("/$", ""));
            return call.matches() && !path.startsWith("/v1/sessions/")
                    ? "/v1/" + Objects.requireNonNullElse(call.group(1), call.group(2))
                    : path;
        } catch (IllegalArgumentException notEncoded) {
            return path;
        }
    }
}
