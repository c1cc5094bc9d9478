package dev.turnout.prefill.internal.route;

import dev.turnout.prefill.internal.encoder.Encoder;
import dev.turnout.prefill.internal.encoder.Encoders;
import dev.turnout.prefill.internal.encoder.EncodingSpec;
import dev.turnout.prefill.internal.encoder.ProgressLines;
import dev.turnout.prefill.internal.model.Checkpoint;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.RouteType;
import dev.turnout.routing.Router;
import dev.turnout.routing.Settings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** {@code type = "prefill_router"}. */
public final class PrefillType implements RouteType {
    private static final int DEFAULT_TIMEOUT_MILLIS = 10_000;

    @Override
    public String name() {
        return "prefill_router";
    }

    @Override
    public Router create(Settings route) {
        Path folder = route.get("checkpoint").path();
        Checkpoint checkpoint = blaming(route, "checkpoint", () -> Checkpoint.load(folder));
        checkpoint.warnings().forEach(warning -> route.warn("checkpoint", "its model card says: " + warning));
        TargetModels lineup = TargetModels.read(route, checkpoint);
        double tolerance = route.get("tolerance").numberOr(0, 0, 1);
        if (tolerance > 0 && !lineup.comparable()) {
            throw route.error(
                    "tolerance", "needs to know which target is cheaper: give a price to " + lineup.unpriced());
        }
        Duration timeout = Duration.ofMillis(route.get("encoder_timeout_ms").integerOr(DEFAULT_TIMEOUT_MILLIS, 1));
        checkDevice(route);
        // Each turn is encoded as it arrives, so there is no batch to size.
        route.get("batch_size").integerOr(1, 1);
        return new PrefillRouter(
                lineup, tolerance, new TimedPredictor(checkpoint, encoder(route, checkpoint), timeout));
    }

    private static Encoder encoder(Settings route, Checkpoint checkpoint) {
        EncodingSpec trained = checkpoint.encoder();
        int maxLength = route.get("max_length").integerOr(trained.maxLength(), EncodingSpec.MIN_LENGTH);
        if (maxLength < trained.maxLength()) {
            route.warn(
                    "max_length",
                    "the checkpoint was trained on " + trained.maxLength()
                            + " tokens of each prompt, so its model card may not hold for longer prompts");
        }
        Map<String, String> environment = System.getenv();
        Path cache = route.get("cache_dir")
                .optional()
                .map(Settings.Value::path)
                .orElseGet(() -> Encoders.defaultCache(environment));
        System.Logger log = System.getLogger(PrefillType.class.getName());
        Encoders encoders =
                new Encoders(cache, environment, new ProgressLines(line -> log.log(System.Logger.Level.INFO, line)));
        String name = route.get("encoder")
                .optional()
                .map(value -> Files.isDirectory(value.path()) ? value.path().toString() : value.name())
                .orElse(null);
        String url = optional(route, "encoder_url");
        String keyVariable = optional(route, "encoder_api_key_env");
        if (url != null) {
            route.warn("encoder_url", "what the embeddings endpoint charges is on no receipt and in no allowance");
        }
        return blaming(
                route,
                url != null ? "encoder_url" : name != null ? "encoder" : "checkpoint",
                () -> encoders.reopen(trained, new Encoders.Source(name, url, keyVariable), maxLength));
    }

    private static void checkDevice(Settings route) {
        String named = optional(route, "device");
        String device = named == null ? "auto" : named.toLowerCase(Locale.ROOT);
        if (device.matches("mps|cuda(:\\d+)?")) {
            route.warn("device", "the encoder runs on the CPU; to use a GPU, serve it as an embeddings endpoint");
        } else if (!device.matches("auto|cpu")) {
            throw route.error("device", "must be auto, cpu, mps, cuda or cuda:N");
        }
    }

    private static @Nullable String optional(Settings route, String key) {
        return route.get(key).optional().map(Settings.Value::name).orElse(null);
    }

    /** Gives a complaint its place in the routes file. */
    private static <T> T blaming(Settings route, String key, Supplier<T> step) {
        try {
            return step.get();
        } catch (ConfigException e) {
            throw route.error(key, String.valueOf(e.getMessage()));
        }
    }
}
