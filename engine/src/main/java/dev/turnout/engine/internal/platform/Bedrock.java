package dev.turnout.engine.internal.platform;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.routing.CallException;
import dev.turnout.wire.internal.json.JsonIndex;
import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.protocol.Protocol;
import java.net.URI;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Claude on Amazon Bedrock, with an API key or else the AWS credential chain. */
public final class Bedrock implements Platform {
    private static final String BETAS = "anthropic-beta";

    /** Bedrock refuses a request with a beta flag that it does not know, and Claude Code sends several. */
    private static final Pattern KNOWN_BETAS = Pattern.compile(
            "(computer-use|token-efficient-tools|interleaved-thinking|output-128k|dev-full-thinking|context-1m|context-management|effort|tool-search-tool|tool-examples|fine-grained-tool-streaming|compact|thinking-binding-controls)-.*");

    private final String region;
    private final Map<String, String> environment;
    private final List<String> ownBetas;
    private volatile @Nullable AwsSigner signer;

    /** The flags in the provider's own headers are sent whether or not they are known. */
    public Bedrock(String region, Map<String, String> environment, Map<String, String> ownHeaders) {
        this.region = region;
        this.environment = environment;
        this.ownBetas = flags(ownHeaders.get(BETAS));
    }

    public static URI address(String region) {
        return URI.create("https://bedrock-runtime." + region + ".amazonaws.com");
    }

    @Override
    public String path(Protocol protocol, Protocol.Operation operation, String basePath, String model) {
        return basePath + "/model/" + URLEncoder.encode(model, UTF_8).replace("%3A", ":")
                + (operation == Protocol.Operation.STREAM ? "/invoke-with-response-stream" : "/invoke");
    }

    @Override
    public Call prepare(Call call, Protocol.Operation operation, String model) throws CallException {
        if (operation == Protocol.Operation.COUNT_TOKENS) {
            throw new CallException(
                    CallException.Kind.REJECTED, 501, "upstream_error", "tokens are not counted at Bedrock");
        }
        Node body = JsonIndex.of(call.body()).root().put("anthropic_version", "bedrock-2023-05-31");
        body.remove("model");
        body.remove("stream");
        List<Node> betas = flags(call.headers().remove(BETAS)).stream()
                .filter(flag ->
                        ownBetas.contains(flag) || KNOWN_BETAS.matcher(flag).matches())
                .map(Node::string)
                .toList();
        Call fitted = new Call(
                call.address(),
                call.headers(),
                (betas.isEmpty() ? body : body.put("anthropic_beta", Node.array(betas))).toBytes());
        String key = Objects.requireNonNullElse(
                call.headers().remove("x-api-key"),
                environment.getOrDefault("AWS_BEARER_TOKEN_BEDROCK", "").strip());
        if (!key.isEmpty()) {
            call.headers().put("authorization", "Bearer " + key);
            return fitted;
        }
        try {
            AwsSigner known = signer == null ? new AwsSigner(region, environment) : signer;
            signer = known;
            return known.sign(fitted);
        } catch (RuntimeException e) {
            throw Platform.noCredentials(
                    e, "set api_key_env to a Bedrock API key, or set up AWS credentials, as with `aws configure`");
        }
    }

    @Override
    public UnaryOperator<byte[]> reframing(String contentType) {
        return contentType.contains("amazon.eventstream")
                ? new AwsEventStream()
                : Platform.super.reframing(contentType);
    }

    private static List<String> flags(@Nullable String header) {
        return header == null ? List.of() : List.of(header.split(" *, *"));
    }
}
