package dev.turnout.delegation.internal.route;

import dev.turnout.delegation.backend.Placement;
import dev.turnout.delegation.backend.Placement.Field;
import dev.turnout.delegation.backend.RefusedException;
import dev.turnout.delegation.internal.settings.DelegationSettings;
import dev.turnout.routing.Settings;
import java.util.List;
import java.util.stream.Stream;

/** The keys of the section {@code delegation} that say where children run, by the backends under which they hold. */
record GlobalPlacement(Placement all, Settings section) {
    /** Those that only the default backend uses. */
    Placement pinned() {
        return all.with(Field.REASONING_EFFORT, null).with(Field.REQUEST_OVERRIDES, null);
    }

    /** Those that hold under every backend, and the address that its headers are for. */
    Placement shared() {

        Placement shared = Placement.PARENT;
        for (Field field : List.of(Field.REQUEST_OVERRIDES, Field.PROVIDER, Field.BASE_URL)) {
            shared = shared.with(field, all.get(field).orElse(null));
        }
        try {
            if (all.has(Field.REASONING_EFFORT)) {
                shared = shared.with(
                        Field.REASONING_EFFORT,
                        Effort.parse(all.get(Field.REASONING_EFFORT).orElseThrow())
                                .word());
            }
        } catch (RefusedException e) {
            section.warn(Field.REASONING_EFFORT.setting(), "is ignored: " + e.getMessage());
        }
        return all.fallbacks().map(shared::withFallbacks).orElse(shared);
    }

    void warnOfInactiveKeys(String backend) {
        Stream.concat(Inheritance.PINNING.stream(), Stream.of(Field.SERVICE_TIER))
                .filter(key -> !backend.equals(DelegationSettings.DEFAULT_BACKEND) && all.has(key))
                .forEach(key -> section.warn(key.setting(), "is inactive under the backend `" + backend + "`"));
    }
}
