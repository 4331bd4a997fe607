package dev.firn.runtime.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.actors.catalog.replica.CatalogState;
import dev.firn.actors.catalog.replica.DependencyGraph;
import dev.firn.actors.catalog.replica.QueryBinding;
import dev.firn.persistence.refresh.RefreshableQuery;
import dev.firn.persistence.work.QueryResolver;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.definition.MaterializedViews;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Field;
import dev.firn.runtime.TestAccess;
import dev.firn.runtime.testkit.FirnTestKit;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.pcollections.HashTreePMap;
import org.pcollections.HashTreePSet;

/** After each statement, the kept bindings must be those of a new graph, at the cost of binding only the affected. */
class RebindingTest {
    private static FirnTestKit kit;
    private static Engine engine;
    private static QueryResolver resolver;
    private static DependencyGraph graph;
    private static final List<String> BOUND = new ArrayList<>();

    @BeforeAll
    static void start() {
        kit = FirnTestKit.start();
        engine = TestAccess.instance(kit.firn()).engine();
        resolver = RefreshableQuery.resolver(engine.store(), engine.executor());
        graph = new DependencyGraph((catalog, table) -> {
            BOUND.add(table.name());
            return resolver.resolve(catalog, table);
        });
    }

    @AfterAll
    static void stop() {
        kit.close();
    }

    /** Runs the script, and gives the names of the tables that were then bound again. */
    private static List<String> after(String script) {
        kit.run(script);
        Catalog catalog = engine.node().catalogs().current();
        CatalogState account = new CatalogState(0, catalog, HashTreePMap.empty(), HashTreePSet.empty());
        BOUND.clear();
        for (CatalogObject table : catalog.objects(ObjectKind.DYNAMIC_TABLE)) {
            assertThat(outcome(graph, account, table))
                    .as(script)
                    .isEqualTo(outcome(new DependencyGraph(resolver), account, table));
        }
        return List.copyOf(BOUND);
    }

    private static Object outcome(DependencyGraph of, CatalogState account, CatalogObject table) {
        try {
            QueryBinding binding = of.bind(account, table.id());
            assertThat(binding.catalog()).isSameAs(account.catalog());
            return List.of(binding.inputs(), binding.boundaries());
        } catch (SqlException e) {
            return e.problem();
        }
    }

    @Test
    void onlyTheReadersOfWhatChangedAreBoundAgain() {
        after("""
                CREATE DATABASE harbour;
                CREATE TABLE boats (id INT);
                CREATE TABLE nets (id INT);
                CREATE TABLE other (id INT);
                CREATE VIEW afloat AS SELECT id FROM boats;
                CREATE FUNCTION twice(n INT) RETURNS INT AS 'n * 2';
                CREATE DYNAMIC TABLE viewed TARGET_LAG = DOWNSTREAM AS SELECT id FROM afloat;
                CREATE DYNAMIC TABLE doubled TARGET_LAG = DOWNSTREAM AS SELECT twice(id) AS id FROM nets;
                CREATE DYNAMIC TABLE second TARGET_LAG = DOWNSTREAM AS SELECT id FROM doubled;
                """);
        assertThat(after("""
                        ALTER TABLE other ADD COLUMN x INT;
                        CREATE VIEW unread AS SELECT id FROM boats;
                        CREATE ROLE deckhand;
                        GRANT SELECT ON TABLE other TO ROLE deckhand;
                        CREATE USER ada;
                        CREATE WAREHOUSE spare;
                        CREATE DATABASE inland;
                        USE DATABASE harbour;
                        DROP TABLE other;
                        """)).isEmpty();
        assertThat(after("CREATE OR REPLACE TABLE boats (id INT)")).containsExactly("VIEWED");
        assertThat(after("CREATE OR REPLACE VIEW afloat AS SELECT id FROM nets"))
                .containsExactly("VIEWED");
        assertThat(after("CREATE OR REPLACE FUNCTION twice(n INT) RETURNS INT AS 'n + n'"))
                .containsExactlyInAnyOrder("DOUBLED", "SECOND");
        assertThat(after("ALTER DYNAMIC TABLE doubled SET SCHEDULER = DISABLE"))
                .containsExactlyInAnyOrder("DOUBLED", "SECOND");

        assertThat(after("DROP VIEW afloat")).containsExactly("VIEWED");
        assertThat(after("CREATE TABLE ashore (id INT)")).isEmpty();
        assertThat(after("ALTER TABLE ashore RENAME TO afloat")).containsExactly("VIEWED");
    }

