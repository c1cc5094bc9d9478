package dev.turnout.acceptance;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.turnout.wire.Format;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {
    private static final List<String> MODULES =
            List.of("wire", "routing", "prefill", "ledger", "engine", "delegation", "lab", "gateway", "cli");
    private static final String PROTOCOLS = "dev.turnout.wire.internal.protocol";
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(location -> !location.contains("/test-classes/") && !location.contains("-tests.jar"))
            .importPackages("dev.turnout");

    private static String[] packages(List<String> modules) {
        return modules.stream().map(module -> "dev.turnout." + module + "..").toArray(String[]::new);
    }

    @Test
    void aModuleUsesOnlyThoseBeforeIt() {
        for (int i = 1; i < MODULES.size(); i++) {
            noClasses()
                    .that()
                    .resideInAnyPackage(packages(MODULES.subList(0, i)))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(packages(List.of(MODULES.get(i), "testkit")))
                    .check(PRODUCT);
        }
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("dev.turnout.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"chat", "responses", "messages", "gemini"})
    void aProtocolsClassesAreUsedOnlyInItsOwnPackage(String protocol) {
        String own = PROTOCOLS + "." + protocol;
        noClasses()
                .that()
                .resideOutsideOfPackage(own)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(own)
                .check(PRODUCT);
    }

    /** Recordings are stored as Chat messages, and the examples and benchmarks are users' programs. */
    @Test
    void nobodyElseAsksWhichFormatItHas() {
        noClasses()
                .that()
                .resideOutsideOfPackages(
                        PROTOCOLS + ".*",
                        "dev.turnout.wire",
                        "..routing.internal.recording",
                        "..examples..",
                        "..bench..")
                .should()
                .accessFieldWhere(JavaAccess.Predicates.targetOwner(JavaClass.Predicates.equivalentTo(Format.class)))
                .check(PRODUCT);
    }

    @Test
    void noTwoClassesOnTheTurnsPathShareAName() {
        assertThat(PRODUCT.stream()
                        .filter(type -> type.isTopLevelClass()
                                && type.getName()
                                        .matches("dev\\.turnout\\.(wire|routing|engine|gateway)\\..*(?<!-info)"))
                        .map(JavaClass::getSimpleName))
                .isNotEmpty()
                .doesNotHaveDuplicates();
    }

    @Test
    void theCoreOpensNoConnection() {
        noClasses()
                .that()
                .resideInAnyPackage(packages(List.of("wire", "routing")))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.vertx..", "java.sql..", "java.net.http..")
                .check(PRODUCT);
    }

    /** DJL's own tokenizer and engine report each use to Amazon; its binding alone does not. */
    @Test
    void onlyTheBindingOfDjlIsUsed() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .haveNameMatching("ai\\.djl\\.(?!huggingface\\.tokenizers\\.jni\\.).*")
                .check(PRODUCT);
    }

    @Test
    void builtInRoutersUseNothingOfTheHost() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "..routing.internal.strategy..", "..routing.internal.judge..", "..routing.internal.signals..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "..routing.internal.turn..", "..routing.internal.session..", "..routing.internal.store..")
                .check(PRODUCT);
    }
}
