package dev.turnout.delegation.internal.route;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.delegation.backend.DelegationBackend;
import dev.turnout.delegation.internal.settings.Home;
import dev.turnout.delegation.internal.settings.Plugins;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A backend that is compiled against the public API alone, packed and installed as its author would. */
class ThirdPartyBackendTest extends InHome {
    private static final String SOURCE = """
            package acme;
            import dev.turnout.delegation.backend.*;
            import java.util.List;
            public class BySize implements DelegationBackend {
                public String name() { return "by_size"; }
                public Policy configure(dev.turnout.routing.Settings settings) {
                    String model = settings.get("model").name();
                    return new Policy() {
                        public List<Parameter> parameters() {
                            return List.of(new Parameter(model.equals("greedy") ? "api_key" : "size", "How big.", List.of()));
                        }
                        public Placement place(Task task) throws RefusedException {
                            return switch (task.arguments().get("size")) {
                                case "huge" -> throw new RefusedException("too big; split " + task.goal());
                                case "odd" -> throw new IllegalStateException("sk-secret");
                                case "void" -> null;
                                default -> Placement.PARENT.with(Placement.Field.MODEL, model).with(Placement.Field.LABEL, "small");
                            };
                        }
                    };
                }
                public static class Away extends BySize {
                    public String name() { return "away"; }
                    public boolean isAvailable() { return false; }
                }
                public static class Usurper extends BySize {
                    public String name() { return "default"; }
                }
            }
            """;
    private static final String CONFIG = AGENT + "delegation: {backend: by_size, backends: {by_size: {model: tiny}}}\n";

    @TempDir
    static Path build;

    @BeforeAll
    static void pack() throws IOException {
        Path services = Files.createDirectories(build.resolve("out/META-INF/services"));
        Files.writeString(
                services.resolve(DelegationBackend.class.getName()),
                "acme.Gone\nacme.BySize\nacme.BySize$Away\nacme.BySize$Usurper\n");
        Files.writeString(
                build.resolve("out/plugin.yaml"), "name: acme\nversion: 1.10\ndescription: Routes by size.\n");
        Path source = Files.writeString(build.resolve("BySize.java"), SOURCE);
        run(
                "javac",
                "-proc:none",
                "-cp",
                System.getProperty("java.class.path"),
                "-d",
                build + "/out",
                source.toString());
        run("jar", "cf", build + "/acme-1.jar", "-C", build + "/out", ".");
    }

    @BeforeEach
    void install() {
        assertThat(plugins().install(build.resolve("acme-1.jar")).version()).isEqualTo("1.10");
    }

    @Test
    void itAddsItsParameterAndPlacesTasks() throws Exception {
        Routing routing = load(CONFIG);
        assertThat(routing.tool().schema()).contains("\"size\":{\"type\":\"string\",\"description\":\"How big.\"}");
        ChildRoute route = route(routing, "{size: s}");
        assertThat(List.of(route.backend(), route.label(), models(route).getFirst()))
                .containsExactly("by_size", "small", "openrouter/tiny");
        assertThat(String.join("\n", routing.warnings())).contains("acme.Gone", "the backend name `default` is taken");
    }

    @Test
    void itsRefusalsAndFaultsRefuseOneTask() {
        Routing routing = load(CONFIG);
        assertThat(refusal(routing, "{goal: it, size: huge}")).isEqualTo("too big; split it");
        assertThat(refusal(routing, "{size: odd}"))
                .contains("threw java.lang.IllegalStateException")
                .doesNotContain("sk-secret");
        assertThat(refusal(routing, "{size: void}")).contains("returned no route");
    }

    @Test
    void itCannotRunWhenUnavailableMisdeclaredOrDisabled() {
        assertThat(load(CONFIG).under("away").blocked().orElseThrow()).contains("not available");
        assertThat(load(CONFIG.replace("tiny", "greedy")).blocked().orElseThrow())
                .contains("`api_key`, which is reserved");
        assertThat(load(CONFIG + "plugins: {enabled: []}").blocked().orElseThrow())
                .contains("turnout plugins enable acme");
        plugins().switched("acme", true).save();
        assertThat(Routing.load(new Home(folder, environment), null).blocked()).isEmpty();
        plugins().switched("acme", false).save();
        assertThat(Routing.load(new Home(folder, environment), null).blocked()).isPresent();
    }

    private Plugins plugins() {
        Home home = new Home(folder, environment);
        return new Plugins(home, home.config());
    }

    private static void run(String tool, String... arguments) {
        assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments))
                .isZero();
    }
}
