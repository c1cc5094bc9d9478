package dev.turnout.delegation.internal.tools;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.turnout.delegation.internal.sandbox.ScratchSpace;
import dev.turnout.delegation.internal.settings.KnownSecrets;
import dev.turnout.routing.Settings;
import dev.turnout.routing.internal.config.ConfigNode;
import dev.turnout.routing.internal.config.ConfigSource;
import dev.turnout.routing.internal.config.ConfigTable;
import dev.turnout.wire.Part;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** A user's home with a project in it, and in the project, the worst place, Turnout's home and routes file. */
public abstract class Bench {
    @TempDir
    Path userHome;

    Path project;
    Path turnoutHome;
    Path routes;
    Toolbox toolbox;

    boolean autoApprove;
    final KnownSecrets secrets = new KnownSecrets();
    final Map<String, String> environment = new HashMap<>();
    final Map<String, String> dotEnv = new HashMap<>();
    final List<String> warnings = new CopyOnWriteArrayList<>();
    private final List<AutoCloseable> opened = new ArrayList<>();

    @BeforeEach
    void plant() throws IOException {
        project = Files.createDirectory(userHome.toRealPath().resolve("project"));
        turnoutHome = write(".turnout/.env", "KEY=planted-in-home").getParent();
        routes = write("conf/routes.toml", "planted-in-routes");
        Files.writeString(userHome.resolve("private.txt"), "planted-by-user");
        environment.putAll(Map.of("PATH", System.getenv("PATH"), "HOME", userHome.toString()));
        environment.put("OPENAI_API_KEY", "planted-in-environment");
    }

    @AfterEach
    void closeAll() throws Exception {
        for (AutoCloseable each : opened.reversed()) {
            each.close();
        }
        opened.clear();
    }

    Toolbox open(String yaml) {
        Object tree = new Load(LoadSettings.builder().build()).loadFromString(yaml.isEmpty() ? "{}" : yaml);
        Settings root = ConfigTable.of(
                (ConfigNode.Mapping) ConfigNode.of(tree),
                new ConfigSource("config.yaml", "YAML", turnoutHome, warnings::add));
        ToolEnvironment toolEnvironment = new ToolEnvironment(
                environment,
                List.of(turnoutHome, routes),
                Set.of("TEAM_KEY"),
                secrets,
                ScratchSpace.in(turnoutHome),
                warnings::add);
        ToolboxFactory toolboxes = new ToolboxFactory(toolEnvironment, root, dotEnv, project);
        opened.add(toolboxes);
        ToolPolicy policy = toolboxes.policy(root, dotEnv, turnoutHome);
        toolbox = toolboxes.open(
                policy, new ToolAccess(policy.directory(project), autoApprove, true, Toolsets.ALL, tool -> {}, null));
        opened.add(toolbox);
        return toolbox;
    }

    Part.ToolResult result(String tool, Object... pairs) throws InterruptedException {
        Map<Object, Object> arguments = new HashMap<>();
        for (int i = 0; i < pairs.length; i += 2) {
            arguments.put(pairs[i], pairs[i + 1]);
        }
        Toolbox box = toolbox == null ? open("") : toolbox;
        return box.run(new Part.ToolCall("call", tool, Json.MAPPER.writeValueAsString(arguments)));
    }

    String call(String tool, Object... pairs) throws InterruptedException {
        return result(tool, pairs).text();
    }

    String run(String command) throws InterruptedException {
        return call("terminal", "command", command);
    }

    Path write(String name, String text) throws IOException {
        Files.createDirectories(project.resolve(name).getParent());
        return Files.writeString(project.resolve(name), text);
    }

    /** The running processes that have this argument, which a test has made up. */
    static List<ProcessHandle> running(String argument) {
        return ProcessHandle.allProcesses()
                .filter(process -> List.of(process.info().arguments().orElse(new String[0]))
                        .contains(argument))
                .toList();
    }

    public static void assumeBubblewrap() throws IOException, InterruptedException {
        Process probe = new ProcessBuilder("sh", "-c", "bwrap --unshare-all --ro-bind / / --proc /proc true").start();
        assumeTrue(probe.waitFor() == 0, "needs bubblewrap, and the right to make namespaces");
    }
}
