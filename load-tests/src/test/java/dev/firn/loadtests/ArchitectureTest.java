package dev.firn.loadtests;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaAccess.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.type;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMethods;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.JavaPackage;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.firn.actors.node.Node;
import dev.firn.persistence.table.TableStore;
import dev.firn.runtime.node.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses FIRN = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.firn");
    private static final Set<String> API =
            Set.of("dev.firn.runtime", "dev.firn.runtime.testkit", "dev.firn.actors.api");
    private static final String INTERNAL_FACTORY = "dev.firn.runtime.Firn.wrap(java.util.function.Supplier)";
    private static final String LIBRARIES_OF_API = "(java|akka|org\\.apache\\.arrow)\\..*";

    @Test
    void importsRunDownwards() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("load-tests")
                .definedBy("dev.firn.loadtests..")
                .layer("runtime")
                .definedBy("dev.firn.runtime..")
                .layer("actors")
                .definedBy("dev.firn.actors..")
                .layer("persistence")
                .definedBy("dev.firn.persistence..")
                .layer("planner")
                .definedBy("dev.firn.planner..")
                .layer("cluster-config")
                .definedBy("dev.firn.cluster..")
                .whereLayer("runtime")
                .mayOnlyAccessLayers("actors", "persistence", "planner", "cluster-config")
                .whereLayer("actors")
                .mayOnlyAccessLayers("persistence", "planner", "cluster-config")
                .whereLayer("persistence")
                .mayOnlyAccessLayers("planner")
                .whereLayer("planner")
                .mayNotAccessAnyLayer()
                .whereLayer("cluster-config")
                .mayNotAccessAnyLayer()
                .check(FIRN);
    }

    @Test
    void theRuntimeIsLayered() {
        List<String> downwards =
                List.of("frontend", "embedded", "statement", "write", "query", "session", "transaction", "node");
        for (int i = 1; i < downwards.size(); i++) {
            Stream<String> above = downwards.subList(0, i).stream().map(layer -> "dev.firn.runtime." + layer + "..");
            keepApart(
                    "dev.firn.runtime." + downwards.get(i) + "..",
                    Stream.concat(above, API.stream().filter(api -> api.contains("runtime")))
                            .toArray(String[]::new));
        }
        assertThat(FIRN.getPackage("dev.firn.runtime").getSubpackages())
                .extracting(JavaPackage::getRelativeName)
                .containsExactlyInAnyOrderElementsOf(
                        Stream.concat(downwards.stream(), Stream.of("testkit")).toList());
    }

    @Test
    void onlyTheWritePackageTurnsRowsIntoEdits() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "dev.firn.runtime.frontend..",
                        "dev.firn.runtime.embedded..",
                        "dev.firn.runtime.statement..",
                        "dev.firn.runtime.query..")
                .should()
                .callMethodWhere(
                        target(owner(type(TableStore.class))).and(target(nameMatching("insert|carry|mutate|truncate"))))
                .check(FIRN);
    }

    @Test
    void anOperationsContextHandsOutNoServices() {
        noMethods()
                .that()
                .areDeclaredInClassesThat()
                .resideInAPackage("dev.firn.runtime.session")
                .and()
                .arePublic()
                .should()
                .haveRawReturnType(belongToAnyOf(Engine.class, Node.class, TableStore.class))
                .check(FIRN);
    }

    @Test
    void theActorsProtocolsStandAlone() {
        noClasses()
                .that()
                .resideInAPackage("dev.firn.actors.protocol")
                .should()
                .dependOnClassesThat(
                        resideInAPackage("dev.firn.actors..").and(not(resideInAPackage("dev.firn.actors.protocol"))))
                .check(FIRN);
    }

    @Test
    void theRestOfPersistenceKnowsNothingOfLoading() {
        noClasses()
                .that()
                .resideInAPackage("dev.firn.persistence..")
                .and()
                .resideOutsideOfPackages("dev.firn.persistence.load..", "dev.firn.persistence.migration")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.firn.persistence.load..")
                .check(FIRN);
    }

    @Test
    void noClassNameIsUsedTwice() {
        assertThat(FIRN.stream()
                        .filter(JavaClass::isTopLevelClass)
                        .map(JavaClass::getSimpleName)
                        .filter(name -> !name.equals("package-info")))
                .doesNotHaveDuplicates();
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("dev.firn.(**)").should().beFreeOfCycles().check(FIRN);
    }

    @Test
    void thePlannerDoesNoInputOrOutput() {
        keepApart(
                "dev.firn.planner..",
                "akka..",
                "java.nio.file..",
                "java.nio.channels..",
                "java.net.http..",
                "java.sql..",
                "org.duckdb..");
    }

    @Test
    void theRefreshRulesSeeOnlyPlans() {
        keepApart(
                "dev.firn.planner.rule..",
                "dev.firn.planner.parse..",
                "dev.firn.planner.bind..",
                "dev.firn.planner.catalog..");
    }

    @Test
    void persistenceKnowsNoActors() {
        keepApart("dev.firn.persistence..", "akka..");
    }

    @Test
    void actorsNeitherParseNorTouchRows() {
        keepApart(
                "dev.firn.actors..",
                "dev.firn.planner.parse..",
                "dev.firn.planner.bind..",
                "dev.firn.persistence.executor..",
                "dev.firn.persistence.table..",
                "dev.firn.persistence.refresh..",
                "dev.firn.persistence.load..",
                "org.duckdb..",
                "org.apache.arrow..");
    }

    @Test
    void theRuntimeKnowsNoFileFormats() {
        keepApart("dev.firn.runtime..", "org.duckdb..", "net.openhft..");
    }

    @Test
    void theFrontendUsesTheInternalClassesAndNotTheirWrappers() {
        keepApart("dev.firn.runtime.frontend..", "dev.firn.runtime", "dev.firn.runtime.testkit");
    }

    @Test
    void onlyTheCommandLineKnowsTheCommandLine() {
        noClasses()
                .that()
                .resideInAPackage("dev.firn.runtime..")
                .and()
                .resideOutsideOfPackage("dev.firn.runtime.frontend.cli..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.firn.runtime.frontend.cli..", "picocli..")
                .check(FIRN);
    }

    @Test
    void theApiMentionsNothingInternal() {
        assertThat(api()).isNotEmpty().allSatisfy(type -> {
            Stream<JavaClass> above = Stream.concat(type.getSuperclass().stream(), type.getInterfaces().stream())
                    .flatMap(supertype -> supertype.getAllInvolvedRawTypes().stream());
            Stream<JavaClass> inMembers = type.getMembers().stream()
                    .filter(member -> isVisible(member) && !member.getFullName().equals(INTERNAL_FACTORY))
                    .flatMap(member -> member.getAllInvolvedRawTypes().stream());
            assertThat(Stream.concat(above, inMembers))
                    .as("The types in the signatures of %s", type.getName())
                    .allMatch(used ->
                            used.isPrimitive() || isApi(used) || used.getName().matches(LIBRARIES_OF_API));
        });
    }

    @Test
    void theManualListsTheApi() throws IOException {
        assertThat(Files.readString(Path.of("../docs/compatibility.md")))
                .contains(api().stream()
                        .filter(JavaClass::isTopLevelClass)
                        .map(type -> "`" + type.getSimpleName() + "`")
                        .toList());
    }

    private static List<JavaClass> api() {
        return FIRN.stream().filter(ArchitectureTest::isApi).toList();
    }

    private static boolean isApi(JavaClass type) {
        return API.contains(type.getPackageName())
                && isVisible(type)
                && type.getEnclosingClass().map(ArchitectureTest::isApi).orElse(true);
    }

    private static boolean isVisible(HasModifiers element) {
        return !Collections.disjoint(element.getModifiers(), Set.of(JavaModifier.PUBLIC, JavaModifier.PROTECTED));
    }

    private static void keepApart(String packages, String... forbidden) {
        noClasses()
                .that()
                .resideInAPackage(packages)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(forbidden)
                .check(FIRN);
    }
}
