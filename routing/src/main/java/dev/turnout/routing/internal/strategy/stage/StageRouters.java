package dev.turnout.routing.internal.strategy.stage;

import dev.turnout.routing.Settings;
import dev.turnout.routing.internal.judge.Tier;
import dev.turnout.routing.internal.strategy.stage.StageConfig.Stance;
import dev.turnout.routing.internal.strategy.stage.StageConfig.Tiebreak;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a stage router as each of the route types that contain one spells it. */
public final class StageRouters {
    private static final double DEFAULT_THRESHOLD = 0.5;
    private static final String THRESHOLD = "confidence_threshold";
    private static final String EFFICIENT_FIRST_THRESHOLD = "efficient_first_threshold";
    private static final String CAPABLE_FIRST_THRESHOLD = "capable_first_threshold";

    private StageRouters() {}

    static StageRouter explicit(Settings route) {
        LayeredSettings keys = new LayeredSettings(List.of(route));
        Tier picker = picker(route.get("picker"));
        if (picker == Tier.CAPABLE) {
            route.warn("picker", "capable_first sends every turn that the signals leave open to the dearer model");
        }
        return router(keys, new Stance(picker, threshold(keys).number(0, 1), false, tiebreak(route)));
    }

    static StageRouter auto(Settings route) {
        LayeredSettings keys = new LayeredSettings(List.of(route));
        return router(keys, new Stance(Tier.EFFICIENT, threshold(keys).numberOr(DEFAULT_THRESHOLD, 0, 1), false, null));
    }

    /** Whether a composite route treats its two verdicts as profiles, and not merely as the tier to fall open to. */
    public static boolean profiled(Settings route) {
        return Stream.of(Tier.values()).anyMatch(tier -> route.get(tier.id()).present())
                || route.get("stage").table().get(CAPABLE_FIRST_THRESHOLD).present();
    }

    /** The router that a composite route uses after a verdict for this tier. */
    public static StageRouter profile(Settings route, Tier verdict) {
        List<Settings> own = route.get(verdict.id()).optional().map(Settings.Value::table).stream()
                .toList();
        LayeredSettings keys = new LayeredSettings(
                Stream.concat(own.stream(), Stream.of(route.get("stage").table()))
                        .toList());
        Tier picker = own.stream()
                .flatMap(table -> table.get("picker").optional().stream())
                .map(StageRouters::picker)
                .findFirst()
                .orElse(verdict);
        boolean profiled = profiled(route);
        double threshold = threshold(keys).numberOr(DEFAULT_THRESHOLD, 0, 1);
        double capableFirst = keys.get(CAPABLE_FIRST_THRESHOLD).numberOr(0, 0, 1);
        boolean ownThreshold =
                own.stream().anyMatch(table -> table.get(THRESHOLD).present());
        return router(
                keys,
                new Stance(
                        picker,
                        profiled && picker == Tier.CAPABLE && !ownThreshold ? capableFirst : threshold,
                        profiled,
                        own.isEmpty() ? null : tiebreak(own.getFirst())));
    }

    private static StageRouter router(LayeredSettings keys, Stance stance) {
        return new StageRouter(StageConfig.read(keys, stance));
    }

    private static Settings.Value threshold(LayeredSettings keys) {
        return keys.get(THRESHOLD, EFFICIENT_FIRST_THRESHOLD);
    }

    private static Tier picker(Settings.Value value) {
        return value.oneOf("efficient_first", "capable_first").equals("capable_first") ? Tier.CAPABLE : Tier.EFFICIENT;
    }

    private static @Nullable Tiebreak tiebreak(Settings table) {
        Settings.Value classifier = table.get("classifier");
        return classifier.present() ? Tiebreak.read(classifier.table()) : null;
    }
}
