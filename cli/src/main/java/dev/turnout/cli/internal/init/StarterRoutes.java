package dev.turnout.cli.internal.init;

import dev.turnout.routing.ConfigException;
import dev.turnout.wire.internal.Resources;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A first routes file, for the keys in an environment, a local server and a subscription. */
public final class StarterRoutes {
    public static final String PAYBACK = "step_down_payback_turns = 10";

    private final Preset preset;
    private final boolean shadow;
    private final StarterTarget weak;
    private final StarterTarget strong;

    /** Null where the route reads tool results instead. Small local models make poor judges. */
    private final @Nullable StarterTarget judge;

    private final boolean strictSchemas;

    StarterRoutes(
            Map<String, String> environment,
            Preset preset,
            boolean shadow,
            @Nullable LocalServer local,
            boolean subscription) {
        this.preset = preset;
        this.shadow = shadow;
        List<StarterModels> keyed = StarterModels.ALL.stream()
                .filter(models -> models.variableIn(environment).isPresent())
                .toList();
        StarterModels plan = subscription ? preset.subscription() : null;
        StarterModels dear = keyed.stream()
                .filter(models -> models.strong() != null)
                .findFirst()
                .orElse(null);
        List<LocalServer.Model> own = local == null ? List.of() : local.withTools();
        if (plan != null) {
            strong = StarterTarget.subscribed(plan, Objects.requireNonNull(plan.strong()));
        } else if (dear != null) {
            strong = StarterTarget.metered(dear, Objects.requireNonNull(dear.strong()), environment);
        } else if (local != null) {
            strong = StarterTarget.local(local, own.getLast());
        } else {
            throw noKey();
        }
        StarterModels cheap = keyed.isEmpty() ? null : keyed.getLast();
        if (local != null) {
            // Beside a hosted model, the best local one takes the easy turns.
            weak = StarterTarget.local(local, plan == null && dear == null ? own.getFirst() : own.getLast());
        } else if (cheap != null) {
            weak = StarterTarget.metered(cheap, cheap.weak(), environment);
        } else {
            weak = StarterTarget.subscribed(Objects.requireNonNull(plan), plan.weak());
        }
        judge = cheap != null && local == null && preset.judged()
                ? StarterTarget.metered(cheap, cheap.judge(), environment)
                : null;
        strictSchemas = cheap != null && cheap.strictSchemas();
    }

    String text() {
        Map<String, StarterTarget> targets = new LinkedHashMap<>();
        targets.put("weak", weak);
        boolean single = weak.equals(strong);
        if (!single) {
            targets.put("strong", strong);
        }
        if (judge != null && !judge.equals(weak)) {
            targets.put("judge", judge);
        }
        String template = part("head.toml")
                + part(single ? "single.toml" : judge == null ? "stage.toml" : "escalation.toml")
                + (preset.namesSubAgents() && !single ? part("subagents.toml") : "")
                + part("small.toml");
        return template.replace("{client}", preset.word())
                .replace(
                        "{judge}",
                        "classifier_target = \"" + (targets.containsKey("judge") ? "judge" : "weak") + "\""
                                + (strictSchemas ? "" : "\nresponse_format_type = \"json_object\""))
                .replace("{aliases}", preset.smallModels)
                .replace(
                        "{payback}",
                        (weak.priced() && strong.priced() ? "" : "# With a price on both targets: ") + PAYBACK
                                + "  # go back only if that earns the lost prompt cache back this soon")
                .replace(
                        "{shadow}",
                        (shadow ? "" : "# ")
                                + "shadow = \"strong\"  # observe only: decide as usual, but always serve this target")
                .replace(
                        "{clients}",
                        targets.values().stream()
                                .map(StarterTarget::clientTable)
                                .distinct()
                                .collect(Collectors.joining("\n")))
                .replace(
                        "{targets}",
                        targets.entrySet().stream()
                                .map(entry -> entry.getValue().table(entry.getKey()))
                                .collect(Collectors.joining("\n")));
    }

    /** Which models were chosen, in a line. */
    String summary() {
        return weak.equals(strong)
                ? weak + " answers every turn. With a second model or a provider's key, there would be a choice."
                : "weak: " + weak + "; strong: " + strong;
    }

    private static ConfigException noKey() {
        return new ConfigException(
                "found no key for a strong model; export one of "
                        + StarterModels.ALL.stream()
                                .filter(models -> models.strong() != null)
                                .flatMap(models -> models.vendor().variables().stream())
                                .collect(Collectors.joining(", "))
                        + " and run this again. Or use a server of your own with --local, or a Claude or ChatGPT plan with --subscription");
    }

    private static String part(String name) {
        return Resources.text(StarterRoutes.class, name);
    }
}
