package dev.turnout.acceptance.released;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaConstructor;
import com.tngtech.archunit.core.domain.JavaMethod;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.turnout.cli.internal.Main;
import dev.turnout.cli.internal.common.ProcessEnvironment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;

/** What this build offers to programs. */
final class Surface {
    private static final Pattern CODE = Pattern.compile("(?s)```.*?```|`[^`]+`");

    /** The interfaces that users implement, which may gain no abstract method. */
    private static final Set<String> IMPLEMENTED = Set.of("Router", "RouteType", "DelegationBackend", "Policy");

    private Surface() {}

    /** A line for each public class and member of this build. */
    static List<String> api() {
        return api(product(), word -> true, name -> true);
    }

    /** The same for those that the code in a manual and its examples names. */
    static List<String> documentedApi(JavaClasses classes, String code) {
        Set<String> words = Set.copyOf(List.of(code.split("\\W+")));
        return api(
                classes,
                words::contains,
                name -> Pattern.compile("new (\\w+\\.)?" + name + "\\b")
                        .matcher(code)
                        .find());
    }

    static JavaClasses product() {
        return new ClassFileImporter()
                .withImportOption(place -> !place.contains("/test-classes/")
                        && !place.contains("-tests.jar")
                        && !place.contains("/internal/"))
                .importPackages("dev.turnout");
    }

    /** The code in a checkout's manual, and its example programs. */
    static String documentedCode(Path root) throws IOException {
        StringBuilder code = new StringBuilder();
        for (String place : List.of("README.md", "docs", "examples", "integrations/examples/src/main")) {
            try (Stream<Path> files = Files.walk(root.resolve(place))) {
                for (Path file : files.filter(each -> each.toString().matches(".*\\.(md|java)"))
                        .toList()) {
                    String text = Files.readString(file);
                    code.append(
                            file.toString().endsWith(".java")
                                    ? text
                                    : CODE.matcher(text)
                                            .results()
                                            .map(MatchResult::group)
                                            .collect(Collectors.joining(" ")));
                }
            }
        }
        return code.toString();
    }

    private static List<String> api(JavaClasses classes, Predicate<String> named, Predicate<String> constructed) {
        List<String> lines = new ArrayList<>();
        for (JavaClass type : classes) {
            if (!type.getModifiers().contains(JavaModifier.PUBLIC) || !named.test(type.getSimpleName())) {
                continue;
            }
            lines.add(type.getName());
            type.getMembers().stream()
                    .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC)
                            && !member.getName().matches("equals|hashCode|toString|values|valueOf"))
                    .filter(member -> member instanceof JavaConstructor
                            ? constructed.test(type.getSimpleName())
                            : named.test(member.getName()))
                    .forEach(member -> lines.add(member.getFullName()
                            + (member instanceof JavaMethod method
                                    ? " " + method.getRawReturnType().getName()
                                    : "")));
            if (IMPLEMENTED.contains(type.getSimpleName())) {
                lines.add(type.getName() + " demands "
                        + type.getMethods().stream()
                                .filter(method -> method.getModifiers().contains(JavaModifier.ABSTRACT))
                                .map(JavaMethod::getName)
                                .sorted()
                                .toList());
            }
        }
        return lines.stream()
                .map(line -> line.replaceAll("dev\\.turnout\\.|java\\.(lang|util)\\.", ""))
                .sorted()
                .toList();
    }

    /** A line for each command, and for each of its flags. */
    static List<String> commands() {
        return commands(Main.commandLine(new ProcessEnvironment(Map.of())))
                .sorted()
                .toList();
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
