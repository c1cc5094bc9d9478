package dev.turnout.engine.internal;

import dev.turnout.engine.internal.call.CallScope;
import dev.turnout.engine.internal.call.Headers;
import dev.turnout.engine.internal.config.Config;
import dev.turnout.engine.internal.config.ModelTarget;
import dev.turnout.engine.internal.config.Provider;
import dev.turnout.engine.internal.http.Fetch;
import dev.turnout.engine.internal.http.Outgoing;
import dev.turnout.engine.internal.http.Transport;
import dev.turnout.wire.internal.Json;
import io.vertx.core.Vertx;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import tools.jackson.core.JacksonException;

/** Asks llama.cpp servers, in the background, how large a context they were started with. */
final class ContextDiscovery {
    private static final System.Logger LOG = System.getLogger(ContextDiscovery.class.getName());
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private ContextDiscovery() {}

    static void start(Config config, Transport transport, Vertx vertx) {
        for (ModelTarget target : config.targets().values()) {
            if (target.client().discoverContext()) {
                Fetch fetch = new Fetch(transport, vertx.getOrCreateContext(), request(target));
                Thread.startVirtualThread(() -> learn(target, fetch.await()));
            }
        }
    }

    private static Outgoing request(ModelTarget target) {
        Provider provider = target.client();
        Map<String, String> headers = Headers.upstream(
                provider,
                provider.keys().stream().findFirst().orElse(null),
                new CallScope.Client(provider.format(), false, false, Map.of()));
        String path = "/props?model=" + URLEncoder.encode(target.model(), StandardCharsets.UTF_8);
        return new Outgoing(
                "GET", provider.beside(path), provider.connection(), headers, new byte[0], TIMEOUT, TIMEOUT);
    }

    private static void learn(ModelTarget target, Fetch.Result result) {
        int window = result instanceof Fetch.Response response ? window(response) : 0;
        if (window > 0) {
            target.discovered(window);
        } else {
            LOG.log(
                    System.Logger.Level.WARNING,
                    "target " + target.name() + ": " + target.vendor()
                            + " gave no context size at /props; set the target's context_window");
        }
    }

    private static int window(Fetch.Response response) {
        try {
            return Json.MAPPER
                    .readTree(response.body().getBytes())
                    .at("/default_generation_settings/n_ctx")
                    .asInt(0);
        } catch (JacksonException e) {
            return 0;
        }
    }
}
