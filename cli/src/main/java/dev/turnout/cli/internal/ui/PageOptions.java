package dev.turnout.cli.internal.ui;

import dev.turnout.cli.internal.common.StopSignal;
import dev.turnout.gateway.internal.ServerOptions;
import dev.turnout.gateway.internal.http.Authenticator;
import dev.turnout.gateway.internal.turn.ClientTimeouts;
import dev.turnout.gateway.internal.ui.Dashboard;
import dev.turnout.routing.ConfigException;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;
import picocli.CommandLine.Option;

/** The flags of a command that shows the dashboard on this machine, and the showing. */
public final class PageOptions {
    /** What a browser needs to find the desktop. No key is among them. */
    private static final Pattern DESKTOP = Pattern.compile(
            "PATH|HOME|USER|LANG|LC_\\w+|BROWSER|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_\\w+|DBUS_SESSION_BUS_ADDRESS|WSL_\\w+");

    @Option(names = "--port", description = "The dashboard's port on 127.0.0.1. Default: a free one.")
    private int port;

    @Option(names = "--no-open", description = "Print the dashboard's address, and start no browser.")
    private boolean noOpen;

    public ServerOptions server() {
        if (port < 0 || port > 65535) {
            throw new ConfigException("--port must be between 0 and 65535");
        }
        return new ServerOptions("127.0.0.1", port, 1024, null, false, Duration.ZERO, ClientTimeouts.DEFAULT);
    }

    /** Says where the page is, opens it, and waits for the signal to stop. */
    public void show(
            URI origin, Authenticator access, Map<String, String> environment, PrintWriter out, StopSignal stop) {
        String page = origin + Dashboard.PATH;
        out.println("Dashboard: " + page);
        access.settingsToken().ifPresent(token -> {
            out.println("Settings token, until this process ends: " + token);
            out.println("The same page, with changes unlocked: " + page + "#token=" + token);
        });
        if (!noOpen) {
            // Without the token: every user of this machine can read a process's arguments.
            open(page, environment, out);
        }
        out.println("Press Ctrl-C to stop.");
        out.flush();
        stop.awaitUnless(() -> false);
    }

    private static void open(String page, Map<String, String> environment, PrintWriter out) {
        boolean mac = System.getProperty("os.name").startsWith("Mac");
        boolean desktop = environment.containsKey("DISPLAY") || environment.containsKey("WAYLAND_DISPLAY");
        String browser = environment.getOrDefault("BROWSER", mac ? "open" : desktop ? "xdg-open" : "");
        if (browser.isBlank()) {
            return;
        }
        ProcessBuilder command = new ProcessBuilder(browser, page)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD);
        command.environment().clear();
        command.environment().putAll(environment);
        command.environment().keySet().removeIf(DESKTOP.asMatchPredicate().negate());
        try {
            command.start();
        } catch (IOException e) {
            out.println("Could not start " + browser + "; open the address yourself, or set BROWSER to a program.");
        }
    }
}
