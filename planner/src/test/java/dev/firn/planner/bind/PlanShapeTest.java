package dev.firn.planner.bind;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.plan.BasicAggregation;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The shapes that incremental refresh looks for. */
class PlanShapeTest {
    private final Workbench bench = new Workbench()
            .create("CREATE TABLE a (k INT, x NUMBER(10, 2), s VARCHAR(5))")
            .create("CREATE TABLE b (k NUMBER(9), y INT, s TEXT)")
            .create("CREATE VIEW v AS SELECT k, (SELECT MAX(y) FROM b WHERE b.k = a.k) AS y FROM a");

    private <T extends Plan> List<T> operators(Class<T> type, String sql) {
        return Plans.operators(bench.bind(sql)).stream()
                .filter(type::isInstance)
                .map(type::cast)
                .toList();
    }

    @Test
    void rightJoinIsALeftJoinWithItsSidesSwapped() {
        Plan.Join join = operators(Plan.Join.class, "SELECT * FROM a RIGHT JOIN b USING (k)")
                .get(0);
        assertThat(join.kind()).isEqualTo(Plan.Join.Kind.LEFT);
        assertThat(Plans.tables(join.left())).extracting(Source.Table::name).containsExactly("SHOP.PUBLIC.B");
    }

    @Test
    void joinEqualitiesCompareBareColumns() {
        Plan.Join join = operators(Plan.Join.class, "SELECT 1 FROM a JOIN b ON a.k = b.k AND a.s = b.s")
                .get(0);
        assertThat(Logic.conjuncts(join.condition()))
                .hasSize(2)
                .allSatisfy(term ->
                        assertThat(Logic.EQUAL.match(term).orElseThrow()).hasOnlyElementsOfType(Column.class));
    }

    @Test
    void equalAggregatesAreComputedOnce() {
        Plan.Aggregate aggregate = operators(
                        Plan.Aggregate.class, "SELECT SUM(x), AVG(x), COUNT(x) FROM a HAVING SUM(x) > 0")
                .get(0);
        assertThat(aggregate.calls())
                .extracting(call -> ((Expr.Aggregate) call.value()).function())
                .containsExactlyInAnyOrder(BasicAggregation.SUM, BasicAggregation.COUNT);
    }

    @Test
    void qualifyFiltersRightAboveItsWindow() {
        String sql = "SELECT x + 1, ROW_NUMBER() OVER (PARTITION BY k ORDER BY x) AS n FROM a QUALIFY n = 1";
        Plan.Filter filter = operators(Plan.Filter.class, sql).get(0);
        assertThat(filter.input()).isInstanceOfSatisfying(Plan.Window.class, window -> {
            assertThat(window.input()).isInstanceOf(Plan.Scan.class);
            assertThat(Exprs.columns(filter.condition()))
                    .containsExactly(window.calls().get(0).column());
        });
    }

    @Test
    void eachGroupingSetReadsItsOwnInput() {
        assertThat(operators(Plan.Scan.class, "SELECT k, s, SUM(x) FROM a GROUP BY ROLLUP (k, s)"))
                .hasSize(3)
                .doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM v, v AS w",
                "WITH c AS (SELECT DISTINCT k FROM v) SELECT * FROM c WHERE k IN (SELECT k FROM c) EXCEPT SELECT * FROM c",
                "SELECT (SELECT MAX(y) FROM b) AS m, m + 1 FROM a WHERE (SELECT MIN(y) FROM b) BETWEEN k AND m",
                "SELECT k + 1 AS n, SUM(n), (SELECT 1 FROM b WHERE y = n) FROM v WHERE n > 0 GROUP BY CUBE (k, y)",
                "MERGE INTO a USING v ON a.k = v.k WHEN MATCHED AND (SELECT 1 FROM b) BETWEEN x AND y THEN DELETE"
            })
    void noColumnIsDefinedTwiceOrLeftUndefined(String sql) {
        Plan plan = bench.bind(sql);
        assertThat(Plans.outerColumns(plan)).isEmpty();
        assertThat(Plans.operators(plan).stream()
                        .flatMap(operator -> Lists.minus(
                                operator.columns(),
                                operator.inputs().stream()
                                        .flatMap(input -> input.columns().stream())
                                        .toList())
                                .stream()))
                .doesNotHaveDuplicates();
    }

    @Test
    void unionIsAnAggregateWithoutCalls() {
        assertThat(operators(Plan.Aggregate.class, "SELECT k FROM a UNION SELECT y FROM b"))
                .singleElement()
                .satisfies(aggregate -> assertThat(aggregate.calls()).isEmpty());
    }

    @Test
    void aDynamicTableCannotReadTheSessionThroughAView() {
        bench.create("CREATE VIEW mine AS SELECT k FROM a WHERE s = CURRENT_ROLE()");
        assertThatThrownBy(() -> bench.binder().maintained(SqlParser.query("SELECT k FROM mine"), List.of()))
                .hasMessageContaining("line 1, column 15")
                .hasMessageContaining("CURRENT_ROLE");
    }

    @Test
    void aDynamicTableCannotReadTheSession() {
        assertThatThrownBy(() -> bench.binder().maintained(SqlParser.query("SELECT k, CURRENT_USER FROM a"), List.of()))
                .hasMessageContaining("line 1, column 11")
                .hasMessageContaining("CURRENT_USER");
    }
}
