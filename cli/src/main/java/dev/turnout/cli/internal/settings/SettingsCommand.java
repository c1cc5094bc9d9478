package dev.turnout.cli.internal.settings;

import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.cli.internal.common.ProfileOption;
import dev.turnout.cli.internal.common.TerminalText;
import dev.turnout.delegation.internal.route.Routing;
import dev.turnout.delegation.internal.settings.ConfigFile;
import dev.turnout.delegation.internal.settings.Home;
import dev.turnout.routing.ConfigException;
import java.io.PrintWriter;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** What the commands of this package share: the home folder, and somewhere to print. */
abstract class SettingsCommand {
    private final ProcessEnvironment processEnvironment;

    @Mixin
    private ProfileOption profile = new ProfileOption();

    @Spec
    private @Nullable CommandSpec spec;

    SettingsCommand(ProcessEnvironment processEnvironment) {
        this.processEnvironment = processEnvironment;
    }

    final Home home() {
        return profile.home(processEnvironment);
    }

    final PrintWriter out() {
        return Objects.requireNonNull(spec).commandLine().getOut();
    }

    final void warn(String concern) {
        Objects.requireNonNull(spec).commandLine().getErr().println("warning: " + TerminalText.inert(concern));
    }

    /** Saves an edit, and says what in the file is now without effect or cannot run. */
    final void save(ConfigFile edited) {
        edited.save();
        try {
            Routing routing = Routing.draft(home(), edited);
            routing.warnings().forEach(this::warn);
            routing.blocked().ifPresent(this::warn);
        } catch (ConfigException e) {
            warn(String.valueOf(e.getMessage()));
        }
    }
}
