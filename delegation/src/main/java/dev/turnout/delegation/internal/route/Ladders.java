package dev.turnout.delegation.internal.route;

import dev.turnout.delegation.backend.DelegationBackend;
import dev.turnout.delegation.backend.Placement;
import dev.turnout.delegation.backend.RefusedException;
import dev.turnout.delegation.internal.settings.DelegationSettings;
import dev.turnout.engine.internal.config.RouteConfig;
import dev.turnout.routing.Settings;
import dev.turnout.routing.internal.config.Suggestions;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The ladders that checked tasks climb under one backend, and the rung that savings are measured against. */
public final class Ladders {
    private final Routing routing;
    private final List<String> rungs;

    /** The field with which a task names a rung; null when no ladder is in force. */
    private final @Nullable String parameter;

    Ladders(Routing routing, @Nullable String parameter) {
        this.routing = routing;
        this.rungs = routing.settings().ladder();
        this.parameter = parameter;
    }

    /** Under a backend that offers no choice a ladder is inactive. Under any other, each rung must be a choice. */
    static @Nullable String parameter(
            DelegationSettings settings, String backend, ConfiguredBackend configured, Settings section) {
        if (settings.ladder().isEmpty()) {
            return null;
        }
        List<DelegationBackend.Parameter> offered = configured.parameters().stream()
                .filter(parameter -> !parameter.choices().isEmpty())
                .toList();
        if (offered.isEmpty()) {
            section.warn("ladder", "is inactive under the backend `" + backend + "`, which has no options or profiles");
            return null;
        }
        DelegationBackend.Parameter parameter = offered.stream()
                .filter(each -> each.choices().contains(settings.ladder().getFirst()))
                .findFirst()
                .orElse(offered.getFirst());
        for (String rung : settings.ladder()) {
            if (!parameter.choices().contains(rung)) {
                String problem = "`" + rung + "` is no " + parameter.name() + "; "
                        + Suggestions.remedy(rung, parameter.choices());
                if (backend.equals(settings.backend())) {
                    throw section.error("ladder", problem);
                }
                section.warn("ladder", "is inactive under the backend `" + backend + "`: " + problem);
                return null;
            }
        }
        return parameter.name();
    }

    /** Whether {@code delegation.ladder} is in force. */
    public boolean configured() {
        return parameter != null;
    }

    /**
     * Routes a checked task, from its own option's rung upwards. One that names no option starts at the default's rung,
     * or else at the lowest. An option that is not on the ladder stands alone: it may have been chosen for its privacy.
     */
    public Ladder ofTask(int index, JsonNode task, AgentContext parent) throws RefusedException {
        String named =
                parameter == null ? "" : task.path(parameter).asString("").strip();
        if (parameter == null || (!named.isEmpty() && !rungs.contains(named))) {
            return Ladder.of(List.of(routing.route(index, task, parent)));
        }
        List<ChildRoute> all = new ArrayList<>();
        for (String name : rungs) {
            all.add(routing.route(index, task.deepCopy().asObject().put(parameter, name), parent));
        }
        int own = rungs.indexOf(
                named.isEmpty()
                        ? routing.place(index, task).get(Placement.Field.LABEL).orElse("")
                        : named);
        return new Ladder(all.subList(Math.max(0, own), all.size()), all.getFirst());
    }

    /** The weak and the strong target of a route of the routes file; with null, of its usual route. */
    public Ladder ofRoute(@Nullable String id) throws RefusedException {
        String name = id != null
                ? id
                : routing.routesFile()
                        .map(Routes::new)
                        .flatMap(Routes::obvious)
                        .map(RouteConfig::id)
                        .orElse("auto");
        return Ladder.ofTargets(routing.route(routing.root().on(Placement.PARENT.with(Placement.Field.ROUTE, name))));
    }

    /** What a task's saving is estimated against: the ladder's top rung, or without one the dearest option. */
    public Optional<ChildRoute> topRung(AgentContext parent) {
        return routing.choices()
                .filter(task ->
                        parameter == null || task.path(parameter).asString("").equals(rungs.getLast()))
                .flatMap(task -> routing.tryRoute(task, parent))
                .max(Comparator.comparing(route -> route.legs().stream()
                        .map(leg -> Ladder.rate(leg.target()))
                        .reduce(BigDecimal.ZERO, BigDecimal::max)));
    }
}
