package dev.turnout.cli.internal.settings;

import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.delegation.internal.advanced.ModelMap;
import dev.turnout.delegation.internal.advanced.ProfileRoutes;
import dev.turnout.delegation.internal.editor.DelegationEditor;
import dev.turnout.delegation.internal.route.Routing;
import dev.turnout.delegation.internal.settings.ConfigFile;
import dev.turnout.routing.ConfigException;
import java.io.BufferedReader;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code turnout delegation config}. */
@Command(
        name = "config",
        sortOptions = false,
        description = "Chooses the backend, edits model routes and picks profiles. Without flags, it asks.")
final class DelegationConfigCommand extends SettingsCommand implements Runnable {
    private final InputStream answers;

    @Option(names = "--show", description = "Prints the setup.")
    private boolean show;

    @Option(
            names = {"--backend", "--mode"},
            paramLabel = "NAME",
            description = "default, model_map, profile_routes or a plugin's.")
    private @Nullable String backend;

    @Option(names = "--add", paramLabel = "NAME", description = "Adds a model route, described by the flags below.")
    private @Nullable String add;

    @Option(names = "--edit", paramLabel = "NAME", description = "Changes a model route. An empty value removes a key.")
    private @Nullable String edit;

    @Mixin
    private RouteFields fields = new RouteFields();

    @Option(names = "--remove", paramLabel = "NAME", description = "Removes a model route.")
    private @Nullable String remove;

    @Option(names = "--default", paramLabel = "NAME", description = "The model route of a task that names none.")
    private @Nullable String defaultRoute;

    @Option(
            names = "--profiles",
            paramLabel = "A,B",
            description = "The profiles that tasks may name. " + ProfileRoutes.WARNING)
    private @Nullable String profiles;

    @Option(names = "--default-profile", paramLabel = "NAME", description = "The profile of a task that names none.")
    private @Nullable String defaultProfile;

    DelegationConfigCommand(ProcessEnvironment processEnvironment, InputStream answers) {
        super(processEnvironment);
        this.answers = answers;
    }

    @Override
    public void run() {
        boolean edits = Stream.of(backend, add, edit, remove, defaultRoute, profiles, defaultProfile)
                .anyMatch(Objects::nonNull);
        if ((add != null && edit != null)
                || (add == null && edit == null && !fields.given().isEmpty())) {
            throw new ConfigException("a route's flags go with either --add NAME or --edit NAME; give exactly one");
        }
        if (edits) {
            ConfigFile edited = applyFlags(new DelegationEditor(home())).file();
            save(edited);
            out().println("Saved " + edited + ".");
        }
        if (show) {
            SettingsSummary.lines(Routing.load(home(), null)).forEach(out()::println);
        } else if (!edits) {
            new SettingsWizard(
                            home(), new BufferedReader(new InputStreamReader(answers, StandardCharsets.UTF_8)), out())
                    .run();
        }
    }

    private DelegationEditor applyFlags(DelegationEditor start) {
        DelegationEditor editor = remove == null ? start : start.withoutEntry(ModelMap.NAME, remove);
        if (add != null) {
            if (editor.names(ModelMap.NAME).contains(add)) {
                throw new ConfigException("the route `" + add + "` already exists; change it with --edit");
            }
            editor = editor.withEntry(ModelMap.NAME, add, fields.given());
        }
        if (edit != null) {
            editor.requireEntry(ModelMap.NAME, edit);
            editor = editor.withEntry(ModelMap.NAME, edit, fields.given());
        }
        if (profiles != null) {
            editor = editor.withProfiles(SettingsWizard.names(profiles));
            warn(ProfileRoutes.WARNING);
        }
        editor = defaultRoute == null ? editor : editor.withDefault(ModelMap.NAME, defaultRoute);
        editor = defaultProfile == null ? editor : editor.withDefault(ProfileRoutes.NAME, defaultProfile);
        return backend == null ? editor : editor.withBackend(backend);
    }
}
