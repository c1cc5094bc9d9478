package dev.turnout.delegation.internal.route;

import dev.turnout.delegation.backend.RefusedException;
import dev.turnout.routing.internal.config.Suggestions;
import dev.turnout.wire.internal.model.Vendor;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The names that {@code config.yaml} may give as a {@code provider}. */
final class ProviderNames {
    /** The provider of an address that is no vendor's. */
    static final String CUSTOM = "custom";

    private static final Map<String, String> ALIASES = Map.of("openai", "openai-api", "ollama", CUSTOM, "vllm", CUSTOM);

    private static final Map<String, String> UNSUPPORTED = Map.of(
            "openai-codex", "needs an OAuth login, which Turnout does not do; use `openai-api` with OPENAI_API_KEY",
            "qwen-oauth", "needs an OAuth login, which Turnout does not do; use `alibaba` with DASHSCOPE_API_KEY",
            "copilot-acp", "is an executable to be run, which Turnout does not do; name a provider that has an API");

    private ProviderNames() {}

    /** The vendor of this name; empty for {@code custom}. */
    static Optional<Vendor> vendor(String written) throws RefusedException {
        String lower = written.toLowerCase(Locale.ROOT);
        String id = ALIASES.getOrDefault(lower, lower);
        if (UNSUPPORTED.containsKey(id)) {
            throw new RefusedException("the provider `" + id + "` " + UNSUPPORTED.get(id));
        }
        List<String> known = Stream.concat(Vendor.ALL.stream().map(Vendor::id), Stream.of(CUSTOM))
                .toList();
        if (!known.contains(id)) {
            throw new RefusedException("unknown provider `" + written + "`; " + Suggestions.remedy(written, known));
        }
        return Vendor.withId(id);
    }
}
