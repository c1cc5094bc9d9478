package dev.turnout.engine.internal.platform;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.auth.oauth2.GoogleCredentials;
import dev.turnout.routing.CallException;
import dev.turnout.wire.internal.json.JsonIndex;
import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.protocol.Protocol;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Claude and Gemini on Google's Vertex AI, with Application Default Credentials. */
public final class Vertex implements Platform {
    private final String project;
    private final String region;
    private final @Nullable String credentialsFile;
    private volatile @Nullable Tokens tokens;

    public Vertex(String project, String region, Map<String, String> environment) {
        this.project = project;
        this.region = region;
        this.credentialsFile = environment.get("GOOGLE_APPLICATION_CREDENTIALS");
    }

    public static URI address(String region) {
        return URI.create("https://"
                + switch (region) {
                    case "global" -> "aiplatform";
                    case "us", "eu" -> "aiplatform." + region + ".rep";
                    default -> region + "-aiplatform";
                }
                + ".googleapis.com");
    }

    @Override
    public String path(Protocol protocol, Protocol.Operation operation, String basePath, String model) {
        String publisher = protocol.keyHeader().vendor().toLowerCase(Locale.ROOT);
        String base = basePath.replaceFirst("/v1$", "") + "/v1/projects/" + project + "/locations/" + region
                + "/publishers/" + publisher;
        if (publisher.equals("google")) {
            return Platform.super.path(protocol, operation, base, model);
        }
        return base + "/models/"
                + (operation == Protocol.Operation.COUNT_TOKENS
                        ? "count-tokens"
                        : URLEncoder.encode(model, UTF_8).replace("%40", "@"))
                + (operation == Protocol.Operation.STREAM ? ":streamRawPredict" : ":rawPredict");
    }

    @Override
    public Call prepare(Call call, Protocol.Operation operation, String model) throws CallException {
        try {
            Tokens known = tokens == null ? new Tokens(credentialsFile) : tokens;
            tokens = known;
            known.headers(call.address())
                    .forEach((name, values) ->
                            call.headers().put(name.toLowerCase(Locale.ROOT), String.join(", ", values)));
        } catch (IOException | RuntimeException e) {
            throw Platform.noCredentials(
                    e, "run `gcloud auth application-default login`, or set GOOGLE_APPLICATION_CREDENTIALS");
        }
        if (!call.headers().containsKey("anthropic-version")) {
            return call;
        }
        Node body = JsonIndex.of(call.body()).root().put("anthropic_version", "vertex-2023-10-16");
        if (operation != Protocol.Operation.COUNT_TOKENS) {
            body.remove("model");
        }
        return new Call(call.address(), call.headers(), body.toBytes());
    }

    /** All use of Google's library, which keeps a token and renews it before it expires. */
    private static final class Tokens {
        private final GoogleCredentials credentials;

        @SuppressWarnings("deprecation") // It warns against files from strangers, and this one is the user's own.
        Tokens(@Nullable String file) throws IOException {
            GoogleCredentials found = file == null
                    ? GoogleCredentials.getApplicationDefault()
                    : GoogleCredentials.fromStream(new ByteArrayInputStream(Files.readAllBytes(Path.of(file))));
            this.credentials = found.createScoped("https://www.googleapis.com/auth/cloud-platform");
        }

        Map<String, List<String>> headers(URI address) throws IOException {
            return credentials.getRequestMetadata(address);
        }
    }
}
