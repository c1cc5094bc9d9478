package dev.turnout.cli.internal.common;

import dev.turnout.delegation.internal.settings.DotEnv;
import dev.turnout.delegation.internal.settings.Home;
import dev.turnout.delegation.internal.settings.Plugins;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** The process's environment, and the folder in which Turnout keeps its files. */
public record ProcessEnvironment(Map<String, String> environment) {
    public Path home() {
        return Home.folderIn(environment);
    }

    /** Where keys are looked up: the home's {@code .env}, over the environment. No child process is given these. */
    public Map<String, String> variables() {
        return DotEnv.over(environment, home());
    }

    public Path defaultRoutes() {
        return home().resolve("routes.toml");
    }

    /** Turnout's own classes and those of the enabled plugins. With none installed, config.yaml is not read. */
    public ClassLoader plugins() {
        Home home = new Home(home(), environment);
        return Files.isDirectory(home().resolve("plugins"))
                ? new Plugins(home, home.config()).loader()
                : ProcessEnvironment.class.getClassLoader();
    }

    @Override
    public String toString() {
        return home().toString();
    }
}
