package dev.turnout.engine.internal.platform;

import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.profiles.ProfileFile;

/** Signs Bedrock's calls with AWS's own library, which finds the credentials and renews them. */
final class AwsSigner {
    private final String region;
    private final AwsCredentialsProvider credentials;

    /** The variables may come from a {@code .env} file, which the library would not see. */
    AwsSigner(String region, Map<String, String> environment) {
        this.region = region;
        String id = environment.get("AWS_ACCESS_KEY_ID");
        String secret = environment.get("AWS_SECRET_ACCESS_KEY");
        String token = environment.get("AWS_SESSION_TOKEN");
        String file = environment.get("AWS_SHARED_CREDENTIALS_FILE");
        DefaultCredentialsProvider.Builder chain =
                DefaultCredentialsProvider.builder().profileName(environment.get("AWS_PROFILE"));
        if (file != null && !file.equals(System.getenv("AWS_SHARED_CREDENTIALS_FILE"))) {
            chain.profileFile(ProfileFile.builder()
                    .content(Path.of(file))
                    .type(ProfileFile.Type.CREDENTIALS)
                    .build());
        }
        this.credentials = id == null || secret == null
                ? chain.build()
                : StaticCredentialsProvider.create(
                        token == null
                                ? AwsBasicCredentials.create(id, secret)
                                : AwsSessionCredentials.create(id, secret, token));
    }

    Platform.Call sign(Platform.Call call) {
        SdkHttpRequest request = SdkHttpRequest.builder()
                .method(SdkHttpMethod.POST)
                .uri(call.address())
                .putHeader("content-type", "application/json")
                .build();
        AwsV4HttpSigner.create()
                .sign(signing -> signing.identity(credentials.resolveCredentials())
                        .request(request)
                        .payload(ContentStreamProvider.fromByteArrayUnsafe(call.body()))
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "bedrock")
                        .putProperty(AwsV4HttpSigner.REGION_NAME, region))
                .request()
                .forEachHeader(
                        (name, values) -> call.headers().put(name.toLowerCase(Locale.ROOT), String.join(",", values)));
        return call;
    }
}
