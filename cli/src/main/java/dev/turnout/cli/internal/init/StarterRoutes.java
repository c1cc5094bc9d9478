package dev.turnout.cli.internal.init;

import dev.turnout.routing.ConfigException;
import dev.turnout.wire.internal.Resources;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A first routes file, for the keys in an environment. */
record StarterRoutes(Map<String, String> environment, Preset preset, boolean shadow) {
    String text() {
        StarterModels cheap = cheap();
        boolean ownJudge = preset.judged() && !cheap.judge().equals(cheap.weak());
        String targets = target("weak", cheap.weak(), cheap)
                + "\n" + target("strong", String.valueOf(strong().strong()), strong())
                + (ownJudge ? "\n" + target("judge", cheap.judge(), cheap) : "");
        String judge = "classifier_target = \"" + (ownJudge ? "judge" : "weak") + "\""
                + (cheap.strictSchemas() ? "" : "\nresponse_format_type = \"json_object\"");
        String template = part("head.toml")
                + part(preset.route)
                + (preset.namesSubAgents() ? part("subagents.toml") : "")
                + (preset.smallModels.isEmpty() ? "" : part("small.toml"));
        return template.replace("{clients}", found().stream().map(this::client).collect(Collectors.joining("\n")))
                .replace("{targets}", targets)
                .replace("{judge}", judge)
                .replace("{aliases}", preset.smallModels)
                .replace(
                        "{shadow}",
                        (shadow ? "" : "# ")
                                + "shadow = \"strong\"  # observe only: decide as usual, but always serve this target");
    }

    /** Which models were chosen, in a line. */
    String summary() {
        return "weak: %s at %s; strong: %s at %s"
                .formatted(cheap().weak(), cheap().name(), strong().strong(), strong().name());
    }

    private List<StarterModels> found() {
        return StarterModels.ALL.stream()
                .filter(models -> models.variableIn(environment).isPresent())
                .toList();
    }

    private StarterModels strong() {
        return found().stream()
                .filter(models -> models.strong() != null)
                .findFirst()
                .orElseThrow(() -> new ConfigException("found no key for a strong model; export one of "
                        + StarterModels.ALL.stream()
                                .filter(models -> models.strong() != null)
                                .flatMap(models -> models.vendor().variables().stream())
                                .collect(Collectors.joining(", "))
                        + " and run this again. For another provider or a local server, see docs/config.md"));
    }

    private StarterModels cheap() {
        return found().isEmpty() ? strong() : found().getLast();
    }

    private String client(StarterModels models) {
        return """
                [llm_clients.%s]
                format = "%s"
                base_url = "%s"
                api_key_env = "%s"
                """.formatted(
                        models.name(),
                        models.vendor().format().key(),
                        models.vendor().baseUrl(),
                        models.variableIn(environment).orElseThrow());
    }

    private static String target(String name, String model, StarterModels models) {
        return """
                [targets.%s]
                id = "%s"
                llm_client = "%s"
                """.formatted(name, model, models.name());
    }

    private static String part(String name) {
        return Resources.text(StarterRoutes.class, name);
    }

    @Override
    public String toString() {
        return preset.toString();
    }
}
