package dev.turnout.gateway.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.wire.Format;
import dev.turnout.wire.internal.protocol.Protocol;
import dev.turnout.wire.internal.protocol.Protocols;
import io.vertx.core.internal.net.RFC3986;
import java.net.URLDecoder;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Knows a model call under the other spellings that clients and providers accept, so that none passes as a raw call. */
final class ModelPaths {
    private static final List<String> USUAL = Protocols.served().stream()
            .flatMap(protocol -> Stream.of(
                            Protocol.Operation.GENERATE, Protocol.Operation.COUNT_TOKENS, Protocol.Operation.COMPACT)
                    .map(protocol::servedPath))
            .filter(Objects::nonNull)
            .toList();

    /** A path of several segments is known after any prefix, and one of a single segment after {@code /v1} or nothing. */
    private static final Pattern CALL = Pattern.compile(USUAL.stream()
            .map(path -> path.substring("/v1".length()))
            .map(path -> (path.lastIndexOf('/') > 0 ? ".*" : "(?:.*/v1)?") + "(" + path + ")")
            .collect(Collectors.joining("|")));

    private ModelPaths() {}

    /** The path under {@code /v1} that a model call stands for. Any other path is returned as it is. */
    static String canonical(String method, String path) {
        if (!method.equals("POST") || USUAL.contains(path)) {
            return path;
        }
        try {
            String decoded =
                    URLDecoder.decode(path, UTF_8).toLowerCase(Locale.ROOT).replaceAll(";[^/]*+", "");
            Matcher call = CALL.matcher(
                    RFC3986.removeDotSegments(decoded).replaceAll("/++", "/").replaceFirst("/$", ""));
            return call.matches() && !path.startsWith("/v1/sessions/")
                    ? "/v1"
                            + IntStream.rangeClosed(1, call.groupCount())
                                    .mapToObj(call::group)
                                    .filter(Objects::nonNull)
                                    .findFirst()
                                    .orElseThrow()
                    : path;
        } catch (IllegalArgumentException notEncoded) {
            return path;
        }
    }

    /** The format of the client that asks for a path, which its errors must have. */
    static Format formatOf(String path) {
        return Protocols.served().stream()
                .filter(protocol -> path.startsWith(String.valueOf(protocol.servedPath(Protocol.Operation.GENERATE))))
                .findFirst()
                .orElse(Protocols.served().getFirst())
                .format();
    }
}
