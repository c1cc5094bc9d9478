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

    private static final Map<String, String> ALIASES = Map.of(
            "openai",
            "openai-api",
            "ollama",
            CUSTOM,
            "vllm",
            CUSTOM,
            "lmstudio",
            CUSTOM,
            "llamacpp",
            CUSTOM,
            "google",
            "gemini",
            "glm",
            "zai",
            "kimi",
            "kimi-coding",
            "moonshot",
            "kimi-coding");

    private static final String CLOUD =
            "is set up in the routes file; add a client with that `platform` there, and name its route with `route:`";

    private static final Map<String, String> UNSUPPORTED = Map.of(
            "openai-codex",
            "needs an OAuth login, which Turnout does not do; use `openai-api` with OPENAI_API_KEY",
            "qwen-oauth",
            "needs an OAuth login, which Turnout does not do; use `alibaba` with DASHSCOPE_API_KEY",
            "xai-oauth",
            "needs an OAuth login, which Turnout does not do; use `xai` with XAI_API_KEY",
            "minimax-oauth",
            "needs an OAuth login, which Turnout does not do; use `minimax` with MINIMAX_API_KEY",
            "copilot",
            "needs a GitHub login, which Turnout does not do; name a provider that takes an API key",
            "bedrock",
            CLOUD,
            "vertex",
            CLOUD,
            "copilot-acp",
            "is an executable to be run, which Turnout does not do; name a provider that has an API");

    private ProviderNames() {}

    /** The vendor of this name. It is empty for {@code custom}, and for any other name whose server is described in full. */
    static Optional<Vendor> vendor(String written, boolean described) throws RefusedException {
        String lower = written.toLowerCase(Locale.ROOT);
        String id = ALIASES.getOrDefault(lower, lower);
        if (UNSUPPORTED.containsKey(id)) {
            throw new RefusedException("the provider `" + id + "` " + UNSUPPORTED.get(id));
        }
        List<String> known = Stream.concat(Vendor.ALL.stream().map(Vendor::id), Stream.of(CUSTOM))
                .toList();
        if (!known.contains(id) && !described) {
            throw new RefusedException("unknown provider `" + written + "`; " + Suggestions.remedy(written, known)
                    + " (another needs a base_url and an api_mode, or an entry under `providers`)");
        }
        return Vendor.withId(id);
    }
}
