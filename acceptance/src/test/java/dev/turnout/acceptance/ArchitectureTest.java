package dev.turnout.acceptance;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final List<String> MODULES =
            List.of("wire", "routing", "prefill", "ledger", "engine", "delegation", "lab", "gateway", "cli");
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(location -> !location.contains("/test-classes/"))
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
