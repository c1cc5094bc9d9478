package dev.turnout.cli.internal.demo;

import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.Resources;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A made-up conversation: for each turn, what each model would do and what the judge would say. */
record DemoScript(String task, List<Scene> scenes) {
    /** A model that the router should not call in a scene has no move in it. */
    record Scene(
            @Nullable Move weak,
            @Nullable Move strong,
            @Nullable Boolean strike,
            @Nullable String reason) {
        Move moveOf(String target) {
            return Objects.requireNonNull(target.equals("strong") ? strong : weak, "no move is scripted for " + target);
        }
    }

    /** Either a shell command with what it prints, or the final words. */
    record Move(
            @Nullable String command,
            @Nullable String output,
            @Nullable String say) {}

    static List<DemoScript> all() {
        return List.of(Json.MAPPER.readValue(Resources.text(DemoScript.class, "stories.json"), DemoScript[].class));
    }
}
