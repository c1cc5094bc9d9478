package dev.turnout.acceptance.released;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.turnout.cli.internal.Main;
import dev.turnout.cli.internal.common.Surroundings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import picocli.CommandLine;

/** What this build offers to programs. */
final class Surface {
    private Surface() {}

    /** Writes the classes outside the internal packages to a jar. */
    static Path api(Path jar) throws IOException {
        List<String> files = new ClassFileImporter()
                        .withImportOption(place -> !place.contains("/test-classes/")
                                && !place.contains("-tests.jar")
                                && !place.contains("/internal/"))
                        .importPackages("dev.turnout")
                        .stream()
                        .map(JavaClass::getName)
                        .map(name -> name.replace('.', '/') + ".class")
                        .sorted()
                        .toList();
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
            for (String file : files) {
                out.putNextEntry(new JarEntry(file));
                try (InputStream in = Surface.class.getClassLoader().getResourceAsStream(file)) {
                    in.transferTo(out);
                }
            }
        }
        return jar;
    }

    /** A line for each command, and for each of its flags. */
    static List<String> commands() {
        return commands(Main.commandLine(new Surroundings(Map.of()))).sorted().toList();
    }

    private static Stream<String> commands(CommandLine command) {
        String name = command.getCommandSpec().qualifiedName();
        Stream<String> flags = command.getCommandSpec().options().stream()
                .filter(option -> !option.usageHelp() && !option.versionHelp())
                .flatMap(option -> Stream.of(option.names()))
                .map(flag -> name + " " + flag);
        return Stream.of(
                        Stream.of(name),
                        flags,
                        command.getSubcommands().values().stream().distinct().flatMap(Surface::commands))
                .flatMap(lines -> lines);
    }
}
