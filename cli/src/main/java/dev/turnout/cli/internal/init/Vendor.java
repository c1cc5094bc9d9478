package dev.turnout.cli.internal.init;

import dev.turnout.wire.Format;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A provider that {@code init} can set up from its key alone.
 *
 * @param strong null when it is only a source of cheap models
 * @param strictSchemas whether its judge can be held to a JSON Schema
 */
record Vendor(
        String name,
        List<String> variables,
        Format format,
        String baseUrl,
        String weak,
        String judge,
        @Nullable String strong,
        boolean strictSchemas) {

    /** The strong model comes from the first that has a key, and the weak one and the judge from the last. */
    static final List<Vendor> ALL = List.of(
            new Vendor(
                    "anthropic",
                    List.of("ANTHROPIC_API_KEY"),
                    Format.ANTHROPIC_MESSAGES,
                    "https://api.anthropic.com",
                    "claude-haiku-4-5",
                    "claude-haiku-4-5",
                    "claude-opus-4-8",
                    true),
            new Vendor(
                    "openai",
                    List.of("OPENAI_API_KEY"),
                    Format.OPENAI_RESPONSES,
                    "https://api.openai.com/v1",
                    "gpt-5.4-mini",
                    "gpt-5.4-nano",
                    "gpt-5.5",
                    true),
            new Vendor(
                    "openrouter",
                    List.of("OPENROUTER_API_KEY"),
                    Format.OPENAI_CHAT,
                    "https://openrouter.ai/api/v1",
                    "google/gemini-3-flash-preview",
                    "google/gemini-3.1-flash-lite",
                    "anthropic/claude-opus-4.8",
                    true),
            new Vendor(
                    "gemini",
                    List.of("GEMINI_API_KEY", "GOOGLE_API_KEY"),
                    Format.OPENAI_CHAT,
                    "https://generativelanguage.googleapis.com/v1beta/openai",
                    "gemini-3-flash-preview",
                    "gemini-3.1-flash-lite",
                    "gemini-3.1-pro-preview",
                    true),
            new Vendor(
                    "deepseek",
                    List.of("DEEPSEEK_API_KEY"),
                    Format.OPENAI_CHAT,
                    "https://api.deepseek.com/v1",
                    "deepseek-v4-flash",
                    "deepseek-v4-flash",
                    "deepseek-v4-pro",
                    false),
            new Vendor(
                    "nvidia",
                    List.of("NVIDIA_API_KEY"),
                    Format.OPENAI_CHAT,
                    "https://integrate.api.nvidia.com/v1",
                    "nvidia/nemotron-3.5-lightning-30b-a3b",
                    "nvidia/nemotron-3.5-lightning-30b-a3b",
                    null,
                    false));

    /** The variable that holds its key. */
    Optional<String> variableIn(Map<String, String> environment) {
        return variables.stream()
                .filter(name -> !environment.getOrDefault(name, "").isBlank())
                .findFirst();
    }
}
