package dev.turnout.cli.internal.settings;

import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.cli.internal.common.TerminalText;
import dev.turnout.delegation.internal.settings.Plugin;
import dev.turnout.delegation.internal.settings.Plugins;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code turnout plugins}. */
@Command(name = "plugins", description = "Manages plugins: jars that add delegation backends or route types.")
public final class PluginsCommand extends SettingsCommand {
    public PluginsCommand(ProcessEnvironment processEnvironment) {
        super(processEnvironment);
    }

    @Command(description = "Lists the bundled and installed plugins.")
    void list() {
        search("");
    }

    @Command(description = "Finds bundled and installed plugins by name or description. There is no online catalogue.")
    void search(@Parameters(paramLabel = "TEXT", defaultValue = "") String text) {
        Plugins plugins = plugins();
        String wanted = text.toLowerCase(Locale.ROOT);
        List<Plugin> found = plugins.all().stream()
                .filter(plugin -> (plugin.name() + " " + plugin.description())
                        .toLowerCase(Locale.ROOT)
                        .contains(wanted))
                .toList();
        for (Plugin plugin : found) {
            String state = plugins.enabled(plugin) ? "enabled" : "disabled";
            out().println(TerminalText.inert("%-24s %-9s %-9s %s"
                            .formatted(plugin.name(), state, plugin.version(), plugin.description()))
                    .strip());
        }
        if (found.isEmpty()) {
            out().println("No bundled or installed plugin matches. `turnout plugins install FILE` adds a jar.");
        }
    }

    @Command(description = "Installs and enables a jar or a folder of jars. Its code will run with your keys.")
    void install(@Parameters(paramLabel = "FILE", description = "Or a bundled plugin's name.") String source) {
        if (source.equals(Plugin.BUNDLED.name())) {
            enable(source);
            return;
        }
        String name = plugins().install(Path.of(source)).name();
        out().println("Installed " + name + ". Its code runs inside Turnout, with your keys.");
        enable(name);
    }

    @Command(description = "Turns a plugin on.")
    void enable(@Parameters(paramLabel = "NAME") String name) {
        save(plugins().switched(name, true));
        out().println(name + " is enabled.");
    }

    @Command(description = "Turns a plugin off.")
    void disable(@Parameters(paramLabel = "NAME") String name) {
        save(plugins().switched(name, false));
        out().println(name + " is disabled.");
    }

    private Plugins plugins() {
        return new Plugins(home(), home().config());
    }
}
