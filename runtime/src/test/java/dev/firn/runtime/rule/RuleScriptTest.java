package dev.firn.runtime.rule;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.CaseFormat;
import com.google.common.reflect.ClassPath;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.change.Rule;
import dev.firn.planner.definition.DynamicTableBinder;
import dev.firn.planner.delta.Explanation;
import dev.firn.planner.delta.MaintainedQuery;
import dev.firn.planner.rule.RecursionRule;
import dev.firn.runtime.ScriptFile;
import dev.firn.runtime.TestAccess;
import dev.firn.runtime.testkit.FirnTestKit;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the script of each refresh rule, and compares the plans of its dynamic tables with the stored ones. The rule
 * must maintain every table of its script, except those named {@code not_...}, for which it must not be chosen.
 */
class RuleScriptTest {
    private static final Path FOLDER = ScriptFile.FOLDER.resolve("rules");
    private static final String REGENERATE =
            "mvn test -Dquick -pl runtime -am -Dtest=RuleScriptTest -Dfirn.plans.write=true";
    private static FirnTestKit kit;

    @BeforeAll
    static void start() {
        kit = FirnTestKit.start();
    }

    @AfterAll
    static void stop() {
        kit.close();
    }

    static Stream<Class<?>> rules() throws IOException {
        return ClassPath.from(Rule.class.getClassLoader()).getTopLevelClasses("dev.firn.planner.rule").stream()
                .<Class<?>>map(ClassPath.ClassInfo::load)
                .filter(type -> Rule.class.isAssignableFrom(type) && !Modifier.isAbstract(type.getModifiers()))
                .sorted(Comparator.comparing(Class::getName));
    }

    @ParameterizedTest
    @MethodSource("rules")
    void givesTheRowsAndPlansOfItsScript(Class<?> rule) throws IOException {
        String name = CaseFormat.UPPER_CAMEL.to(
                CaseFormat.LOWER_HYPHEN, rule.getSimpleName().replaceFirst("Rule$", ""));
        Path script = FOLDER.resolve(name + ".sql");
        assertThat(script).as("the script of %s", rule.getSimpleName()).exists();
        kit.run("CREATE OR REPLACE DATABASE " + rule.getSimpleName());
        ScriptFile.run(script, kit.connection(), kit::skip);

        Map<String, MaintainedQuery> tables = dynamicTables(rule.getSimpleName());
        assertThat(tables.keySet()).anyMatch(RuleScriptTest::usesRule);
        StringBuilder plans = new StringBuilder();
        tables.forEach((table, query) -> {
            assertThat(contains(query.root(), rule))
                    .as("whether %s uses %s", table, rule.getSimpleName())
                    .isEqualTo(usesRule(table));
            plans.append(plans.isEmpty() ? "" : "\n")
                    .append("==== ")
                    .append(table)
                    .append('\n');
            Explanation.of(query).forEach(line -> plans.append(line.operator() + ": " + line.strategy() + "\n"));
            // The steps of a recursion go on for as long as they find rows.
            if (usesRule(table) && !contains(query.root(), RecursionRule.class)) {
                plans.append("\n-- After inserts\n").append(RecordedSteps.of(query, true));
                plans.append("\n-- After updates or deletes\n").append(RecordedSteps.of(query, false));
            }
        });

        Path stored = FOLDER.resolve(name + ".plan");
        if (Boolean.getBoolean("firn.plans.write")) {
            Files.writeString(stored, plans);
        }
        assertThat(stored)
                .as("If the new plans are right, store them with: %s", REGENERATE)
                .hasContent(plans.toString());
    }

    private static boolean usesRule(String table) {
        return !table.startsWith("NOT_");
    }

    private static boolean contains(Rule root, Class<?> rule) {
        return rule.isInstance(root) || root.inputs().stream().anyMatch(input -> contains(input, rule));
    }

    private static Map<String, MaintainedQuery> dynamicTables(String database) {
        Catalog catalog =
                TestAccess.instance(kit.firn()).engine().node().catalogs().current();
        Map<String, MaintainedQuery> tables = new TreeMap<>();
        for (CatalogObject table : catalog.objects(ObjectKind.DYNAMIC_TABLE)) {
            List<String> path = catalog.path(table);
            if (path.get(0).equalsIgnoreCase(database)) {
                tables.put(table.name(), DynamicTableBinder.query(catalog.seenByOwnerOf(table), (DynamicTableDefinition)
                        table.definition()));
            }
        }
        return tables;
    }
}
