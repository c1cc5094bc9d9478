package dev.turnout.delegation.internal.route;

import dev.turnout.delegation.backend.RefusedException;
import dev.turnout.routing.internal.config.Spelling;
import dev.turnout.wire.Format;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A provider that {@code config.yaml} can name without an address.
 *
 * @param variables where its key may be, in order
 */
public record Vendor(String id, String baseUrl, Format format, List<String> variables) {
    /** The provider of any other address. */
    static final String CUSTOM = "custom";

    public static final List<Vendor> ALL = List.of(
            of("openrouter", "openrouter.ai/api/v1", Format.OPENAI_CHAT, "OPENROUTER_API_KEY"),
            of("anthropic", "api.anthropic.com", Format.ANTHROPIC_MESSAGES, "ANTHROPIC_API_KEY"),
            of("openai-api", "api.openai.com/v1", Format.OPENAI_RESPONSES, "OPENAI_API_KEY"),
            of("nous", "inference-api.nousresearch.com/v1", Format.OPENAI_CHAT, "NOUS_API_KEY"),
            of(
                    "gemini",
                    "generativelanguage.googleapis.com/v1beta/openai",
                    Format.OPENAI_CHAT,
                    "GOOGLE_API_KEY",
                    "GEMINI_API_KEY"),
            of("deepseek", "api.deepseek.com/v1", Format.OPENAI_CHAT, "DEEPSEEK_API_KEY"),
            of("xai", "api.x.ai/v1", Format.OPENAI_RESPONSES, "XAI_API_KEY"),
            of("zai", "api.z.ai/api/paas/v4", Format.OPENAI_CHAT, "GLM_API_KEY"),
            of("kimi-coding", "api.moonshot.ai/v1", Format.OPENAI_CHAT, "KIMI_API_KEY"),
            of("minimax", "api.minimax.io/anthropic", Format.ANTHROPIC_MESSAGES, "MINIMAX_API_KEY"),
            of("alibaba", "dashscope-intl.aliyuncs.com/compatible-mode/v1", Format.OPENAI_CHAT, "DASHSCOPE_API_KEY"));

    private static final Map<String, String> ALIASES = Map.of("openai", "openai-api", "ollama", CUSTOM, "vllm", CUSTOM);

    private static final Map<String, String> UNSUPPORTED = Map.of(
            "openai-codex", "needs an OAuth login, which Turnout does not do; use `openai-api` with OPENAI_API_KEY",
            "qwen-oauth", "needs an OAuth login, which Turnout does not do; use `alibaba` with DASHSCOPE_API_KEY",
            "copilot-acp", "is an executable to be run, which Turnout does not do; name a provider that has an API");

    private static Vendor of(String id, String address, Format format, String... variables) {
        return new Vendor(id, "https://" + address, format, List.of(variables));
    }

    /** The vendor of this name; empty for {@code custom}. */
    static Optional<Vendor> named(String written) throws RefusedException {
        String lower = written.toLowerCase(Locale.ROOT);
        String id = ALIASES.getOrDefault(lower, lower);
        if (UNSUPPORTED.containsKey(id)) {
            throw new RefusedException("the provider `" + id + "` " + UNSUPPORTED.get(id));
        }
        List<String> known =
                Stream.concat(ALL.stream().map(Vendor::id), Stream.of(CUSTOM)).toList();
        if (!known.contains(id)) {
            throw new RefusedException("unknown provider `" + written + "`; " + Spelling.remedy(written, known));
        }
        return ALL.stream().filter(vendor -> vendor.id.equals(id)).findFirst();
    }

    /** The vendor whose own host this is. */
    static Optional<Vendor> at(URI address) {
        return ALL.stream()
                .filter(vendor -> URI.create(vendor.baseUrl).getHost().equalsIgnoreCase(address.getHost()))
                .findFirst();
    }
}
