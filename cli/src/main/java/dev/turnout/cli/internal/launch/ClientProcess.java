package dev.turnout.cli.internal.launch;

import dev.turnout.engine.internal.config.RoutesFile;
import dev.turnout.routing.ConfigException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A client's process: its command line and its whole environment. */
record ClientProcess(ClientLauncher client, List<String> command, Map<String, String> environment) {
    /** A shorter value is a placeholder, and may well be the value of some harmless variable too. */
    private static final int SHORTEST_KEY = 8;

    /** It may hold a database password. */
    private static final String STORE_VARIABLE = "TURNOUT_STORE";

    static ClientProcess of(
            ClientLauncher client,
            GatewayConnection gateway,
            List<String> arguments,
            RoutesFile routes,
            Map<String, String> inherited,
            Path folder,
            Consumer<String> warn) {
        Map<String, String> environment = new HashMap<>(inherited);
        if (!gateway.loginVendor().isEmpty() && !gateway.loginVendor().equals(client.loginVendor())) {
            throw new ConfigException(gateway + " passes a login on to " + gateway.loginVendor() + ", and "
                    + client.program() + " cannot give it one; choose another route with --route");
        }
        if (gateway.loginVendor().isEmpty() && client.hasSubscription(Logins.home(environment), environment)) {
            warn.accept(
                    client.program() + " is logged in to a subscription, which this run will not use. Its calls go"
                            + " through the gateway's keys, and metered ones are billed by the token. `turnout init --subscription` keeps the login.");
        }
        if (Files.exists(routes.path())) {
            withhold(routes.secretVariables(), environment);
        } else {
            warn.accept("there is no " + routes.path() + ", so " + client.program() + " inherits any provider keys in"
                    + " your environment. Name the gateway's routes file with --config to withhold them.");
        }
        environment.remove(STORE_VARIABLE);
        List<String> command = new ArrayList<>(List.of(executable(client, environment)));
        command.addAll(client.configure(gateway, environment, folder));
        command.addAll(arguments);
        return new ClientProcess(client, command, environment);
    }

    /** Runs the client on our terminal, and returns its exit status. */
    int run() {
        ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
        builder.environment().clear();
        builder.environment().putAll(environment);
        try {
            Process process = builder.start();
            // A signal that ends us must not leave an agent working unseen.
            try {
                return process.waitFor();
            } catch (InterruptedException signal) {
                process.destroy();
                return process.onExit().join().exitValue();
            }
        } catch (IOException e) {
            throw new ConfigException("could not start " + client.program() + ": " + e.getMessage());
        }
    }

    @Override
    public String toString() {
        return client.program();
    }

    /** Removes the variables, and any copy of their values under another name. */
    private static void withhold(Set<String> names, Map<String, String> environment) {
        Set<String> keys = names.stream()
                .map(name -> environment.getOrDefault(name, "").strip())
                .filter(key -> key.length() >= SHORTEST_KEY)
                .collect(Collectors.toSet());
        environment.keySet().removeAll(names);
        environment.values().removeIf(value -> keys.contains(value.strip()));
    }

    /** A word that a shell takes as it is. */
    static String quoted(String word) {
        return "'" + word.replace("'", "'\\''") + "'";
    }

    static String executable(ClientLauncher client, Map<String, String> environment) {
        return Stream.of(environment.getOrDefault("PATH", "").split(File.pathSeparator))
                .filter(folder -> !folder.isEmpty())
                .map(folder -> Path.of(folder, client.program()))
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst()
                .orElseThrow(() -> new ConfigException(client.program()
                        + " is not on PATH; install it with `npm install -g " + client.npmPackage() + "`"))
                .toString();
    }
}