    @Test
    void containersAndInheritedGrantsCount() {
        after("""
                CREATE DATABASE farm;
                CREATE SCHEMA blue;
                CREATE TABLE cows (id INT);
                CREATE SCHEMA green;
                CREATE TABLE cows (id INT);
                USE SCHEMA public;
                CREATE DYNAMIC TABLE herd TARGET_LAG = DOWNSTREAM AS SELECT id FROM blue.cows;
                """);
        assertThat(after("ALTER SCHEMA blue SWAP WITH green")).containsExactly("HERD");
        assertThat(after("ALTER SCHEMA blue RENAME TO red")).containsExactly("HERD");
        assertThat(after("ALTER SCHEMA green RENAME TO blue")).containsExactly("HERD");

        after("""
                CREATE ROLE farmer;
                CREATE ROLE milker;
                GRANT USAGE ON DATABASE farm TO ROLE milker;
                GRANT USAGE ON ALL SCHEMAS IN DATABASE farm TO ROLE milker;
                GRANT SELECT ON TABLE blue.cows TO ROLE milker;
                GRANT USAGE ON WAREHOUSE compute_wh TO ROLE milker;
                GRANT OWNERSHIP ON DYNAMIC TABLE herd TO ROLE farmer;
                """);
        assertThat(after("GRANT ROLE milker TO ROLE farmer")).containsExactly("HERD");
        assertThat(after("REVOKE SELECT ON TABLE blue.cows FROM ROLE milker")).containsExactly("HERD");
        assertThat(after("REVOKE ROLE milker FROM ROLE farmer")).containsExactly("HERD");
    }

    @Test
    void aMaterializedViewStaysBoundUntilItsTableChanges() {
        kit.run("""
                CREATE DATABASE shop;
                CREATE TABLE sales (n INT);
                CREATE MATERIALIZED VIEW takings AS SELECT SUM(n) AS n FROM sales;
                """);
        MaterializedViews.Known first = knownView();
        kit.run("CREATE TABLE returns (n INT)");
        assertThat(knownView()).isSameAs(first);
        kit.run("CREATE OR REPLACE TABLE sales (n INT)");
        assertThat(knownView().base()).isNotEqualTo(first.base());
    }

    private static MaterializedViews.Known knownView() {
        return engine.materializedViews()
                .in(engine.node().catalogs().current())
                .usable()
                .get(0);
    }

    @Test
    void columnsThatFormatOneStoredUnderOneIdFailTheRefreshUntilTheTableIsDefinedAgain() {
        String definition = "DYNAMIC TABLE twins TARGET_LAG = DOWNSTREAM AS SELECT n AS c, n + 1 AS d FROM lone";
        try (FirnTestKit own = FirnTestKit.start()) {
            own.run("CREATE TABLE lone AS SELECT 3 AS n; CREATE " + definition);
            TestAccess.instance(own.firn()).engine().node().catalogs().update(catalog -> {
                CatalogObject twins =
                        catalog.objects(ObjectKind.DYNAMIC_TABLE).iterator().next();
                DynamicTableDefinition table = (DynamicTableDefinition) twins.definition();
                List<Field> fields = Lists.map(table.fields(), field -> Field.of(1, field.name(), field.type()));
                return catalog.with(twins.with(table.with(fields, table.clusterBy(), table.options())));
            });
            assertThatThrownBy(() -> own.run("ALTER DYNAMIC TABLE twins REFRESH"))
                    .hasMessageContaining("Run CREATE OR ALTER");
            own.run("CREATE OR ALTER " + definition + "; ALTER DYNAMIC TABLE twins REFRESH");
            assertThat(own.firn().connect().execute("SELECT * FROM twins").text())
                    .hasToString("[[3, 4]]");
        }
    }
}
