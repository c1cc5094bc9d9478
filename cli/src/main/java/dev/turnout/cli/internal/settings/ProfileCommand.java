package dev.turnout.cli.internal.settings;

import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.cli.internal.common.TerminalText;
import dev.turnout.delegation.backend.Placement;
import dev.turnout.delegation.backend.Placement.Field;
import dev.turnout.delegation.internal.settings.Home;
import dev.turnout.routing.ConfigException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code turnout profile}. */
@Command(
        name = "profile",
        description = "Lists and creates profiles: agents with their own model, keys, persona and skills.")
public final class ProfileCommand extends SettingsCommand {
    public ProfileCommand(ProcessEnvironment processEnvironment) {
        super(processEnvironment);
    }

    @Command(description = "Lists the profiles and their models.")
    void list() {
        Home home = home();
        home.profileNames().forEach(name -> out().printf("%-20s %s%n", name, TerminalText.inert(model(home, name))));
    }

    @Command(description = "Creates a profile with no model and no keys.")
    void create(@Parameters(paramLabel = "NAME") String name) {
        Path folder = home().createProfile(name);
        out().println("Created " + folder + ". Put its keys in .env there, and give it a model:");
        out().println("  turnout config -p " + name + " set model.provider PROVIDER");
        out().println("  turnout config -p " + name + " set model.default MODEL");
    }

    static String model(Home home, String name) {
        try {
            Placement placement = home.profile(name).placement(unused -> {});
            return placement.has(Field.MODEL) || placement.has(Field.ROUTE) ? placement.toString() : "no model set";
        } catch (ConfigException e) {
            return String.valueOf(e.getMessage());
        }
    }
}
